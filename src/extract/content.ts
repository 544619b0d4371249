/** What an item says, in the form in which two readings of it are compared. */

import { decodeHTML } from "entities/decode";
import { hashOf } from "../base/hash.ts";
import { DAY } from "../base/time.ts";
import { findDate } from "../dates/find.ts";
import { type DateContext, readDates, withoutRelativeTimes } from "../dates/index.ts";
import { weekdayNamed } from "../dates/names.ts";
import { TRACES } from "../html/describe.ts";
import { formulaOf } from "../html/formula.ts";
import { parseFragment } from "../html/parse.ts";
import { foldSpaces, textOf, wordsOf } from "../html/text.ts";
import { type AnyNode, closest, elementsIn } from "../html/tree.ts";
import { canonicalLink } from "../html/url.ts";
import { markedCounters, withoutCounters } from "../layout/counters.ts";
import type { Content, Fields } from "../model/index.ts";

const LONGEST_SEARCHED = 2000;
const LONGEST_KEPT = 4000;
/** With fewer, the picture is what the item is. */
const WORDS_OF_A_CAPTION = 8;

export interface Origin {
  /** The title was picked out of the description, so another release might pick another. */
  isTitleInferred: boolean;
  /** The date as it is written, which may be in an attribute. */
  date?: string;
  nodes?: readonly AnyNode[];
}

export function contentOf(fields: Fields, origin: Origin, context: DateContext): Content {
  const said = saidBy(fields, origin);
  // Pages reword an item's date as it ages, so those words are set aside. Other dates, such as an event's, stay.
  const date = fields.date ? ownDateIn(said.text, fields, origin.date, context) : "";
  return hashesOf(said, date, fields, origin, context);
}

type Said = ReturnType<typeof saidBy>;

/** The `text` is the title and the body, unless the body has the title. */
function saidBy(fields: Fields, { isTitleInferred, nodes }: Origin) {
  const { description = "" } = fields;
  const title = titleInKeys(fields, isTitleInferred ? [] : nodes);
  const body = linesOf(description.replace(TRACES, ""));
  const hasTitle = body.replaceAll("\n", " ").includes(title) || (isTitleInferred && body !== "");
  return { title, body, text: hasTitle ? body : `${title}\n${body}` };
}

function hashesOf(
  { title, body, text }: Said,
  date: string,
  fields: Fields,
  { nodes }: Origin,
  { language }: DateContext,
) {
  const counters = nodes ? markedCounters(text, nodes) : [];
  const ageless = (lines: string) => withoutRelativeTimes(lines, language);
  const uncounted = (lines: string) => withoutCounters(counters.reduce(withoutLine, lines));
  const agelessText = ageless(text);
  const steady = uncounted(agelessText);
  const steadyWords = wordsOf(steady);
  let undatedWords = steadyWords;
  // Of "yesterday at 17:00", a part has gone with the ages, so the date must go first.
  if (!steady.includes(date)) undatedWords = wordsOf(uncounted(ageless(withoutDate(text, date, language))));
  else if (date) undatedWords = wordsOf(withoutDate(steady, date, language));

  const sources = sourcesOf(fields);
  const picturesBeside = (words: string) => {
    const hasProse = words.split(" ", WORDS_OF_A_CAPTION).length === WORDS_OF_A_CAPTION;
    return [...new Set(sources.map((source) => pictureAt(source, hasProse)))].join(" ");
  };
  const allWords = steady === text ? steadyWords : wordsOf(text);
  const [pictures, allPictures] = [picturesBeside(undatedWords), picturesBeside(allWords)];
  const hash = hashOf(steadyWords.toLowerCase(), pictures);
  return {
    exact: allWords === steadyWords && allPictures === pictures ? hash : hashOf(allWords.toLowerCase(), allPictures),
    hash,
    words: `${shortened(undatedWords)}\n${shortened(pictures)}`,
    edition: hashOf(title, text === body ? agelessText : ageless(body), sources),
    showsDate: Boolean(date),
  };
}

/** The title as stored keys have it: with the characters of its formulas run together. */
function titleInKeys({ title = "", description = "" }: Fields, nodes: readonly AnyNode[] | undefined): string {
  const all = nodes ?? (/[<:"]math/.test(description) ? parseFragment(description) : []);
  // A title stands near the top of its item, and a long text may have thousands of formulas.
  for (const formula of elementsIn(all, (element) => !!formulaOf(element)).slice(0, 5)) {
    if (!title.includes(formulaOf(formula)?.data ?? "")) continue;
    const holder = closest(formula, (element) => textOf([element]).length >= title.length);
    if (holder && textOf([holder]) === title) return textOf([holder], false);
  }
  return title;
}

/** Its text, with a line break wherever an element begins or ends. */
function linesOf(html: string): string {
  const text = html.replace(/<[^>]*>/g, "\0");
  const decoded = text.includes("&") ? decodeHTML(text) : text;
  return foldSpaces(decoded)
    .replace(/ ?\0[\0 ]*/g, "\n")
    .trim();
}

function withoutLine(text: string, line: string): string {
  return `\n${text}\n`.replace(`\n${line}\n`, "\n");
}

function shortened(text: string): string {
  return text.length > LONGEST_KEPT ? `${text.slice(0, LONGEST_KEPT).toWellFormed()} ${hashOf(text)}` : text;
}

/** The words in which the text gives the item's date, if it does. */
function ownDateIn(text: string, fields: Fields, written: string | undefined, context: DateContext): string {
  if (written && text.includes(written)) return written;
  const time = /<time\b[^>]*>([^<]+)</.exec(fields.description ?? "")?.[1];
  const searched = time ? linesOf(time) : text.slice(0, LONGEST_SEARCHED);
  const { start = 0, end = 0 } = findDate(searched.replaceAll("\n", " "), context) ?? {};
  const words = searched.slice(start, end);
  return words && isSameDay(words, fields.date, context) ? words : "";
}

function isSameDay(words: string, date: string | undefined = "", context: DateContext): boolean {
  const shown = readDates([{ text: words }], context)[0]?.iso ?? "";
  // Its year may stand in a heading.
  return Math.abs(Date.parse(date) - Date.parse(shown)) < DAY || shown.slice(4) === date.slice(4);
}

/** The weekday before it goes too. */
function withoutDate(text: string, date: string, language: string | undefined): string {
  const at = text.indexOf(date);
  const [lead = "", word = ""] = /(\p{L}+)[.,\s]{1,3}$/u.exec(text.slice(Math.max(0, at - 16), at)) ?? [];
  const start = word && weekdayNamed(word, language) !== undefined ? at - lead.length : at;
  return at < 0 ? text : `${text.slice(0, start)}\n${text.slice(at + date.length)}`;
}

function sourcesOf({ description = "", image }: Fields): string[] {
  const sources = Array.from(description.matchAll(/<img\b[^>]* src="([^"]*)"/g), ([, source = ""]) =>
    source.replaceAll("&amp;", "&"),
  );
  return [...new Set(image ? [...sources, image] : sources)].map(canonicalLink);
}

/**
 * A picture is known by its path: hosts take turns, and the query of a file only defeats caches. It does count where
 * it may be all that tells one day's strip from the next, as in "today.png?412" or "strip.php?id=412".
 */
function pictureAt(source: string, hasProse: boolean): string {
  const path = source.replace(/^\/\/[^/]*/, "");
  const [, file, name = ""] = /^((?:[^?]*\/)?([^?/]*)\.(?:png|jpe?g|gif|webp|avif|svg))\?/i.exec(path) ?? [];
  return file && (hasProse || /\d/.test(name)) ? file : path;
}
