/** An item's text, cut into the phrases that its description keeps or leaves out whole. */

import { groupBy } from "../../base/groups.ts";
import { foldSpaces } from "../../html/text.ts";
import { BLOCKS, type Element, names } from "../../html/tree.ts";
import type { Block, Layout, TextRun } from "../../layout/layout.ts";

/** A run of text, or what stands between the bars and bullets in one. */
export interface Phrase {
  run: TextRun;
  /** With the spaces around it. */
  written: string;
  text: string;
  /** The item's elements around it, innermost first. */
  within: readonly Element[];
  link?: Element;
  isCode: boolean;
  line: Phrase[];
  /** The blocks that end or begin, and the pictures that stand, between the phrase before and this one. */
  edges: Edge[];
  isOmitted: boolean;
}

/** What is left of a line. */
export interface KeptLine {
  phrases: Phrase[];
  first: Phrase;
  text: string;
}

interface Edge {
  element: Element;
  side: "before" | "after";
}

export interface ItemText {
  phrases: Phrase[];
  pictures: { block: Block; within: readonly Element[]; follows?: Phrase }[];
  /** What the page's style sheet hides. */
  hidden: Set<Element>;
}

export const LONGEST_LABEL = 40;
export const LONGEST_BYLINE = 150;
/** A template is near the top of its item, or else the item is a whole document. */
const MOST_RUNS = 1000;
const SEPARATOR = /(\s*[|·•]\s*|^\s*[-–—,:/]\s+|\s[-–—/]\s*$)/;
const CODE = names("pre code kbd samp");

export function itemTextOf(item: Layout, isHiddenBySheet: (element: Element) => boolean): ItemText {
  const hidden = new Set<Element>();
  /** The elements around each block that is shown, by its `start`. */
  const paths: (readonly Element[] | undefined)[] = [[]];
  const edgesBefore = new Map<number, Edge[]>();
  const addEdge = (run: number, edge: Edge) => edgesBefore.set(run, [...(edgesBefore.get(run) ?? []), edge]);
  const pictures: Block[] = [];
  for (const block of item.blocks) {
    const { element, parent, from, to } = block;
    const around = parent && paths[parent.start];
    // Cleaning drops a button.
    if (!around || block.hidden || element.name === "button") continue;
    // An item that is hidden as a whole waits for a click such as "Show more".
    if (around.length > 0 && to - from < item.runs.length && isHiddenBySheet(element)) hidden.add(element);
    else paths[block.start] = [element, ...around];
    if (hidden.has(element)) continue;
    if (element.name === "img") pictures.push(block);
    if (element.name === "img" || BLOCKS.has(element.name)) addEdge(from, { element, side: "before" });
    if (BLOCKS.has(element.name)) addEdge(to, { element, side: "after" });
  }

  const phrases: Phrase[] = [];
  let edges: Edge[] = [];
  for (const [at, run] of item.runs.slice(0, MOST_RUNS).entries()) {
    edges.push(...(edgesBefore.get(at) ?? []));
    const within = paths[run.block.start];
    if (!within) continue;
    addPhrases(phrases, run, within, edges);
    edges = [];
  }
  const runs = new Map(item.runs.map((run, at) => [run, at]));
  return {
    phrases,
    hidden,
    pictures: pictures.map((block) => ({
      block,
      within: paths[block.start]?.slice(1) ?? [],
      follows: phrases.findLast(({ run }) => (runs.get(run) ?? 0) < block.from),
    })),
  };
}

function addPhrases(phrases: Phrase[], run: TextRun, within: readonly Element[], edges: Edge[]): void {
  const { node } = run;
  const link = within.find(({ name }) => name === "a");
  const isFormula = node.parent !== run.block.element;
  const isCode = isFormula || within.some(({ name }) => CODE.has(name));
  const parts = isCode || node.data.length > LONGEST_BYLINE ? [node.data] : node.data.split(SEPARATOR);
  const last = phrases.at(-1);
  const line = last?.run.line === run.line ? last.line : [];
  for (const [at, part] of parts.filter((each) => each.trim()).entries()) {
    const written = !run.gap && !isCode && isGlued(line.at(-1), part, within) ? ` ${part}` : part;
    const text = foldSpaces(part);
    const phrase = { run, written, text, within, link, isCode, line, edges: at ? [] : edges, isOmitted: false };
    line.push(phrase);
    phrases.push(phrase);
  }
}

/** Two boxes that only the style sheet keeps apart. Emphasis within a word, and the parts of a price, are none. */
function isGlued(before: Phrase | undefined, text: string, within: readonly Element[]): boolean {
  const [box, other] = [within[0], before?.within[0]];
  if (!before || !box || !other || within.includes(other) || before.within.includes(box)) return false;
  const joint = before.written.slice(-2) + text[0];
  if (/^su[bp]$/.test(box.name) || /^\p{Lu}\p{Ll}$/u.test(joint)) return false;
  return /(?:[\p{L}\p{N}%)!?]|\D:)[\p{L}\p{N}\p{Sc}(#]$/u.test(joint);
}

export const textOfLine = (line: readonly Phrase[]) => line.map(({ text }) => text).join(" ");

export function keptLines(phrases: readonly Phrase[]): KeptLine[] {
  const lines = groupBy(phrases, ({ line, isOmitted }) => (isOmitted ? undefined : line));
  return [...lines.values()].map((kept) => ({ phrases: kept, first: kept[0], text: textOfLine(kept) }));
}

/** Whether a class around it matches. Those of the item's own element describe the item, and no part of it. */
export function isClassed({ within }: Pick<Phrase, "within">, classes: RegExp): boolean {
  return within.some(({ attribs }, at) => at < within.length - 1 && attribs.class && classes.test(attribs.class));
}
