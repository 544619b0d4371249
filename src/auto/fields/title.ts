import { findDate } from "../../dates/find.ts";
import { foldSpaces, shorten } from "../../html/text.ts";
import { Hint } from "../../layout/hints.ts";
import {
  type Block,
  covers,
  holds,
  isOneLine,
  type Layout,
  overlaps,
  type RunRange,
  type TextRun,
  textWithin,
} from "../../layout/layout.ts";
import { isNameless } from "../../layout/link-labels.ts";
import { shareInAddress } from "../../layout/targets.ts";
import { columnHeaders, isWordy, TITLE_HEADER } from "./labels.ts";
import type { ItemLink } from "./link.ts";
import { elect, type Signals, sharing } from "./vote.ts";

export interface ItemTitle extends RunRange {
  text: string;
  /** An element, a line of text that has no element to itself, or an attribute such as `alt`. */
  source: "element" | "line" | "label";
  item: Layout;
  block: Block;
  kind: number;
  /** The hints that hold for all of its text, wherever among the nested elements they are written. */
  hints: number;
  link?: ItemLink;
  links: readonly ItemLink[];
  labels: readonly string[];
}

const MOST_TITLES = 24;
const MOST_LINES = 8;
const MOST_LABELS = 8;
const LONGEST_TITLE = 300;
const LONGEST_LINE = 120;

export function inferTitles(items: readonly Layout[], links: readonly ItemLink[][], language?: string) {
  const all = items.map((item, index) => titlesIn(item, links[index] ?? []));
  const shared = sharing(all.map((titles) => titles.map(({ text }) => text)));
  const numbered = sharing(all.map((titles) => titles.map(withoutFigures)));
  const headerOf = columnHeaders();
  const isHeading = ({ hints }: ItemTitle) => (hints & Hint.heading) > 0;
  const signals: Signals<ItemTitle> = {
    aHeading: [1.5, isHeading],
    theMainHeading: [1, (title) => !!title.item.title && title.source !== "label" && covers(title.item.title, title)],
    aLesserHeading: [-1, (title) => isHeading(title) && title.from >= (title.item.title?.to ?? title.to)],
    calledATitle: [2.5, ({ hints }) => (hints & Hint.title) > 0],
    bold: [1, ({ hints }) => (hints & (Hint.bold | Hint.heading)) === Hint.bold],
    linked: [2.5, ({ link }) => (link && !link.isAside ? 1 - link.shared : 0)],
    holdsAnotherLink: [-2, holdsAnotherLink],
    repeatedInALabel: [1.5, ({ source, labels, text }) => source !== "label" && labels.includes(text)],
    spelledInTheAddress: [2, ({ text, link, links }) => shareInAddress(text, (link ?? links[0])?.url ?? "")],
    severalWords: [1.5, ({ text }) => Math.min(1, text.length / 25)],
    early: [1.5, ({ from }) => 1 / (1 + from / 2)],
    onlyALabel: [-3, ({ source }) => source === "label"],
    calledSomethingElse: [-3, ({ hints }) => (hints & (Hint.aside | Hint.author | Hint.trimming)) > 0],
    severalTexts: [-3, isComposite],
    aSentence: [-1, ({ from, text }) => from > 0 && text.length > 60 && text.endsWith(".")],
    // A changelog's headings are versions and dates, so those lose less.
    aDateOrANumber: [-5.5, (title) => isFigures(title.text, language) && (isHeading(title) ? 1 / 3 : 1)],
    aCallToAction: [-7, ({ text }) => isNameless(text)],
    aCode: [-2, (title) => !isHeading(title) && shareOfFigures(title.text)],
    numberedLikeOthers: [-1, (title) => !isHeading(title) && numbered(withoutFigures(title)) - shared(title.text)],
    underAHeaderForTitles: [2, ({ block }) => TITLE_HEADER.test(headerOf(block))],
    sharedWithOthers: [-6, ({ text }) => shared(text)],
  };
  return elect(all, signals, Number.NEGATIVE_INFINITY);
}

/** Whatever in the item may be its title. */
function titlesIn(item: Layout, links: readonly ItemLink[]): ItemTitle[] {
  const titles: ItemTitle[] = [];
  const labelled = labelsIn(item, links);
  const labels = labelled.map(({ text }) => text);
  const add = (source: ItemTitle["source"], range: RunRange, block: Block) => {
    const { from, to } = range;
    if (to === from || titles.some((title) => title.from === from && title.to === to)) return;
    const text = ownWordsOf(item, range, block);
    let hints = -1;
    for (let at = from; at < Math.min(to, from + 12); at++) hints &= item.runs[at]?.block.within ?? 0;
    // The link that it is in, or that its element holds, or that says the same, as one that is laid over a card does.
    const link =
      links.findLast((each) => covers(each.block, range)) ??
      links.find((each) => source === "element" && !each.isAside && overlaps(each.block, range)) ??
      links.find((each) => each.text === text);
    if (text) titles.push({ source, from, to, text, item, block, kind: block.kind, hints, link, links, labels });
  };
  for (const block of item.blocks) {
    if (titles.length >= MOST_TITLES) break;
    const isLink = links.some((each) => each.block === block && !each.isInProse);
    const isLeadIn = block.hints & Hint.bold && item.runs[block.from]?.gap === "\n";
    if (block.hints & (Hint.heading | Hint.title) || isLink || isLeadIn || isBox(block, item))
      add("element", block, block);
  }
  for (const line of item.lines.slice(0, MOST_LINES)) {
    let block = item.runs[line.from]?.block;
    while (block && !covers(block, line)) block = block.parent;
    add("line", line, block ?? item.root);
  }
  const block = item.root;
  for (const { text, link } of labelled.slice(0, 1))
    titles.push({ source: "label", from: 0, to: 0, text, item, block, kind: -1, hints: 0, link, links, labels });
  return titles;
}

/** One of the boxes of a card that is all one link, or of a heading with a kicker. */
function isBox({ parent, hints }: Block, item: Layout): boolean {
  if (!parent || hints & Hint.trimming || parent.to - parent.from < 2) return false;
  const isInside = parent.within & Hint.heading || item.links.some(({ block }) => holds(block, parent));
  return !!isInside && !hasOwnWords(parent, item);
}

function hasOwnWords(block: Block, { runs }: Layout): boolean {
  const first = runs.slice(block.from, Math.min(block.to, block.from + 12));
  return first.some((run) => run.block === block && isWordy(run.text));
}

/** The `alt`, `title` and `aria-label` of the item's links and pictures. */
function labelsIn({ blocks }: Layout, links: readonly ItemLink[]): { text: string; link?: ItemLink }[] {
  const labels = [];
  for (const block of blocks) {
    const { name, attribs } = block.element;
    if ((name !== "img" && name !== "a") || block.within & Hint.icon) continue;
    const link = links.findLast((each) => holds(each.block, block));
    if (link?.isAside) continue;
    for (const label of [attribs.alt, attribs.title, attribs["aria-label"]])
      if (label?.trim() && !label.includes("://")) labels.push({ text: foldSpaces(label), link });
    if (labels.length > MOST_LABELS) break;
  }
  return labels;
}

/** Without the badges, dates and words for screen readers inside it, or the sign that documentation puts beside a heading. */
function ownWordsOf(item: Layout, range: RunRange, block: Block): string {
  const foreign = (Hint.trimming | Hint.date) & ~block.within;
  const isOwn = (run: TextRun) => !(run.block.within & foreign);
  return (textWithin(item, range, isOwn) || textWithin(item, range)).replace(/^[#¶] |(?: ?[¶🔗]| #)$/u, "");
}

function holdsAnotherLink(title: ItemTitle): boolean {
  const held = title.links.filter(({ block }) => block.to > block.from && covers(title, block));
  return held.some(({ page, isAside }) => isAside || page !== held[0]?.page);
}

/** Several lines, or boxes that only the style sheet keeps apart. A heading may be broken by a `<br>`. */
function isComposite(title: ItemTitle): boolean {
  const { source, block, item, from, to } = title;
  if (source !== "element" || to - from < 2) return false;
  if (block.within & (Hint.heading | Hint.title) && hasOwnWords(block, item)) return false;
  if (!isOneLine(item, title)) return true;
  const isGlued = (run: TextRun, index: number) => index > 0 && !run.gap && !(run.block.within & Hint.trimming);
  const runs = item.runs.slice(from, to);
  return (runs.length > 2 || runs.some(isGlued)) && runs.every(({ block }) => block.to - block.from === 1);
}

const withoutFigures = ({ text }: ItemTitle) => (text.length > 60 ? text : text.replace(/\d+/g, "0"));

/** How much of a short text is words with figures in them, as a file number is. A version does name its release. */
function shareOfFigures(text: string): number {
  if (text.length > 60 || !/\d/.test(text)) return 0;
  const figures = text.split(" ").filter((word) => /\d/.test(word) && !/^v\d+\.\d|[\u3040-\ud7ff]/i.test(word));
  return figures.join(" ").length / text.length;
}

function isFigures(text: string, language: string | undefined): boolean {
  if (text.length < 2 || !isWordy(text) || /^[A-Z]{0,5}[-/\d]{5,}$/.test(text)) return true;
  const date = text.length < 45 && /\d/.test(text) ? findDate(text, { language }) : undefined;
  return date !== undefined && date.end - date.start > 0.55 * text.length;
}

/** A title that the page cut short is whole in its label. A paragraph gives its first sentence. */
export function titleText({ text: shown, source, labels }: ItemTitle): string {
  const stem = /^(.{4,}?) ?(?:\.{2,}|…+)$/.exec(shown)?.[1];
  const text = (stem && labels.find((label) => label.startsWith(stem) && label.length > stem.length)) || shown;
  if (source !== "line" || text.length <= LONGEST_LINE) return shorten(text, LONGEST_TITLE);
  return (
    /^.{20,119}?(?:(?<=[a-z\d]{3})[.!?](?= [^a-z])|[。！？])/.exec(text)?.[0] ??
    (text.length <= 200 && !/[.!?]( |$)/.test(text) ? text : shorten(text, LONGEST_LINE))
  );
}
