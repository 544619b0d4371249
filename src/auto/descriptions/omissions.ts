/** Which words of an item's fragment its description does without. */

import { weekdayNamed } from "../../dates/names.ts";
import { isVerbatim } from "../../html/describe.ts";
import { closest, type Element, isTag } from "../../html/tree.ts";
import { countersIn, markedCounters, withoutCounters } from "../../layout/counters.ts";
import { Hint } from "../fields/hints.ts";
import { COMMENTS } from "../fields/labels.ts";
import { isInProse, lengthOf, type Outline, type Piece, type Range, textIn } from "../fields/outline.ts";
import { sharing } from "../fields/vote.ts";
import { controlsOf } from "./controls.ts";
import { LONGEST_LABEL, type Member, MOST_ITEMS, type Row, rowsOf, urlOf } from "./rows.ts";
import { castLines, type Line } from "./template.ts";

/** For each character of `text`, why it goes, if it does. Each piece stands at `startOf`, with a line break after it. */
export interface Omissions {
  text: string;
  reasons: Uint8Array;
  /** The lines that stay. */
  lines: Line[];
}

const Reason = { title: 1, byline: 2, counter: 3, controls: 4, leftover: 5 } as const;

export const startOf = ({ pieces }: Outline, index: number) => (pieces[index]?.offset ?? 0) + index;

/** A stretch of the text, cut wherever an omission begins or ends. */
export function runsOf({ text, reasons }: Pick<Omissions, "text" | "reasons">, start: number, end: number) {
  const runs: { text: string; isOmitted: boolean }[] = [];
  for (let from = start, to = start; from < end; from = to) {
    const isOmitted = reasons[from] !== 0;
    while (to < end && (reasons[to] !== 0) === isOmitted) to++;
    runs.push({ text: text.slice(from, to), isOmitted });
  }
  return runs;
}

type Draft = Row & Omissions;

export function omissionsOf(members: readonly Member[], hidden: readonly ReadonlySet<Element>[]): Omissions[] {
  const leads = members.map((member) =>
    [member.date, member.fields.author].flatMap((phrase) => leadOf(member, phrase)),
  );
  const sharedLead = sharing(leads, ({ words }) => words);
  const drafts = rowsOf(members).map((row, index) => {
    const text = row.outline.pieces.map((piece) => piece.text).join("\n");
    const draft: Draft = { text, reasons: new Uint8Array(text.length), lines: [], ...row };
    omitTitle(draft);
    for (const { words, phrase } of leads[index] ?? [])
      if (members.length > 2 && sharedLead(words) === 1) omitPhrase(draft, words + phrase, Reason.byline);
    omitDate(draft);
    for (const name of row.fields.author?.split(", ", 10) ?? []) omitPhrase(draft, name, Reason.byline);
    omitCounters(draft);
    for (const range of controlsOf(row)) omitPieces(draft, range, Reason.controls);
    omitLeftovers(draft);
    draft.lines = linesOf(draft, hidden[index]);
    return draft;
  });
  castLines(drafts);
  for (const draft of drafts)
    draft.lines = draft.lines.filter((line) => {
      const isMarks = !NO_MARKS.test(line.text) && line.text.length < 4 && !isVerbatim(line.first.node);
      const goes = isMarks || line.role === "echo" || line.role === "template";
      if (goes) omitPieces(draft, line, Reason.controls);
      return !goes;
    });
  return drafts;
}

/** The few words from the start of a text up to a date or a name that ends it. If all rows have them, they are its label. */
function leadOf({ outline }: Member, phrase: string | undefined): { words: string; phrase: string }[] {
  const text = (phrase && outline.pieces.find((piece) => piece.text.includes(phrase))?.text) || "";
  const at = text.indexOf(phrase ?? "");
  const words = text.slice(0, at);
  const isLead = words.length <= 30 && /^\D*\p{L}[:：]? ?$/u.test(words) && text[at + (phrase?.length ?? 0)] !== ".";
  return phrase && isLead ? [{ words, phrase }] : [];
}

/** What a reader would be shown of each line so far. */
function linesOf({ outline, text, reasons }: Draft, hidden?: ReadonlySet<Element>): Line[] {
  const lines: Line[] = [];
  outline.pieces.forEach((piece, at) => {
    if (piece.part && hidden?.has(piece.part.element)) return;
    const start = startOf(outline, at);
    const runs = runsOf({ text, reasons }, start, start + piece.text.length);
    const kept = runs.reduce((all, run) => (run.isOmitted ? all : all + run.text), "").trim();
    if (!kept || closest(piece.node, ({ name }) => name === "button")) return;
    const last = lines.at(-1);
    if (last?.first.line === piece.line) Object.assign(last, { to: at + 1, text: `${last.text} ${kept}` });
    else lines.push({ from: at, to: at + 1, text: kept, first: piece });
  });
  return lines;
}

function omitPieces({ outline, reasons }: Draft, { from, to }: Range, reason: number): void {
  const start = startOf(outline, from);
  reasons.fill(reason, start, start + lengthOf(outline, { from, to }) + to - from - 1);
}

/** Wherever it fills whole pieces, unless a sentence would lose its subject or a reader a link. */
function omitTitle(draft: Draft): void {
  const { outline, fields, base } = draft;
  const { title } = fields;
  const { pieces } = outline;
  if (!title) return;
  let isFound = false;
  for (let from = 0; from < pieces.length; ) {
    const { to, isTitle } = spelling(title, pieces, from);
    const run = isTitle ? pieces.slice(from, to) : [];
    const isOneLink = run.every(({ part }) => part?.link === run[0]?.part?.link);
    const holdsLink = !isOneLink && run.some(({ part }) => part?.link && urlOf(part.link, base) !== fields.link);
    if (isTitle && !holdsLink && !opensASentence(outline, to) && !isInProse(outline, { from, to }))
      for (let at = from; at < to; at++) {
        const isBadge = !title.toLowerCase().includes(pieces[at]?.text.replace(ELLIPSIS, "").toLowerCase() ?? "");
        if (!isBadge) omitPieces(draft, { from: at, to: at + 1 }, Reason.title);
      }
    isFound ||= isTitle;
    from = Math.max(to, from + 1);
  }
  if (!isFound) omitPhrase(draft, title, Reason.title);
}

/** Whether a sentence runs on at this piece, from the link or the emphasis before it. */
function opensASentence(outline: Outline, from: number): boolean {
  const next = outline.pieces[from];
  if (!next || next.gap === "\n" || (next.part && next.part.from >= from)) return false;
  const rest = textIn(outline, { from, to: next.line.to });
  return /^(?:,? ?\p{Ll}|['’]s )/u.test(rest) && !BYLINE.test(rest) && (rest.length > 30 || /[.!?]$/.test(rest));
}

const ELLIPSIS = / ?(?:\.{2,}|…+)$/;
const BYLINE = /^,? ?(?:by|von|par|por|door|posted|published)\b/;

/** How far the pieces spell the title, around any badges. The page may have cut it short. */
function spelling(title: string, pieces: readonly Piece[], from: number): { to: number; isTitle: boolean } {
  let [at, to] = [0, from];
  for (; at < title.length && to < pieces.length; to++) {
    const { text, part } = pieces[to] as Piece;
    if (text.length <= title.length - at && title.slice(at, at + text.length).toLowerCase() === text.toLowerCase())
      at += text.length + Number(title[at + text.length] === " ");
    else if (text[0] === title[at] && text.length > 12 && ELLIPSIS.test(text.slice(-4)))
      return { to: to + 1, isTitle: title.startsWith(text.replace(ELLIPSIS, ""), at) };
    else if (at === 0 || !((part?.within ?? 0) & (Hint.trimming | Hint.date))) break;
  }
  return { to, isTitle: at >= title.length };
}

function omitDate(draft: Draft): void {
  const { outline, text, date, language } = draft;
  if (!date) return;
  const isWeekday = (words = "") => weekdayNamed(words.replace(/[.,\s]+$/, ""), language) !== undefined;
  const flat = text.replaceAll("\n", " ");
  const at = Math.max(0, flat.indexOf(date));
  const [lead] = /\p{L}+[.,\s]{1,3}$/u.exec(flat.slice(Math.max(0, at - 16), at)) ?? [];
  if (isWeekday(lead)) omitPhrase(draft, lead + date, Reason.byline);
  const [tail = "", day] = /^ ?[(（](\p{L}+)\.?[)）]/u.exec(flat.slice(at + date.length, at + date.length + 16)) ?? [];
  if (isWeekday(day)) omitPhrase(draft, date + tail, Reason.byline);
  omitPhrase(draft, date, Reason.byline);
  for (const part of outline.parts) {
    const isShort = part.to > part.from && lengthOf(outline, part) <= LONGEST_LABEL;
    if (!isShort || !Object.values(part.element.attribs).includes(date)) continue;
    // A row may carry its date in an attribute, and show something else.
    const showsIt = part.hints & Hint.date || (part.to - part.from === 1 && /\d/.test(textIn(outline, part)));
    const line = outline.pieces[part.from]?.line ?? part;
    const isByline = lengthOf(outline, line) <= 80 && !outline.pieces[line.to - 1]?.text.endsWith(".");
    const from = part.from - Number(isWeekday(outline.pieces[part.from - 1]?.text));
    if (showsIt && (isByline || !isInProse(outline, part))) omitPieces(draft, { from, to: part.to }, Reason.byline);
  }
}

const WORD = /[\p{L}\p{N}]/u;
/** Words that only lead up to a date or a name. */
const LEAD_IN =
  /(?:^|(?<=[\s\p{P}]))(?:(?:posted|published|written|submitted|started|created|added|date|author|by|on|at|and|von|vom|am|par|le|por|el|em|door|op|di)(?:[\s:]+|$)){1,3}$/iu;
const MOST_MENTIONS = 4;

/** Wherever it stands by itself: not in a word, a sentence or a span of days. */
function omitPhrase({ text, reasons }: Draft, phrase: string, reason: number): void {
  // A phrase may run over pieces, which are parted by line breaks here.
  const flat = text.replaceAll("\n", " ");
  let start = phrase ? flat.indexOf(phrase) : -1;
  for (let count = 0; start >= 0 && count < MOST_MENTIONS; count++) {
    const end = start + phrase.length;
    const before = text.slice(text.lastIndexOf("\n", start) + 1, start);
    const [after = ""] = text.slice(end, end + 200).split("\n", 1);
    const lead = before.length > 80 ? before.slice(-2) : before.replace(LEAD_IN, "");
    const isLedInto = WORD.test(lead.trimEnd().slice(-1)) && (before.length > 30 || !/\d ?$/.test(lead));
    const runsOn =
      /^(?:[\p{L}\p{N}]|['’]s|,? \p{L}.{30}| \p{L})/u.test(after) && !/^,? (?:by|on|in|at|von|am) .{0,30}$/.test(after);
    const isSpan =
      /^\s?(?:[-–—~]|to|bis)\s?(?:\p{L}+\.? )?\d/u.test(text.slice(end, end + 20)) ||
      /\d\s?[-–—~]\s?$/.test(before.slice(-4));
    const endsSentence = before.length > 30 && after.startsWith(".");
    if (!isLedInto && !runsOn && !endsSentence && !(isSpan && /\d/.test(phrase)) && !reasons[start])
      reasons.fill(reason, start, end);
    start = flat.indexOf(phrase, end);
  }
}

const LONGEST_BYLINE = 150;

function omitCounters(draft: Draft): void {
  const { outline, text, reasons, fields, base } = draft;
  const { pieces } = outline;
  // Prose is blanked: it is slow to search, and its figures are part of what it says.
  const searched = pieces
    .map((piece) => {
      const { link } = piece.part ?? {};
      const isShort = link && lengthOf(outline, link) <= LONGEST_LABEL;
      const isDiscussion = isShort && COMMENTS.test(textIn(outline, link)) && urlOf(link, base) !== fields.link;
      const stays = isDiscussion || piece.text.length > LONGEST_BYLINE || isInProse(outline, piece.part ?? piece.line);
      return stays ? "_".repeat(piece.text.length) : piece.text;
    })
    .join("\n");
  for (const { start, end } of countersIn(searched)) reasons.fill(Reason.counter, start, end);
  const marked = new Set(markedCounters(text, outline.nodes));
  pieces.forEach((piece, from) => {
    if (!marked.has(piece.text)) return;
    const url = urlOf(piece.part?.link, base) ?? fields.link;
    if (url === fields.link) omitPieces(draft, { from, to: from + 1 }, Reason.counter);
  });
  pieces.forEach((piece, from) => {
    if (isBareCount(draft, piece, from)) omitPieces(draft, { from, to: from + 1 }, Reason.counter);
  });
}

/** Four figures may be a year. */
const COUNT = /^[([]?(?:\d{1,3}|\d+(?:[.,]\d)?k)[)\]]?$/i;

/** A number that says nothing of what it counts. One that leads to a discussion elsewhere is the only way there. */
function isBareCount(draft: Draft, { text, part, line }: Piece, index: number): boolean {
  const { outline, reasons, fields, base } = draft;
  if (!part || part.to - part.from > 1 || !COUNT.test(text)) return false;
  const url = urlOf(part.link, base);
  if (url && url !== fields.link)
    return url.startsWith(fields.link ?? "#") && /comment|repl|respond|disqus/i.test(url.slice(fields.link?.length));
  if (!fields.author || !textIn(outline, line).includes(fields.author)) return false;
  // Any other word in the line may be the number's label.
  return outline.pieces.slice(line.from, line.to).every((other, at) => {
    const words = other.text.replace(LEAD_IN, "");
    return line.from + at === index || reasons[startOf(outline, line.from + at)] || !NO_MARKS.test(words);
  });
}

const SEPARATORS = /[\s|·•,;:/\\»«›>→\-–—]/;
const NO_MARKS = /[\p{L}\p{N}\p{Sc}\p{So}]/u;

/** The labels and the punctuation of what went: "Posted by", "Date:", and the bars between. */
function omitLeftovers(draft: Draft): void {
  const { outline, text, reasons } = draft;
  // Backwards, since a heading may stand over labels that go.
  for (let from = outline.pieces.length - 1; from >= 0; from--)
    if (isIdleLabel(draft, from)) omitPieces(draft, { from, to: from + 1 }, Reason.leftover);
  for (let at = reasons.indexOf(Reason.byline); at >= 0; at = reasons.indexOf(Reason.byline, at + 1)) {
    if (reasons[at - 1] === Reason.byline) continue;
    const [lead = ""] = LEAD_IN.exec(text.slice(Math.max(0, at - 30), at)) ?? [];
    reasons.fill(Reason.leftover, at - lead.length, at);
  }
  for (const line of outline.lines) {
    const start = startOf(outline, line.from);
    trimMarks(draft, start, start + lengthOf(outline, line) + line.to - line.from - 1);
  }
}

/** A label that other items have too, and whose value went or was never there. */
function isIdleLabel({ outline, reasons, repetition }: Draft, index: number): boolean {
  const [piece, after] = outline.pieces.slice(index, index + 2) as [Piece, Piece?];
  if (piece.text.length > LONGEST_LABEL || reasons[startOf(outline, index)]) return false;
  const next = after && !awaitsValue(piece) ? reasons[startOf(outline, index + 1)] : Reason.leftover;
  if (!next || next === Reason.title) return false;
  if (/[:：]$/.test(piece.text)) return repetition(piece) > 0;
  if (repetition(piece) < MOST_ITEMS) return false;
  // In "Replies 4 Views 120", both numbers are taken for the views.
  if (next === Reason.counter)
    return !piece.part?.link && /^[\d.,]+k?$/i.test(after?.text ?? "") && !withoutCounters(piece.text);
  const isInline = piece.line.to > index + 1 && (piece.part?.to ?? Number.POSITIVE_INFINITY) > index + 1;
  return isInline && next === Reason.byline && WORD.test(piece.text.slice(-1));
}

/** Whether its box ends with an empty place for a script to fill. The next line is then not its value. */
function awaitsValue({ node: { next }, text, part, line }: Piece): boolean {
  const isEmpty = next && isTag(next) && next.name === "span" && next.children.length === 0;
  return Boolean(isEmpty) && /[:：]$/.test(text) && part?.to === line.to && line.to - line.from === 1;
}

/** Of the marks beside an omission, only those stay that part two things that stay. */
function trimMarks({ text, reasons }: Omissions, start: number, end: number): void {
  const kept: Range[] = [];
  for (let from = start; from < end; from++) {
    let to = from;
    while (to < end && !reasons[to]) to++;
    if (to - from === end - start) return;
    const isFullStop = kept.length > 0 && to === end && /^\s*[.!?]$/.test(text.slice(from, to));
    if (NO_MARKS.test(text.slice(from, to))) kept.push({ from, to });
    else if (!isFullStop) reasons.fill(Reason.leftover, from, to);
    from = to;
  }
  for (const [index, { from, to }] of kept.entries()) {
    let [first, last] = [from, to];
    // A minus belongs to its figure.
    const isSeparator = (at: number) => SEPARATORS.test(text.charAt(at)) && !/^-\d/.test(text.slice(at, at + 2));
    while (to < end && isSeparator(last - 1)) last--;
    const isParted = index > 0;
    while (from > start && !isParted && isSeparator(first)) first++;
    if (from > start && /[)\]]/.test(text.charAt(first))) first++;
    if (to < end && /[([]/.test(text.charAt(last - 1))) last--;
    reasons.fill(Reason.leftover, from, first).fill(Reason.leftover, last, to);
  }
}
