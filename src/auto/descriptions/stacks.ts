/** A card's style sheet sets its small boxes side by side. Without it they would stand in a stack, a word to a line. */

import type { Sides } from "../../html/describe.ts";
import { childElements, type Element, isTag, names } from "../../html/tree.ts";
import { keptLines, LONGEST_LABEL, type Phrase } from "./phrases.ts";

const BREAK = "<div></div>";
const BOXES = names("div p section header footer aside address article");

/** The blocks to write as running text, so that each label joins its value and each stack becomes a line. */
export function openedBlocks(phrases: readonly Phrase[], isGone: (element: Element) => boolean): Map<Element, Sides> {
  const opened = new Map<Element, Sides>();
  const open = (element: Element, sides?: Partial<Sides>) =>
    opened.set(element, { before: BREAK, after: BREAK, ...opened.get(element), ...sides });
  const lines = keptLines(phrases);
  const texts = lines.map(({ text }) => text);
  // What is left beside the title, or has no text under it, would still be set large.
  for (const [at, { first }] of lines.entries()) {
    const { within, line } = first;
    const heading = within.find(({ name }) => /^h\d$/.test(name));
    if (heading && (at === lines.length - 1 || line.some(({ isOmitted }) => isOmitted))) open(heading);
  }
  const seams = lines.slice(1).map(({ first }, at) => {
    const between = phrases.slice(phrases.indexOf(lines[at]?.phrases.at(-1) as Phrase) + 1, phrases.indexOf(first) + 1);
    const edges = between.flatMap(({ edges }) => edges).filter(({ element }) => !isGone(element));
    const isEmptied = (element: Element) => !lines.some((line) => line.first.within.includes(element));
    const canClose = ({ element }: { element: Element }) =>
      isBox(element, first.within.at(-1)) || opened.has(element) || (element.children.length > 0 && isEmptied(element));
    // What no block parts, a writer has.
    return edges.length > 0 && edges.every(canClose) ? edges : undefined;
  });
  const isLabel = (text = "") => text.length <= LONGEST_LABEL && /[:：]$/.test(text);
  const isShort = (text = ".") => text.length <= LONGEST_LABEL && !/[.!?。:：]$/.test(text);
  const isFree = (at: number) => isShort(texts[at]) && !isLabel(texts[at - 1]);
  const isStacked = seams.map((seam, at) => seam && isFree(at) && isFree(at + 1));
  seams.forEach((edges = [], at) => {
    // Two lines read well enough.
    const isInStack = isStacked[at] && (isStacked[at - 1] || isStacked[at + 1]);
    if (!isInStack && !(isLabel(texts[at]) && isShort(texts[at + 1]))) return;
    for (const [index, { element, side }] of edges.entries()) {
      // A list and its entries cannot stand without each other.
      const list = element.name === "li" ? element.parent : element;
      if (list && isTag(list) && list.name === "ul") for (const each of [list, ...childElements(list)]) open(each);
      open(element, { [side]: index > 0 || /[:：,;|/·•–-]$/.test(texts[at] ?? "") ? " " : " · " });
    }
  });
  return opened;
}

/** Whether a block is only a box, with no shape that a reader would miss. */
function isBox(element: Element, root: Element | undefined): boolean {
  const { name, attribs, parent } = element;
  if (name === "li") return !!parent && isTag(parent) && isBox(parent, root);
  // The cells of a row that is the item are boxes. A writer's list has no classes, and a template's row of chips does.
  return name === "td" ? parent === root : BOXES.has(name) || (name === "ul" && !!attribs.class);
}
