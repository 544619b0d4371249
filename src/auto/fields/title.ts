import { foldSpaces, shorten } from "../../html/text.ts";
import { shareInAddress } from "../../layout/targets.ts";
import { Hint } from "./hints.ts";
import { NAMELESS, READ_MORE } from "./labels.ts";
import type { Link } from "./link.ts";
import { holds, isInProse, isOneLine, isWordy, type Outline, type Piece } from "./outline.ts";
import type { Slot } from "./slots.ts";
import { isDate, type Title, titlesIn } from "./title-candidates.ts";
import { elect, scorer, sharing } from "./vote.ts";

export interface Linked {
  own?: Link;
  links: readonly Link[];
}

interface Evidence {
  outline: Outline;
  title: Title;
  /** The hints on and around it. */
  hints: number;
  /** The link that it is in, or else the first that it holds. */
  link?: Link;
  own?: Link;
  labels: readonly string[];

  shared: number;
  language?: string;
}

const REFERENCE = /^[A-Z]{0,5}[-/\d]{5,}$/;

const isOwn = ({ link, own }: Evidence) => link !== undefined && link.page === own?.page;

/** The first line is the title of last resort, however long it is. */
const opens = ({ kind, from }: Title) => kind === "line" && from === 0;

const score = scorer<Evidence>({
  aHeading: [2.5, ({ hints }) => (hints & Hint.heading) > 0],
  theMainHeading: [
    1,
    ({ title, outline: { heading } }) => !!heading && title.kind !== "label" && holds(heading, title),
  ],
  calledATitle: [2.5, ({ hints }) => (hints & Hint.title) > 0],
  bold: [1, ({ hints }) => (hints & (Hint.bold | Hint.heading)) === Hint.bold],
  ofTheOwnLink: [3, isOwn],
  nothingButTheLink: [1, (it) => isOwn(it) && !!it.link && it.title.kind !== "label" && holds(it.link.part, it.title)],
  repeatedInALabel: [1.5, ({ title, labels }) => title.kind !== "label" && labels.includes(title.text)],
  spelledInTheAddress: [2, ({ title, own }) => (own ? shareInAddress(title.text, own.url) : 0)],
  severalWords: [1.5, ({ title }) => Math.min(1, title.text.length / 25)],
  early: [1.5, ({ title }) => 1 / (1 + title.from / 2)],
  onlyALabel: [-3.5, ({ title }) => title.kind === "label"],
  ofAnotherLink: [-2, (it) => !!it.link && !!it.own && !isOwn(it)],
  calledSomethingElse: [-3, ({ hints }) => (hints & (Hint.aside | Hint.author | Hint.trimming)) > 0],
  calledASummary: [-2, ({ hints }) => (hints & Hint.summary) > 0],
  severalTexts: [-3, ({ outline, title }) => title.kind === "element" && isComposite(outline, title)],
  inProse: [-5.5, ({ outline, title }) => title.kind === "element" && isInProse(outline, title)],
  tooLong: [-2.5, ({ title }) => (opens(title) ? 0 : Math.min(1, Math.max(0, title.text.length - 110) / 100))],
  aSentence: [-1, ({ title }) => !opens(title) && title.text.length > 60 && title.text.endsWith(".")],
  // A changelog's headings are versions and dates, so those lose less.
  aDateOrANumber: [
    -5.5,
    ({ title, hints, language }) => (isFigures(title.text, language) ? (hints & Hint.heading ? 0.5 : 1) : 0),
  ],
  aCallToAction: [-7, ({ title }) => READ_MORE.test(title.text) || NAMELESS.test(title.text)],
  sharedWithOthers: [-6, ({ shared }) => shared],
});

const LONGEST_TITLE = 300;
const LONGEST_LINE = 120;

export function inferTitles(outlines: readonly Outline[], linked: readonly Linked[], language: string | undefined) {
  const labelSlot: Slot = {};
  const labels = outlines.map((outline, member) => labelsOf(outline, linked[member]));
  const all = outlines.map((outline, member) => titlesIn(outline, labels[member] ?? [], labelSlot, language));
  const shared = sharing(all, ({ text }) => text);
  outlines.forEach((outline, member) => {
    const { own, links = [] } = linked[member] ?? {};

    for (const title of all[member] ?? []) {
      const link = title.kind === "label" ? own : linkOf(title, links, own);
      const hints = title.kind === "label" ? 0 : hintsThroughout(outline, title);
      const evidence = {
        outline,
        title,
        hints,
        link,
        own,
        language,
        labels: labels[member] ?? [],
        shared: shared(title.text),
      };
      title.score = score(evidence);
    }
  });
  return elect(all, Number.NEGATIVE_INFINITY).map(
    (title, member) => title && Object.assign(title, { text: finished(title, labels[member] ?? []) }),
  );
}

export function isHeadline(outline: Outline, title: Title | undefined): boolean {
  if (!title || title.kind === "label" || !outline.pieces[title.from]?.part?.link) return false;
  return (hintsThroughout(outline, title) & (Hint.heading | Hint.title)) > 0;
}

/** What the item's links and pictures are called in their attributes. */
function labelsOf({ parts }: Outline, { own, links }: Linked = { links: [] }): string[] {
  const labels: string[] = [];
  const ownParts = links.filter(({ page }) => page === own?.page).map(({ part }) => part);
  for (const part of parts) {
    const { name, attribs } = part.element;
    const isOwnPicture = name === "img" && (!part.link || ownParts.includes(part.link)) && !(part.within & Hint.icon);
    if (!isOwnPicture && !ownParts.includes(part)) continue;
    for (const label of [attribs.alt, attribs.title, attribs["aria-label"]])
      if (label?.trim()) labels.push(foldSpaces(label));
    if (labels.length > 8) break;
  }
  return labels;
}

function linkOf(title: Title, links: readonly Link[], own: Link | undefined): Link | undefined {
  const touches = ({ part }: Link) =>
    part.to > part.from && (holds(part, title) || (holds(title, part) && title.kind === "element"));
  return links.find((link) => link.page === own?.page && touches(link)) ?? links.find(touches);
}

/** The hints that hold for all of its text, wherever among the nested elements they are written. */
function hintsThroughout({ pieces }: Outline, { from, to }: Title): number {
  let hints = -1;
  for (let at = from; at < Math.min(to, from + 12); at++) hints &= pieces[at]?.part?.within ?? 0;
  return hints;
}

/** Several lines, or boxes that only the style sheet keeps apart. A heading may be broken by a `<br>`. */
function isComposite(outline: Outline, title: Title): boolean {
  const { part } = title;
  if (!part || title.to - title.from < 2 || (part.hasText && part.within & (Hint.heading | Hint.title))) return false;
  if (!isOneLine(outline, title)) return true;
  const isGlued = (piece: Piece, index: number) =>
    index > 0 && !piece.gap && !((piece.part?.within ?? 0) & Hint.trimming);
  const pieces = outline.pieces.slice(title.from, title.to);
  return (
    (pieces.length > 2 || pieces.some(isGlued)) &&
    pieces.every((piece) => piece.part && piece.part.to - piece.part.from === 1)
  );
}

function isFigures(text: string, language: string | undefined): boolean {
  return text.length < 2 || !isWordy(text) || REFERENCE.test(text) || isDate(text, language);
}

/** A title that the page cut short is whole in its label. A paragraph gives its first sentence. */
function finished({ text, kind }: Title, labels: readonly string[]): string {
  const stem = /^(.{4,}?) ?(?:\.{2,}|…+)$/.exec(text)?.[1];
  const whole = (stem && labels.find((label) => label.startsWith(stem) && label.length > stem.length)) || text;
  if (kind !== "line" || whole.length <= LONGEST_LINE) return shorten(whole, LONGEST_TITLE);
  return /^.{20,119}?(?:(?<=[a-z\d]{3})[.!?](?= [^a-z])|[。！？])/.exec(whole)?.[0] ?? shorten(whole, LONGEST_LINE);
}
