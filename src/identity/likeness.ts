/** What identity compares: the text and the date of two rows, and what a link says about its item. */
import { DAY } from "../base/time.ts";
import { percentDecoded } from "../html/url.ts";
import type { Traits } from "../model/index.ts";

/** Its words beyond its title, without its pictures. */
export function bodyOf({ title, words }: Traits): string {
  return words.slice(0, words.indexOf("\n")).toLowerCase().replace(title, "").trim();
}

/**
 * The share of the shorter text that is in the other. It compares 4-grams, so it works in scripts without spaces too.
 */
function overlap(a: string, b: string): number {
  const runsOf = (text: string) => new Set(Array.from(text.slice(0, 600), (_, at) => text.slice(at, at + 4)));
  const [first, second] = [runsOf(a.replaceAll(" ", "")), runsOf(b.replaceAll(" ", ""))];
  return [...first].filter((run) => second.has(run)).length / (Math.min(first.size, second.size) || 1);
}

export const isUnrelated = (a: string, b: string) => a !== "" && b !== "" && overlap(a, b) < 0.2;

/** The same words but for up to three typos. Among four words or fewer, a letter may be all that tells two things apart. */
export function isSameText(a: string, b: string): boolean {
  if (a === b || Math.abs(a.length - b.length) > 3) return a === b;
  const [first, second] = [a.split(/\s/), b.split(/\s/)];
  const changed = first.flatMap((word, at) => (word.toLowerCase() === second[at]?.toLowerCase() ? [] : at));
  const isMended = (at: number) => isTypo(first[at] ?? "", second[at] ?? "");
  return first.length === second.length && first.length > 4 && changed.length <= 3 && changed.every(isMended);
}

/** Two letters swapped, or one left out of a longer word. Another letter makes another word, and a name is no typo. */
function isTypo(a: string, b: string): boolean {
  if (![a, b].every((word) => /^(?:\p{Ll}{3,}|\p{Lu}\p{Ll}{2})$/u.test(word))) return false;
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  const at = [...long].findIndex((letter, index) => letter !== short[index]);
  const [before, after] = [long.slice(0, at), long.slice(at + 1)];
  return short === before + after[0] + long[at] + after.slice(1) || (short === before + after && short.length > 4);
}

/** By how much the first date is later than the second, if both are stated. A bare day agrees with any time of that day. */
export function laterBy({ stated: a }: Traits, { stated: b }: Traits, timeZone: string): number {
  if (!a || !b || a === b) return 0;
  const difference = Date.parse(a) - Date.parse(b);
  const day = new Date(difference > 0 ? b : a);
  const isBareDay = Math.abs(difference) < DAY && day.toLocaleTimeString("en-GB", { timeZone }) === "00:00:00";
  return isBareDay ? 0 : difference;
}

const DATES = /(?<!\d)(?:19|20)\d\d(?:[-/_]?[01]\d(?:[-/_]?[0-3]\d)?)?(?!\d)/g;
export const withoutDates = (link: string | null) => link?.replace(DATES, "") ?? "";
const pathOf = (link: string | null) => link?.replace(/^\/\/[^/]*|#.*/g, "") ?? "";

/** Whether two links have the same digits, or one has none. Other digits usually mean another item. */
export function figuresAgree(...links: [string | null, string | null]): boolean {
  const [first, second] = links.map((link) => pathOf(link).match(/\d+/g)?.join());
  return first === second || !first || !second;
}

/**
 * The id in a link: its longest run of three digits or more, else a numeric last segment, else a random-looking one.
 */
export function idInLink(link: string | null): string | undefined {
  const path = withoutDates(percentDecoded(pathOf(link)) ?? null);
  const numbers = path.match(/\d{3,}/g) ?? path.match(/(?<=\/)\d+$|(?<=[/=])(?=[a-z]*\d+[a-z])\w{6,}(?=$|[/&?])/i);
  return numbers?.sort((a, b) => b.length - a.length)[0];
}

/** The last segment of its path, without an ending such as ".html". */
export function lastSegmentOf(link: string | null): string {
  const path = link?.replace(/^\/\/[^/]*|[?#].*/g, "").replace(/(?:\/index)?\.[a-z]\w{2,4}$/i, "") ?? "";
  return (percentDecoded(path.slice(path.lastIndexOf("/") + 1)) ?? "").toLowerCase();
}

/** Whether a link has a year and a month, and more after them. */
export const hasDate = (link: string | null) => /\/(?:19|20)\d\d[-/][01]\d[-/]./.test(link ?? "");

/** Whether a link's last segment has several words or a digit, or follows a date. */
export const hasSlug = (link: string | null) => /[-_+ \d]|.{19}/.test(lastSegmentOf(link)) || hasDate(link);

/** Whether a link's slug is long, or has a word of its title. "/apply-now" could belong to any row. */
export function isNamedAfter({ link, title }: Traits): boolean {
  const words = lastSegmentOf(link).split(/[-_+ ]+/);
  return words.length > 3 || (words.length > 1 && words.some((word) => word.length > 2 && title.includes(word)));
}

export const namesFile = (link: string | null) =>
  /^\/\/[^?#]*\/.*\.(?!s?html?|php|aspx?|jsp|cfm)[a-z]\w{1,3}(?:$|[?#])/i.test(link ?? "");
