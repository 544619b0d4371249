/** A card's style sheet sets its small boxes side by side. Without it they would stand in a stack, a word to a line. */

import { isVerbatim, type Sides } from "../../html/describe.ts";
import { BLOCKS, childElements, closest, type Element, firstElement, names } from "../../html/tree.ts";
import { lengthOf } from "../../layout/layout.ts";
import type { Outline, Part } from "../fields/outline.ts";
import { boxAround, type Line } from "./template.ts";

const LONGEST_STACKED = 32;
/** Two lines read well enough. */
const LEAST_STACK = 3;
const BREAK = "<div></div>";
const PLAIN = names("div p section header footer aside address article");
const MEDIA = names("img video audio iframe");

/** Between a line and the next: the blocks that end or begin there, and whether all of them can give way. */
interface Seam {
  line: Line;
  ending: Part[];
  beginning: Part[];
  canClose: boolean;
}

/** The blocks to write as running text, so that each label joins its value and each stack becomes a line. */
export function openedBlocks(
  outline: Outline,
  lines: readonly Line[],
  isShown: (picture: Part) => boolean,
): Map<Element, Sides> {
  const opened = new Map<Element, Sides>();
  if (lines.length === 0) return opened;
  const open = (element: Element, sides?: Partial<Sides>) =>
    opened.set(element, { before: BREAK, after: BREAK, ...opened.get(element), ...sides });
  for (const part of outline.parts) if (isIdleHeading(part, lines)) open(part.element);

  const seams = seamsOf(outline, lines, isShown);
  // A value goes on into a stack only as the first of several, such as tags.
  const isFree = (line?: Line, before?: Line) =>
    line && isShort(line) && !line.role && (before?.role !== "label" || boxAround(line)?.from === line.from);
  const isStacked = seams.map(
    ({ line, canClose }, at) => canClose && isFree(line, lines[at - 1]) && isFree(lines[at + 1], line),
  );
  seams.forEach(({ line, ending, beginning, canClose }, at) => {
    let [from, to] = [at, at];
    while (isStacked[to]) to++;
    while (to > at && isStacked[from - 1]) from--;
    if (line.role === "label" ? !canClose : to - from + 1 < LEAST_STACK) return;
    for (const { element, parent } of [...ending, ...beginning]) {
      // A list and its entries cannot stand without each other.
      const list = element.name === "li" ? parent?.element : element;
      if (list?.name === "ul") for (const each of [list, ...childElements(list)]) if (BLOCKS.has(each.name)) open(each);
    }
    for (const { element } of ending) open(element, { after: " " });
    for (const { element } of beginning) open(element, { before: " " });
    const joint = /[:：,;|/·•–-]$/.test(line.text) ? " " : line.role === "label" ? ": " : " · ";
    if (ending[0]) open(ending[0].element, { after: joint });
    else if (beginning[0]) open(beginning[0].element, { before: joint });
  });
  return opened;
}

function seamsOf(outline: Outline, lines: readonly Line[], isShown: (picture: Part) => boolean): Seam[] {
  const blocks = outline.parts.filter(({ element }) => BLOCKS.has(element.name));
  const barriers = outline.parts.filter((part) => {
    const { name, children } = part.element;
    if (BLOCKS.has(name)) return !isPlain(part, lines);
    // Cleaning makes a block of a link that holds one.
    const isWrapper = name !== "span" && firstElement(children, (inner) => BLOCKS.has(inner.name));
    return isWrapper || name === "br" || (MEDIA.has(name) && isShown(part));
  });
  return lines.slice(1).map((after, at) => {
    const line = lines[at] as Line;
    const isAt = (edge: number) => line.to <= edge && edge <= after.from;
    return {
      line,
      ending: blocks.filter(({ to }) => isAt(to)),
      beginning: blocks.filter(({ from }) => isAt(from)),
      canClose: !barriers.some(({ from, to }) => isAt(from) || isAt(to)),
    };
  });
}

const linesIn = ({ from, to }: Part, lines: readonly Line[]) =>
  lines.filter((line) => from <= line.from && line.from < to);

function isShort(line: Line): boolean {
  const isBrief = line.text.length <= LONGEST_STACKED && lengthOf(line.text) <= 1.5 * LONGEST_STACKED;
  return isBrief && !/[.!?。:：]$/.test(line.text) && !isVerbatim(line.first.node);
}

/** Whether a block is only a box, with no shape that a reader would miss. */
function isPlain(part: Part, lines: readonly Line[]): boolean {
  const { element, parent } = part;
  const { name } = element;
  // The cells of a row that is the item are boxes. Those of a table inside it are not.
  if (/^t(?:able|head|body|foot|r|d|h)$/.test(name)) return name !== "table" && !parent?.parent;
  if (PLAIN.has(name) || isIdleHeading(part, lines)) return true;
  if (name === "li") return !parent || isPlain(parent, lines);
  // A writer's list has no classes, and a template's row of chips does.
  if (name === "ul" && element.attribs.class) return linesIn(part, lines).every((line) => isShort(line));
  return linesIn(part, lines).length === 0;
}

/** What is left beside the title, or has no text under it, would still be set large. */
function isIdleHeading(part: Part, lines: readonly Line[]): boolean {
  const own = /^h[1-6]$/.test(part.element.name) ? linesIn(part, lines) : [];
  if (own.length === 0) return false;
  const next = lines.find(({ from }) => from >= part.to);
  const heads = next && (!isShort(next) || closest(next.first.node, ({ name }) => name === "li"));
  return !heads || own[0]?.from !== part.from || own.at(-1)?.to !== part.to;
}
