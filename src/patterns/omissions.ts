/** Which words of an item's fragment its description does without. */
import { Hint } from "../auto/fields/hints.ts";
import { COMMENTS, READ_MORE } from "../auto/fields/labels.ts";
import {
  isInProse,
  lengthOf,
  type Outline,
  type Part,
  type Piece,
  type Range,
  textIn,
} from "../auto/fields/outline.ts";
import { sharing } from "../auto/fields/vote.ts";
import { absolute, targetOf } from "../layout/targets.ts";
import type { Fields } from "../model/index.ts";
import { countersIn, markedCounters } from "./counters.ts";

/** An item, with the fields that it shows elsewhere. */
export interface Member {
  outline: Outline;
  fields: Fields;
  /** Its date as the page writes it, if that was read. */
  date?: string;
  base?: string;
}

/** For each character of `text`, why it goes, if it does. Each piece stands at `startOf`, with a line break after it. */
export interface Omissions {
  text: string;
  reasons: Uint8Array;
}

const Reason = { title: 1, byline: 2, counter: 3, button: 4, leftover: 5 } as const;

export const startOf = ({ pieces }: Outline, index: number) => (pieces[index]?.offset ?? 0) + index;

interface Draft extends Member, Omissions {
  /** The share of the list's other items that have this text in the same kind of place. */
  shared(key: string): number;
}

const LONGEST_LABEL = 40;
const MOST_ITEMS = 0.5;

export function omissionsOf(members: readonly Member[]): Omissions[] {
  const keys = members.map(({ outline, base }) =>
    outline.pieces.flatMap((piece) => (piece.text.length > LONGEST_LABEL ? [] : keysOf(piece, base))),
  );
  const shared = sharing(keys, (key) => key);
  return members.map((member) => {
    const text = member.outline.pieces.map((piece) => piece.text).join("\n");
    const draft = { ...member, text, reasons: new Uint8Array(text.length), shared };
    omitTitle(draft);
    omitDate(draft);
    for (const name of member.fields.author?.split(", ", 10) ?? []) omitPhrase(draft, name, Reason.byline);
    omitCounters(draft);
    omitButtons(draft);
    omitLeftovers(draft);
    return draft;
  });
}

const labelKey = ({ text, part }: Piece) => `${part?.element.name} ${text}`;

/** A link's words count with its address too: a tag leads all items to one place, and a button each to its own. */
function keysOf(piece: Piece, base: string | undefined): string[] {
  const url = urlOf(piece.part?.link, base);
  return url ? [labelKey(piece), `${url} ${piece.text}`] : [labelKey(piece)];
}

function urlOf(link: Part | undefined, base: string | undefined): string | undefined {
  const written = link && targetOf(link.element);
  return written && absolute(written, base);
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
  const { outline, date } = draft;
  if (!date) return;
  omitPhrase(draft, date, Reason.byline);
  for (const part of outline.parts) {
    const isShort = part.to > part.from && lengthOf(outline, part) <= LONGEST_LABEL;
    if (!isShort || !Object.values(part.element.attribs).includes(date)) continue;
    // A row may carry its date in an attribute, and show something else.
    const showsIt = part.hints & Hint.date || (part.to - part.from === 1 && /\d/.test(textIn(outline, part)));
    const line = outline.pieces[part.from]?.line ?? part;
    const isByline = lengthOf(outline, line) <= 80 && !outline.pieces[line.to - 1]?.text.endsWith(".");
    if (showsIt && (isByline || !isInProse(outline, part))) omitPieces(draft, part, Reason.byline);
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
}

function omitButtons(draft: Draft): void {
  const { outline } = draft;
  outline.pieces.forEach((piece, from) => {
    const { part, line } = piece;
    if (!part || !isButton(piece, part, draft)) return;
    const box = part.link ?? part;
    const isFollowed = line.to > box.to + 1 || (line.to > box.to && /^\p{L}/u.test(outline.pieces[box.to]?.text ?? ""));
    if (!(isFollowed && isInProse(outline, box))) omitPieces(draft, { from, to: from + 1 }, Reason.button);
  });
}

const DISCUSSION = /comment|dis[ck]uss|thread|forum|topic/i;
const FILE = /\bpdf\b|\.(?:docx?|xlsx?|epub|zip|gz|mp[34]|torrent)\b|^magnet:/i;

function isButton(piece: Piece, { link, within }: Part, { fields, base, shared }: Draft): boolean {
  const { title = "", link: own = "" } = fields;
  // Screen readers are told "Read more about" and the title.
  const isAboutTitle = title.length > 12 && piece.text.length > title.length && piece.text.includes(title);
  const text = isAboutTitle ? piece.text.replace(title, "").trim() : piece.text;
  if (text.length > LONGEST_LABEL) return false;
  const hasFigures = /[\d\p{Sc}]/u.test(text);
  if (within & Hint.unseen) return !hasFigures;
  const isRepeated = shared(labelKey(piece)) >= MOST_ITEMS;
  const isStyled = (within & Hint.button) > 0;
  if (!link) return isStyled && !hasFigures && (isRepeated || READ_MORE.test(text));

  const url = urlOf(link, base);
  if (!url) return !hasFigures && (isRepeated || isStyled);
  const isOwn = url.split("#")[0] === own.split("#")[0];
  if (url !== own && COMMENTS.test(text)) return false;
  if (!isOwn && (FILE.test(url) || (DISCUSSION.test(`${url} ${text}`) && !DISCUSSION.test(own)))) return false;
  if (READ_MORE.test(text) && (isOwn || isRepeated)) return true;
  // Such as "12 reviews", which leads to a part of the item's page.
  if (hasFigures) return isOwn && url !== own && /^\(?\d+ \p{L}+\)?$/u.test(text);
  // In a card that is all one link, what the items repeat may be any label.
  if (link.to - link.from > 2) return isRepeated && isStyled;
  return (isOwn && isStyled) || (isRepeated && (isStyled || shared(`${url} ${text}`) < MOST_ITEMS / 2));
}

const SEPARATORS = /[\s|·•,;:/\\»«›>→\-–—]/;
const NO_MARKS = /[\p{L}\p{N}\p{Sc}\p{So}]/u;

/** The labels and the punctuation of what went: "Posted by", "Date:", and the bars between. */
function omitLeftovers(draft: Draft): void {
  const { outline, text, reasons, shared } = draft;
  outline.pieces.forEach((piece, index) => {
    const start = startOf(outline, index);
    const end = start + piece.text.length;
    const next = reasons[end + 1] ?? Reason.leftover;
    if (next && piece.text.length <= LONGEST_LABEL && !reasons[start] && shared(labelKey(piece)) >= MOST_ITEMS) {
      const isInline = piece.line.to > index + 1 && (piece.part?.to ?? Number.POSITIVE_INFINITY) > index + 1;
      const isLabel =
        /[:：]$/.test(piece.text) || (isInline && next === Reason.byline && WORD.test(piece.text.slice(-1)));
      if (isLabel && next !== Reason.title) reasons.fill(Reason.leftover, start, end);
    }
  });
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
