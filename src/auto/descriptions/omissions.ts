/** Which phrases a description does without: the item's own fields, its counters, and the list's template. */

import { tally } from "../../base/groups.ts";
import { weekdayNamed } from "../../dates/names.ts";
import type { Element } from "../../html/tree.ts";
import { countersIn, markedCounters, withoutCounters } from "../../layout/counters.ts";
import { absolute, LISTING, pageOf, targetOf } from "../../layout/targets.ts";
import type { Fields } from "../../model/index.ts";
import { COMMENTS, READ_MORE } from "../fields/labels.ts";
import { isClassed, keptLines, type Line, LONGEST_BYLINE, LONGEST_LABEL, type Phrase, textOfLine } from "./phrases.ts";

export interface PhrasedItem {
  phrases: Phrase[];
  fields: Fields;
  /** Its date as the page writes it, if the reader is shown that as its date. */
  date?: string;
  base?: string;
  language?: string;
}

type ShareOf = (value: string) => number;

const FIGURES = /[\d\p{Sc}]/u;
const SENTENCE = / .*[.!?…؟।]$|[。！？]$/u;
const COLON = /[:：]$/;
/** Fewer rows may agree by chance. */
const LEAST_ROWS = 5;

export function markOmissions(items: readonly PhrasedItem[]): void {
  const labels = items.map((item) => {
    const { title, author } = item.fields;
    for (const value of [title, item.date, ...(author?.split(", ", 10) ?? [])]) if (value) omitValue(item, value);
    omitCounters(item);
    return item.phrases.flatMap((phrase) => labelOf(phrase, item) ?? []);
  });
  // A link's words count with its address too: a tag leads all items to one place, and a button each to its own.
  const shareOf = sharesAmong(labels.map((all) => all.flatMap(({ words, url }) => [words, `${url} ${words}`])));
  const lines = items.map((item, index) => {
    // Backwards, since a label goes with what follows it.
    for (const label of labels[index]?.reverse() ?? []) {
      const { phrase, words } = label;
      if (isCaption(label, item, shareOf(words)) || isControl(label, item, shareOf))
        phrase.isOmitted = !isReference(phrase, item) && !isInSentence([phrase], item);
    }
    return keptLines(item.phrases);
  });
  const shareOfLine = sharesAmong(lines.map((all) => all.map(({ text }) => text)));
  const isInAll = (text: string) => items.length >= LEAST_ROWS && shareOfLine(text) === 1;
  items.forEach((item, index) => {
    const own = lines[index] ?? [];
    for (const [at, { phrases }] of own.entries()) if (isIdleLine(own, at, item, isInAll)) omit(phrases);
    omitMarks(item.phrases);
  });
}

/** The share of the other items that have a value too. */
export function sharesAmong(values: readonly (readonly string[])[]): ShareOf {
  const counts = tally(values.flatMap((all) => [...new Set(all)]));
  return (value) => ((counts.get(value) ?? 1) - 1) / Math.max(1, values.length - 1);
}

function omit(phrases: readonly Phrase[]): void {
  for (const phrase of phrases) phrase.isOmitted = true;
}

const squeezed = (text = "") => text.replace(/[ \u200b]/g, "").toLowerCase();
const ELLIPSIS = /(?:\.{2,}|…)$/;

/** Wherever it fills whole phrases, or the page has cut it short, or an element holds it as an attribute. */
function omitValue(item: PhrasedItem, value: string): void {
  const { phrases, date, fields } = item;
  const wanted = squeezed(value);
  phrases.forEach(({ text, within }, from) => {
    const isDate = value === date && text.length <= LONGEST_LABEL && /\d/.test(text);
    const showsIt = isDate && within.slice(0, 2).some(({ attribs }) => Object.values(attribs).includes(value));
    if (!showsIt && (text[0]?.toLowerCase() !== wanted[0] || text.length > value.length + 3)) return;
    let [spelled, to] = [squeezed(text), from + 1];
    while (spelled !== wanted && wanted.startsWith(spelled) && phrases[to]) spelled += squeezed(phrases[to++]?.text);
    const isCutShort =
      spelled.length > 12 && ELLIPSIS.test(spelled) && wanted.startsWith(spelled.replace(ELLIPSIS, ""));
    if (!showsIt && spelled !== wanted && !isCutShort) return;
    const run = phrases.slice(from, to);
    const links = new Set(run.map((phrase) => urlOf(phrase, item) ?? fields.link));
    if (links.size === 1 && !isInSentence(run, item)) omit(run);
  });
}

/** Whether a sentence, or a span of days, would break without the phrases. */
function isInSentence(run: readonly Phrase[], { date, fields }: PhrasedItem): boolean {
  const [first, last] = [run[0], run.at(-1)] as [Phrase, Phrase];
  const before = textOfLine(first.line.slice(0, first.line.indexOf(first)).slice(-5));
  const after = textOfLine(last.line.slice(last.line.indexOf(last) + 1).slice(0, 5));
  if (/\d/.test(last.text) && (/\d [-–—]$/.test(before.slice(-3)) || /^[-–—] (?:\S+ )?\d/.test(after))) return true;
  const isByline = after.length < 60 && [date, fields.author].some((value) => value && after.includes(value));
  const isProse = /[.!?。]$/.test(after.slice(-1)) || before.length + after.length > 60;
  const [isLedInto, runsOn] = [/[\p{L},]/u.test(before.slice(-1)), /^(?:,|\p{Ll}|['’]s )/u.test(after)];
  return after !== "" && isProse && (isLedInto || runsOn) && !isByline;
}

function urlOf({ link }: Phrase, { base }: PhrasedItem): string | undefined {
  const written = link && targetOf(link);
  return written && absolute(written, base);
}

const WANTED = /\bpdf\b|\.(?:docx?|xlsx?|epub|zip|gz|mp[34]|torrent)\b|^magnet:|comment|dis[ck]uss|thread|topic/i;

/** Whether it leads to a file, a discussion or a tag, which a reader may want whatever it is called. */
function isReference(phrase: Phrase, item: PhrasedItem): boolean {
  const { link = "" } = item.fields;
  const url = urlOf(phrase, item);
  if (!url || url === link) return false;
  const isElsewhere = pageOf(url) !== pageOf(link) && WANTED.test(url) && !WANTED.test(link);
  return isElsewhere || LISTING.test(url) || COMMENTS.test(textOfLine(linkedWith(phrase)));
}

const linkedWith = ({ line, link }: Phrase) => line.filter((other) => other.link === link);

function omitCounters(item: PhrasedItem): void {
  // Prose is slow to search, and its figures are part of what it says.
  const texts = item.phrases.map(({ text, isOmitted }) => (isOmitted || text.length > LONGEST_LABEL ? "_" : text));
  const counters = countersIn(texts.join("\n"));
  let start = 0;
  item.phrases.forEach((phrase, at) => {
    const end = start + (texts[at]?.length ?? 0);
    const isCounter = counters.some((counter) => counter.start <= start && end <= counter.end + 1);
    if (isCounter || markedCounters(texts[at] ?? "", [phrase.node]).length > 0)
      phrase.isOmitted ||= !isReference(phrase, item) && !isInSentence([phrase], item);
    start = end + 1;
  });
}

/** A few words without figures, which may be the template's. */
interface Label {
  phrase: Phrase;
  /** Without the item's title, date and author, so that they can be compared with other items'. */
  words: string;
  url?: string;
}

function labelOf(phrase: Phrase, item: PhrasedItem): Label | undefined {
  if (phrase.isOmitted || phrase.isCode || phrase.text.length > LONGEST_BYLINE) return undefined;
  let words = phrase.text;
  for (const value of [item.fields.title, item.date, item.fields.author]) if (value) words = words.replace(value, "");
  return words.length > LONGEST_LABEL || FIGURES.test(words) ? undefined : { phrase, words, url: urlOf(phrase, item) };
}

/** Buttons, text for screen readers, the names of icons, and what is hidden on screens of any width. */
const CONTROL =
  /btn|button|sr-only|visually-?hidden|screen-?reader|material-(?:icons|symbols)|^(?!.*:)(?:.* )?hidden(?: |$)/i;
const MOST_ITEMS = 0.5;

/** What only leads up to something that went, such as "Posted by", "Views:" or a weekday. */
function isCaption({ phrase, words }: Label, item: PhrasedItem, share: number): boolean {
  const { text, line, within } = phrase;
  const bare = words.replace(/\P{L}/gu, "");
  const isLeadIn = /^(?:by)?$/i.test(bare) || weekdayNamed(bare, item.language) !== undefined;
  if (words !== text) return !COLON.test(text) && (isLeadIn || (share === 1 && !SENTENCE.test(text)));
  const next = item.phrases[item.phrases.indexOf(phrase) + 1];
  if (next && !next.isOmitted) return false;
  if (COLON.test(text)) return share > 0;
  if (next?.line === line && (isLeadIn || (share >= MOST_ITEMS && next.within.length > within.length))) return true;
  return share >= MOST_ITEMS && !withoutCounters(text);
}

/** A link or a button that other items have too. */
function isControl({ phrase, words, url }: Label, item: PhrasedItem, shareOf: ShareOf): boolean {
  const share = shareOf(words);
  // Beside a figure it may be a label or a unit.
  const others = url ? linkedWith(phrase) : phrase.line;
  if (others.some(({ text, isOmitted }) => !isOmitted && text.length < 20 && FIGURES.test(text))) return false;
  const isMarked = READ_MORE.test(words) || isClassed(phrase, CONTROL) || phrase.within[0]?.name === "label";
  if (!isMarked && share < MOST_ITEMS) return false;
  if (!isLink(phrase, item)) return isMarked && share >= MOST_ITEMS;
  if (isMarked) return share > 0 || url === item.fields.link;
  return url ? shareOf(`${url} ${words}`) < share / 2 && !isClassed(phrase, STATED) : share === 1;
}

/** A link around a whole card makes no link of each word in it. */
const isLink = ({ link }: Phrase, { phrases }: PhrasedItem) =>
  link !== undefined && phrases.filter((other) => other.link === link).length <= 2;

/** These are facts of the item even on a day when all items agree. */
const STATED = /price|cost|location|venue|place|city|address|status|stock|availab|sold|compan|employer|brand/i;

/** A line that the item has shown already, or that every item has, unless it may be a label, a value or a unit. */
function isIdleLine(
  lines: readonly Line[],
  at: number,
  item: PhrasedItem,
  isInAll: (text: string) => boolean,
): boolean {
  const { phrases, first, text } = lines[at] as Line;
  const [before = "", after = ""] = [lines[at - 1]?.text, lines[at + 1]?.text];
  if (first.isCode || COLON.test(before) || (isCell(first) && !first.link)) return false;
  const earlier = lines.slice(Math.max(0, at - (text.length > 20 ? 20 : 1)), at);
  if (earlier.some((line) => line.text === text) && /[\p{L}\p{Sc}]/u.test(text)) return !isReference(first, item);
  if (text.length > LONGEST_LABEL || !isInAll(text) || FIGURES.test(text) || SENTENCE.test(text)) return false;
  if (isClassed(first, STATED) || isReference(first, item)) return false;
  if (isLink(first, item)) return true;
  const isIn = (element: Element, step: number) => !!lines[at + step]?.first.within.includes(element);
  const box = first.within.find((element) => isIn(element, -1) || isIn(element, 1));
  const [hasPrevious, hasNext, hasThird] = [-1, 1, 2].map((step) => box && isIn(box, step));
  const isLabel = hasNext && (!isInAll(after) || FIGURES.test(after) || COLON.test(text));
  if (isLabel && !hasPrevious && !hasThird && after.length <= LONGEST_LABEL) addColon(phrases.at(-1) as Phrase);
  return !isLabel && !(hasPrevious && before.length <= LONGEST_LABEL && FIGURES.test(before));
}

const isCell = ({ within }: Phrase) => within.some(({ name }) => name === "td");

function addColon(label: Phrase): void {
  if (!COLON.test(label.text)) Object.assign(label, { text: `${label.text}:`, written: `${label.written.trimEnd()}:` });
}

/** Of the marks beside an omission, only those stay that part two things that stay. */
function omitMarks(phrases: readonly Phrase[]): void {
  for (const line of new Set(phrases.map((phrase) => phrase.line))) {
    let hasWords = false;
    line.forEach((phrase, at) => {
      const [before, after] = [line[at - 1], line[at + 1]];
      if (phrase.isCode || /[\p{L}\p{N}\p{Sc}\p{So}]/u.test(phrase.text)) hasWords ||= !phrase.isOmitted;
      else if (after?.isOmitted || (before?.isOmitted && !(hasWords && after))) phrase.isOmitted = true;
    });
    if (!hasWords) omit(line);
  }
}
