/** The phrases that an item's description does without whatever its list: its own fields, and its counters. */

import { countersIn, markedCounters } from "../../layout/counters.ts";
import { COMMENTS } from "../../layout/link-labels.ts";
import { absolute, LISTING, pageOf, targetOf } from "../../layout/targets.ts";
import type { Fields } from "../../model/index.ts";
import { LONGEST_LABEL, type Phrase, textOfLine } from "./phrases.ts";

export interface PhrasedItem {
  phrases: Phrase[];
  fields: Fields;
  /** Its date as the page writes it, if the reader is shown that as its date. */
  date?: string;
  base?: string;
  language?: string;
}

export function omitFields(item: PhrasedItem): void {
  const { title, author } = item.fields;
  for (const value of [title, item.date, ...(author?.split(", ", 10) ?? [])]) if (value) omitValue(item, value);
}

export function omit(phrases: readonly Phrase[]): void {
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
export function isInSentence(run: readonly Phrase[], { date, fields }: PhrasedItem): boolean {
  const [first, last] = [run[0], run.at(-1)] as [Phrase, Phrase];
  const before = textOfLine(first.line.slice(0, first.line.indexOf(first)).slice(-5));
  const after = textOfLine(last.line.slice(last.line.indexOf(last) + 1).slice(0, 5));
  if (/\d/.test(last.text) && (/\d [-–—]$/.test(before.slice(-3)) || /^[-–—] (?:\S+ )?\d/.test(after))) return true;
  const isByline = after.length < 60 && [date, fields.author].some((value) => value && after.includes(value));
  const isProse = /[.!?。]$/.test(after.slice(-1)) || before.length + after.length > 60;
  const [isLedInto, runsOn] = [/[\p{L},]/u.test(before.slice(-1)), /^(?:,|\p{Ll}|['’]s )/u.test(after)];
  return after !== "" && isProse && (isLedInto || runsOn) && !isByline;
}

export function urlOf({ link }: Phrase, { base }: PhrasedItem): string | undefined {
  const written = link && targetOf(link);
  return written && absolute(written, base);
}

const WANTED = /\bpdf\b|\.(?:docx?|xlsx?|epub|zip|gz|mp[34]|torrent)\b|^magnet:|comment|dis[ck]uss|thread|topic/i;

/** Whether it leads to a file, a discussion or a tag, which a reader may want whatever it is called. */
export function isReference(phrase: Phrase, item: PhrasedItem): boolean {
  const { link = "" } = item.fields;
  const url = urlOf(phrase, item);
  if (!url || url === link) return false;
  const isElsewhere = pageOf(url) !== pageOf(link) && WANTED.test(url) && !WANTED.test(link);
  return isElsewhere || LISTING.test(url) || COMMENTS.test(textOfLine(linkedWith(phrase)));
}

export const linkedWith = ({ line, link }: Phrase) => line.filter((other) => other.link === link);

export function omitCounters(item: PhrasedItem): void {
  // Prose is slow to search, and its figures are part of what it says.
  const texts = item.phrases.map(({ text, isOmitted }) => (isOmitted || text.length > LONGEST_LABEL ? "_" : text));
  const counters = countersIn(texts.join("\n"));
  let start = 0;
  item.phrases.forEach((phrase, at) => {
    const end = start + (texts[at]?.length ?? 0);
    const isCounter = counters.some((counter) => counter.start <= start && end <= counter.end + 1);
    if (isCounter || markedCounters(texts[at] ?? "", [phrase.run.node]).length > 0)
      phrase.isOmitted ||= !isReference(phrase, item) && !isInSentence([phrase], item);
    start = end + 1;
  });
}

/** Of the marks beside an omission, only those stay that part two things that stay. */
export function omitMarks(phrases: readonly Phrase[]): void {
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
