/** A page or an item as blocks, with their text, links and place. */

import { textOf } from "../html/text.ts";
import type { Element, ParentNode, Text } from "../html/tree.ts";
import type { Box } from "../model/index.ts";

/** What is laid out. */
export interface Region {
  /** A page, or the element of it to stay within. */
  root: ParentNode;
  /** The address that links resolve against. */
  base?: string;
  url?: string;
  /** Of a rendered page: where each element is drawn, in page coordinates; `null` if it is not visible. */
  boxes?: Map<Element, Box | null>;
}

/** Some of a layout's runs: from the first, up to but without the last. */
export interface RunRange {
  from: number;
  to: number;
}

/** A text node that a reader sees, with its spaces folded. */
export interface TextRun {
  node: Text;
  text: string;
  /** What separates it from the run before. */
  gap: "" | " " | "\n";
  block: Block;
  line: RunRange;
}

/** An element that shows something, with its runs and the totals of all that it holds. */
export interface Block extends RunRange {
  element: Element;
  parent?: Block;
  children: Block[];
  classes: string[];
  /** Its descendants are the blocks after `start` and before `end`. */
  start: number;
  end: number;
  /** Its links are those from `firstLink` to before `endLink`. */
  firstLink: number;
  endLink: number;
  /** Lengths, in characters. */
  text: number;
  linkText: number;
  longestText: number;
  images: number;
  dates: number;
  prices: number;
  /** Its first heading, which may be itself. */
  heading?: Block;
  holdsMain: boolean;
  /** It is, or is in, a menu, sidebar, header or footer. */
  margin: boolean;
  main: boolean;
  hidden: boolean;
  /** Shared by the blocks that one piece of the site's template made. */
  kind: number;
  /** In an item: its own `Hint` bits, and those together with its ancestors'. */
  hints: number;
  within: number;
}

export interface Link {
  block: Block;
  href: string;
  /** It leads nowhere but to a place on this page. */
  local: boolean;
  inHeading: boolean;
  /** It stands in the middle of running text. */
  inProse: boolean;
}

export interface Layout {
  region: Region;
  root: Block;
  /** In document order. */
  blocks: Block[];
  links: Link[];
  /** Kept only for an item, since finding a page's lists needs only the totals. */
  runs: TextRun[];
  lines: RunRange[];
  /** The elements of JSON-LD. */
  scripts: Element[];
  /** The heading that names the page. */
  title?: Block;
}

export function holds(outer: Block, inner: Block): boolean {
  return outer.start <= inner.start && inner.start < outer.end;
}

/** The words of the heading that stands just before the block, unless it is an item's or the page's. */
export function headingAbove({ start }: Block, { blocks, title }: Layout): string {
  const heading = blocks.slice(Math.max(0, start - 8), start).findLast((block) => block.heading === block);
  return heading && heading !== title && !heading.linkText && heading.text < 50 ? textOf([heading.element]) : "";
}

export function commonAncestor(first: Block, last: Block): Block {
  let at = first;
  while (at.parent && !holds(at, last)) at = at.parent;
  return at;
}

/** Nearest first. */
export function ancestorsOf(block: Block): Block[] {
  const ancestors: Block[] = [];
  for (let at = block.parent; at; at = at.parent) ancestors.push(at);
  return ancestors;
}

export const covers = (outer: RunRange, inner: RunRange) => outer.from <= inner.from && inner.to <= outer.to;
export const overlaps = (a: RunRange, b: RunRange) => a.from < b.to && b.from < a.to;

export function isOneLine({ runs }: Layout, { from, to }: RunRange): boolean {
  return to <= from || runs[from]?.line === runs[to - 1]?.line;
}

const LONGEST_TEXT = 1000;

/** The beginning of a range's text, or of those of its runs that pass the test. */
export function textWithin({ runs }: Layout, { from, to }: RunRange, keeps?: (run: TextRun) => boolean): string {
  let text = "";
  for (let at = from; at < to && text.length < LONGEST_TEXT; at++) {
    const run = runs[at];
    if (run && (!keeps || keeps(run))) text += text && run.gap ? ` ${run.text}` : run.text;
  }
  return text.slice(0, LONGEST_TEXT);
}

/** A card's own header is no margin of the page. */
export function inMargin(block: Block): boolean {
  let at = block;
  for (; at.parent?.margin; at = at.parent) if (at.element.name === "nav") return true;
  return at.margin && !(at.element.name === "header" && at.heading && at.endLink - at.firstLink <= 5);
}
