/** What a description leaves out: the item's own fields, its counters, and the buttons and captions of its list. */

import { weekdayNamed } from "../../dates/names.ts";
import { countersIn, markedCounters, withoutCounters } from "../../layout/counters.ts";
import { ancestorsOf, type Block, holds } from "../../layout/layout.ts";
import { COMMENTS, readsOn } from "../../layout/link-labels.ts";
import { absolute, LISTING, pageOf, targetOf } from "../../layout/targets.ts";
import type { Fields } from "../../model/index.ts";
import type { ShareOf } from "../fields/vote.ts";
import { around, isClassed, keptLines, LONGEST_BYLINE, LONGEST_LABEL, type Phrase, textOfLine } from "./phrases.ts";

export interface PhrasedItem {
  phrases: Phrase[];
  fields: Fields;
  /** Its date as the page writes it, if the reader is shown that as its date. */
  date?: string;
  base?: string;
  language?: string;
}

/** A few words without figures, which may be the template's. */
export interface Label {
  at: number;
  /** Without the item's title, date and author, so that they can be compared with other items'. */
  words: string;
  url?: string;
}

const ELLIPSIS = /(?:\.{2,}|…)$/;
const FIGURES = /[\d\p{Sc}]/u;
const SENTENCE = / .*[.!?…؟।]$|[。！？]$/u;
const COLON = /[:：]$/;
const WANTED = /\bpdf\b|\.(?:docx?|xlsx?|epub|zip|gz|mp[34]|torrent)\b|^magnet:|comment|dis[ck]uss|thread|topic/i;
/** Buttons, text for screen readers, the names of icons, and what is hidden on screens of any width. */
const CONTROL =
  /btn|button|sr-only|visually-?hidden|screen-?reader|material-(?:icons|symbols)|^(?!.*:)(?:.* )?hidden(?: |$)/i;
/** These are facts of the item even on a day when all items agree. */
const STATED = /price|cost|location|venue|place|city|address|status|stock|availab|sold|compan|employer|brand/i;
const MOST_ITEMS = 0.5;

/** Omits what can be told without the list, and returns the labels that are to be compared with the other items'. */
export function omitOwn(item: PhrasedItem): Label[] {
  const { phrases, fields, date } = item;
  for (const value of [fields.title, date, ...(fields.author?.split(", ", 10) ?? [])])
    if (value) omitValue(item, value);
  omitCounters(item);
  return phrases.flatMap((phrase, at) => {
    if (phrase.isOmitted || phrase.isCode || phrase.text.length > LONGEST_BYLINE) return [];
    let words = phrase.text;
    for (const value of [fields.title, date, fields.author]) if (value) words = words.replace(value, "");
    return words.length > LONGEST_LABEL || FIGURES.test(words) ? [] : { at, words, url: urlOf(phrase, item) };
  });
}

/** Omits what the list's items repeat, which is its template in any language. */
export function omitTemplate(item: PhrasedItem, labels: readonly Label[], shareOf: ShareOf, isLongList: boolean): void {
  // Backwards, since a caption goes with what follows it.
  for (const label of labels.toReversed())
    if (isCaption(label, item, shareOf(label.words)) || isControl(label, item, shareOf))
      omitUnlessNeeded(item.phrases[label.at] as Phrase, item);
  const inAll = labels.filter(({ words }) => isLongList && shareOf(words) === 1).map(({ at }) => item.phrases[at]);
  omitRepeatedLines(item, new Set(inAll));
  omitSeparators(item.phrases);
}

function omit(phrases: readonly Phrase[]): void {
  for (const phrase of phrases) phrase.isOmitted = true;
}

function omitUnlessNeeded(phrase: Phrase, item: PhrasedItem): void {
  phrase.isOmitted ||= !isReference(phrase, item) && !isInSentence([phrase], item);
}

const squeezed = (text = "") => text.replace(/[ \u200b]/g, "").toLowerCase();

/** Wherever it fills whole phrases, or the page has cut it short, or an element holds it as an attribute. */
function omitValue(item: PhrasedItem, value: string): void {
  const { phrases, date, fields } = item;
  const wanted = squeezed(value);
  phrases.forEach(({ text, block }, from) => {
    const mayBeDate = value === date && text.length <= LONGEST_LABEL && /\d/.test(text);
    const showsIt = mayBeDate && around(block, ({ attribs }) => Object.values(attribs).includes(value));
    if (!showsIt && (text.length > value.length + 3 || text[0]?.toLowerCase() !== wanted[0])) return;
    let [spelled, to] = [text === value ? wanted : squeezed(text), from + 1];
    while (spelled !== wanted && wanted.startsWith(spelled) && phrases[to]) spelled += squeezed(phrases[to++]?.text);
    const isCutShort = () =>
      spelled.length > 12 && wanted.startsWith(spelled.replace(ELLIPSIS, "")) && ELLIPSIS.test(spelled);
    if (!showsIt && spelled !== wanted && !isCutShort()) return;
    const run = phrases.slice(from, to);
    const isOneLink = run.length === 1 || new Set(run.map((phrase) => urlOf(phrase, item) ?? fields.link)).size === 1;
    if (isOneLink && !isInSentence(run, item)) omit(run);
  });
}

function omitCounters(item: PhrasedItem): void {
  // Prose is slow to search, and its figures are part of what it says.
  const texts = item.phrases.map(({ text, isOmitted }) => (isOmitted || text.length > LONGEST_LABEL ? "_" : text));
  const counters = countersIn(texts.join("\n"));
  let start = 0;
  item.phrases.forEach((phrase, at) => {
    const end = start + (texts[at]?.length ?? 0);
    const isCounter = counters.some((counter) => counter.start <= start && end <= counter.end + 1);
    if (isCounter || markedCounters(texts[at] ?? "", [phrase.run.node]).length > 0) omitUnlessNeeded(phrase, item);
    start = end + 1;
  });
}

/** What only leads up to something that was omitted, such as "Posted by", "Views:" or a weekday. */
function isCaption({ at, words }: Label, { phrases, language }: PhrasedItem, share: number): boolean {
  const [{ text, line, block }, next] = [phrases[at] as Phrase, phrases[at + 1]];
  if (words === text && next && !next.isOmitted) return false;
  const bare = words.replace(/\P{L}/gu, "");
  const isLeadIn = /^(?:by)?$/i.test(bare) || weekdayNamed(bare, language) !== undefined;
  if (words !== text) return !COLON.test(text) && (isLeadIn || (share === 1 && !SENTENCE.test(text)));
  if (COLON.test(text)) return share > 0;
  if (next?.line === line && (isLeadIn || (share === 1 && isDeeper(next.block, block)))) return true;
  return share >= MOST_ITEMS && !withoutCounters(text);
}

const isDeeper = (a: Block, b: Block) => ancestorsOf(a).length > ancestorsOf(b).length;

/** A link or a button that other items have too. */
function isControl({ at, words, url }: Label, item: PhrasedItem, shareOf: ShareOf): boolean {
  const [phrase, share] = [item.phrases[at] as Phrase, shareOf(words)];
  const { link, line, block } = phrase;
  if (share < MOST_ITEMS && !isLink(phrase)) return false;
  // Beside a figure it may be a label or a unit.
  const others = url ? line.filter((other) => other.link === link) : line;
  if (others.some(({ text, isOmitted }) => !isOmitted && text.length < 20 && FIGURES.test(text))) return false;
  const isMarked = readsOn(words) || isClassed(phrase, CONTROL) || block.element.name === "label";
  if (isMarked || !isLink(phrase)) return isMarked && (share > 0 || url === item.fields.link);
  // A tag leads all items to one place, and a button each to its own.
  return url
    ? share >= MOST_ITEMS && shareOf(`${url} ${words}`) < share / 2 && !isClassed(phrase, STATED)
    : share === 1;
}

/** A link around a whole card makes no link of each word in it. */
const isLink = ({ link }: Phrase) => !!link && link.to - link.from <= 2;

/** The lines that the item has shown already, and the few words that all items have, unless they are a label or a value. */
function omitRepeatedLines(item: PhrasedItem, inAll: ReadonlySet<Phrase | undefined>): void {
  const lines = keptLines(item.phrases);
  const isInAll = (at: number) => lines[at]?.phrases.every((phrase) => inAll.has(phrase));
  lines.forEach(({ phrases, first, text }, at) => {
    const [before = "", after = ""] = [lines[at - 1]?.text, lines[at + 1]?.text];
    const earlier = lines.slice(Math.max(0, at - (text.length > 20 ? 20 : 1)), at);
    const isCopy = earlier.some((line) => line.text === text) && /[\p{L}\p{Sc}]/u.test(text);
    if (!isCopy && (!isInAll(at) || SENTENCE.test(text) || isClassed(first, STATED))) return;
    const isCell = around(first.block, ({ name }) => name === "td") && !first.link;
    if (first.isCode || isCell || COLON.test(before) || isReference(first, item)) return;
    // A label shares a box with the value after it, and a unit with the figure before it.
    const isIn = (box: Block, step: number) => lines[at + step]?.phrases.some(({ block }) => holds(box, block));
    const box = [first.block, ...ancestorsOf(first.block)].find((each) => isIn(each, -1) || isIn(each, 1));
    const [hasPrevious, hasNext, hasThird] = [-1, 1, 2].map((step) => box?.parent && isIn(box, step));
    const isLabel = hasNext && (!isInAll(at + 1) || COLON.test(text));
    const isUnit = hasPrevious && before.length <= LONGEST_LABEL && FIGURES.test(before);
    if (isCopy || isLink(first) || !(isLabel || isUnit)) omit(phrases);
    const last = phrases.at(-1) as Phrase;
    if (isLabel && !hasPrevious && !hasThird && after.length <= LONGEST_LABEL && !COLON.test(text))
      [last.text, last.written] = [`${last.text}:`, `${last.written.trimEnd()}:`];
  });
}

/** Of the punctuation beside an omission, only that stays which separates two things that stay. */
function omitSeparators(phrases: readonly Phrase[]): void {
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

/** Whether a sentence, or a span of days, would break without the phrases. */
function isInSentence(run: readonly Phrase[], { date, fields }: PhrasedItem): boolean {
  const [first, last] = [run[0], run.at(-1)] as [Phrase, Phrase];
  if (first.line.length === 1 && first === last) return false;
  const before = textOfLine(first.line.slice(0, first.line.indexOf(first)).slice(-5));
  const after = textOfLine(last.line.slice(last.line.indexOf(last) + 1).slice(0, 5));
  if (/\d/.test(last.text) && (/\d [-–—]$/.test(before.slice(-3)) || /^[-–—] (?:\S+ )?\d/.test(after))) return true;
  const isByline = after.length < 60 && [date, fields.author].some((value) => value && after.includes(value));
  const isProse = /[.!?。]$/.test(after.slice(-1)) || before.length + after.length > 60;
  const [isLedInto, runsOn] = [/[\p{L},]/u.test(before.slice(-1)), /^(?:,|\p{Ll}|['’]s )/u.test(after)];
  return after !== "" && isProse && (isLedInto || runsOn) && !isByline;
}

/** Whether it leads to a file, a discussion or a tag, which a reader may want whatever it is called. */
function isReference(phrase: Phrase, item: PhrasedItem): boolean {
  const { link = "" } = item.fields;
  const url = urlOf(phrase, item);
  if (!url || url === link) return false;
  const isElsewhere = pageOf(url) !== pageOf(link) && WANTED.test(url) && !WANTED.test(link);
  return (
    isElsewhere ||
    LISTING.test(url) ||
    COMMENTS.test(textOfLine(phrase.line.filter((each) => each.link === phrase.link)))
  );
}

function urlOf({ link }: Phrase, { base }: PhrasedItem): string | undefined {
  const written = link && targetOf(link.element);
  return written && absolute(written, base);
}
