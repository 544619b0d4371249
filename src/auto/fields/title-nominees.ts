import { foldSpaces } from "../../html/text.ts";
import { Hint } from "../../layout/hints.ts";
import {
  type Block,
  covers,
  holds,
  type Layout,
  overlaps,
  type RunRange,
  type TextRun,
  textWithin,
} from "../../layout/layout.ts";
import { isWordy } from "./labels.ts";
import type { ItemLink } from "./link.ts";
import type { Nominee } from "./vote.ts";

export interface ItemTitle extends Nominee, RunRange {
  text: string;
  /** An element, a line of text that has no element to itself, or an attribute such as `alt`. */
  source: "element" | "line" | "label";
  item: Layout;
  block: Block;
  /** The hints that hold for all of its text, wherever among the nested elements they are written. */
  hints: number;
  link?: ItemLink;
  links: readonly ItemLink[];
  /** What the item's links and pictures are called in their attributes. */
  labels: readonly string[];
}

const MOST_TITLES = 24;
const MOST_LINES = 8;
const MOST_LABELS = 8;

/** Whatever in the item may be its title. */
export function titlesIn(item: Layout, links: readonly ItemLink[]): ItemTitle[] {
  const titles: ItemTitle[] = [];
  const labelled = labelsIn(item, links);
  const labels = labelled.map(({ text }) => text);
  const add = (source: ItemTitle["source"], { from, to }: RunRange, block: Block) => {
    if (to === from || titles.some((title) => title.from === from && title.to === to)) return;
    const text = wordsIn(item, { from, to }, block);
    let hints = -1;
    for (let at = from; at < Math.min(to, from + 12); at++) hints &= item.runs[at]?.block.within ?? 0;
    const link = linkOf({ from, to }, source === "element", text, links);
    if (text) titles.push({ source, from, to, text, item, block, kind: block.kind, hints, link, links, labels });
  };
  for (const block of item.blocks) {
    if (titles.length >= MOST_TITLES) break;
    const isNamed =
      block.hints & (Hint.heading | Hint.title) || links.some((each) => each.link.block === block && !each.isInProse);
    const isLeadIn = block.hints & Hint.bold && item.runs[block.from]?.gap === "\n";
    if (isNamed || isLeadIn || isBox(block, item)) add("element", block, block);
  }
  for (const line of item.lines.slice(0, MOST_LINES)) {
    let block = item.runs[line.from]?.block;
    while (block && !covers(block, line)) block = block.parent;
    add("line", line, block ?? item.root);
  }
  const [label] = labelled;
  if (label)
    titles.push({
      source: "label",
      from: 0,
      to: 0,
      text: label.text,
      item,
      block: item.root,
      kind: -1,
      hints: 0,
      link: label.link,
      links,
      labels,
    });
  return titles;
}

/** One of the boxes of a card that is all one link, or of a heading with a kicker. */
function isBox({ parent, hints }: Block, item: Layout): boolean {
  if (!parent || hints & Hint.trimming || parent.to - parent.from < 2) return false;
  const isInside = parent.within & Hint.heading || item.links.some(({ block }) => holds(block, parent));
  return !!isInside && !hasOwnWords(parent, item);
}

export function hasOwnWords(block: Block, { runs }: Layout): boolean {
  const first = runs.slice(block.from, Math.min(block.to, block.from + 12));
  return first.some((run) => run.block === block && isWordy(run.text));
}

/** The link that it is in, or that its element holds, or that says the same, as one that is laid over a card does. */
function linkOf(title: RunRange, isElement: boolean, text: string, links: readonly ItemLink[]): ItemLink | undefined {
  return (
    links.findLast(({ link }) => covers(link.block, title)) ??
    links.find(({ link, isAside }) => isElement && !isAside && overlaps(link.block, title)) ??
    links.find((each) => each.text === text || each.link.block.element.attribs.title === text)
  );
}

/** What the item's links and pictures are called in their attributes. */
function labelsIn({ blocks }: Layout, links: readonly ItemLink[]): { text: string; link?: ItemLink }[] {
  const labels = [];
  for (const block of blocks) {
    const { name, attribs } = block.element;
    if ((name !== "img" && name !== "a") || block.within & Hint.icon) continue;
    const link = links.findLast((each) => holds(each.link.block, block));
    if (link?.isAside) continue;
    for (const label of [attribs.alt, attribs.title, attribs["aria-label"]])
      if (label?.trim() && !label.includes("://")) labels.push({ text: foldSpaces(label), link });
    if (labels.length > MOST_LABELS) break;
  }
  return labels;
}

/** Without the badges, dates and words for screen readers inside it, or the sign that documentation puts beside a heading. */
function wordsIn(item: Layout, range: RunRange, block: Block): string {
  const foreign = (Hint.trimming | Hint.date) & ~block.within;
  const isOwn = (run: TextRun) => !(run.block.within & foreign);
  return (textWithin(item, range, isOwn) || textWithin(item, range)).replace(/^[#¶] |(?: ?[¶🔗]| #)$/u, "");
}
