import { foldSpaces, shorten } from "../../html/text.ts";
import { shareInAddress } from "../../layout/targets.ts";
import type { Weights } from "../ranker.ts";
import { Hint } from "./hints.ts";
import { columnHeader, NAMELESS, READ_MORE, TITLE_HEADER } from "./labels.ts";
import type { Link } from "./link.ts";
import { holds, isInProse, isOneLine, isWordy, type Outline, type Piece } from "./outline.ts";
import type { Slot } from "./slots.ts";
import { isDate, type Title, titlesIn } from "./title-candidates.ts";
import { type Choice, elect, measurer, sharing } from "./vote.ts";

interface Evidence {
  outline: Outline;
  title: Title;
  /** The hints on and around it. */
  hints: number;
  /** Whether it is in a link to the item, or holds one. */
  isOwn: boolean;
  own?: Link;
  links: readonly Link[];
  labels: readonly string[];
  shared: number;
  /** The share of the others that have its words, but with other figures. */
  numbered: number;
  isUnderHeader: boolean;
  language?: string;
}

const REFERENCE = /^[A-Z]{0,5}[-/\d]{5,}$/;

/** The first line is the title of last resort, however long it is. */
const opens = ({ kind, from }: Title) => kind === "line" && from === 0;

const featuresOf = measurer<Evidence>({
  aHeading: ({ hints }) => (hints & Hint.heading) > 0,
  theMainHeading: ({ title, outline: { heading } }) => !!heading && title.kind !== "label" && holds(heading, title),
  aLesserHeading: ({ title, hints, outline: { heading } }) =>
    hints & Hint.heading && !!heading && title.from >= heading.to,
  calledATitle: ({ hints }) => (hints & Hint.title) > 0,
  bold: ({ hints }) => (hints & (Hint.bold | Hint.heading)) === Hint.bold,
  ofTheOwnLink: ({ isOwn }) => isOwn,
  holdsAnotherLink: ({ title, own, links }) =>
    links.some(({ page, part }) => page !== own?.page && part.to > part.from && holds(title, part)),
  repeatedInALabel: ({ title, labels }) => title.kind !== "label" && labels.includes(title.text),
  spelledInTheAddress: ({ title, own }) => (own ? shareInAddress(title.text, own.url) : 0),
  severalWords: ({ title }) => Math.min(1, title.text.length / 25),
  early: ({ title }) => 1 / (1 + title.from / 2),
  onlyALabel: ({ title }) => title.kind === "label",
  calledSomethingElse: ({ hints }) => (hints & (Hint.aside | Hint.author | Hint.trimming)) > 0,
  calledASummary: ({ hints }) => (hints & Hint.summary) > 0,
  severalTexts: ({ outline, title }) => title.kind === "element" && isComposite(outline, title),
  inProse: ({ outline, title }) => title.kind === "element" && isInProse(outline, title),
  tooLong: ({ title }) => (opens(title) ? 0 : Math.min(1, Math.max(0, title.text.length - 110) / 100)),
  aSentence: ({ title }) => !opens(title) && title.text.length > 60 && title.text.endsWith("."),
  aDateOrANumber: ({ title, language }) => isFigures(title.text, language),
  // A changelog's headings are versions and dates, so those lose less.
  aHeadingOfFigures: ({ title, hints, language }) => hints & Hint.heading && isFigures(title.text, language),
  aCallToAction: ({ title }) => READ_MORE.test(title.text) || NAMELESS.test(title.text),
  aCode: ({ title, hints }) => !(hints & Hint.heading) && shareOfFigures(title.text),
  numberedLikeOthers: ({ numbered, hints }) => !(hints & Hint.heading) && numbered,
  underAHeaderForTitles: ({ isUnderHeader }) => isUnderHeader,
  sharedWithOthers: ({ shared }) => shared,
});

const LONGEST_TITLE = 300;
const LONGEST_LINE = 120;

export function inferTitles(
  outlines: readonly Outline[],
  linked: readonly Choice<Link>[],
  language: string | undefined,
  weights: Weights,
): Choice<Title>[] {
  const labelSlot: Slot = {};
  const labels = outlines.map((outline, member) => labelsOf(outline, linked[member]));
  const all = outlines.map((outline, member) => titlesIn(outline, labels[member] ?? [], labelSlot, language));
  const shared = sharing(all, ({ text }) => text);
  const sharedWords = sharing(all, ({ text }) => withoutFigures(text));
  const headers = new Map<Slot, boolean>();
  const isUnderHeader = ({ slot, part }: Title) => {
    if (!headers.has(slot)) headers.set(slot, !!part && TITLE_HEADER.test(columnHeader(part.element)));
    return headers.get(slot) === true;
  };
  outlines.forEach((outline, member) => {
    const { chosen: own, candidates: links = [] } = linked[member] ?? {};
    for (const title of all[member] ?? []) {
      const hints = title.kind === "label" ? 0 : hintsThroughout(outline, title);
      const evidence = {
        outline,
        title,
        hints,
        isOwn: title.kind === "label" ? !!own : links.some((link) => link.page === own?.page && touches(title, link)),
        own,
        links,
        language,
        labels: labels[member] ?? [],
        shared: shared(title.text),
        numbered: sharedWords(withoutFigures(title.text)) - shared(title.text),
        isUnderHeader: isUnderHeader(title),
      };
      title.features = featuresOf(evidence);
    }
  });
  const choices = elect(all, weights, Number.NEGATIVE_INFINITY);
  for (const [member, { chosen }] of choices.entries())
    if (chosen) chosen.text = finished(chosen, labels[member] ?? []);
  return choices;
}

export function isHeadline(outline: Outline, title: Title | undefined): boolean {
  if (!title || title.kind === "label" || !outline.pieces[title.from]?.part?.link) return false;
  return (hintsThroughout(outline, title) & (Hint.heading | Hint.title)) > 0;
}

/** What the item's links and pictures are called in their attributes. */
function labelsOf({ parts }: Outline, { chosen: own, candidates: links }: Choice<Link> = { candidates: [] }): string[] {
  const labels: string[] = [];
  const ownParts = links.filter(({ page }) => page === own?.page).map(({ part }) => part);
  for (const part of parts) {
    const { name, attribs } = part.element;
    const isOwnPicture = name === "img" && (!part.link || ownParts.includes(part.link)) && !(part.within & Hint.icon);
    if (!isOwnPicture && !ownParts.includes(part)) continue;
    for (const label of [attribs.alt, attribs.title, attribs["aria-label"]])
      if (label?.trim() && !label.includes("://")) labels.push(foldSpaces(label));
    if (labels.length > 8) break;
  }
  return labels;
}

function touches(title: Title, { part }: Link): boolean {
  return part.to > part.from && (holds(part, title) || (holds(title, part) && title.kind === "element"));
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

const withoutFigures = (text: string) => (text.length > 60 ? text : text.replace(/\d+/g, "0"));

/** How much of a short text is words with figures in them, as a file number is. A version does name its release. */
function shareOfFigures(text: string): number {
  if (text.length > 60 || !/\d/.test(text)) return 0;
  const figures = text.split(" ").filter((word) => /\d/.test(word) && !/^v\d+\.\d|[\u3040-\ud7ff]/i.test(word));
  return figures.join(" ").length / text.length;
}

function isFigures(text: string, language: string | undefined): boolean {
  return text.length < 2 || !isWordy(text) || REFERENCE.test(text) || isDate(text, language);
}

/** A title that the page cut short is whole in its label. A paragraph gives its first sentence. */
function finished({ text, kind }: Title, labels: readonly string[]): string {
  const stem = /^(.{4,}?) ?(?:\.{2,}|…+)$/.exec(text)?.[1];
  const whole = (stem && labels.find((label) => label.startsWith(stem) && label.length > stem.length)) || text;
  if (kind !== "line" || whole.length <= LONGEST_LINE) return shorten(whole, LONGEST_TITLE);
  return (
    /^.{20,119}?(?:(?<=[a-z\d]{3})[.!?](?= [^a-z])|[。！？])/.exec(whole)?.[0] ??
    (whole.length <= 200 && !/[.!?]( |$)/.test(whole) ? whole : shorten(whole, LONGEST_LINE))
  );
}
