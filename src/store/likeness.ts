/** How far two sightings agree in their text, link or date. */
import { distance } from "fastest-levenshtein";
import { DAY, HOUR } from "../base/time.ts";

interface Worded {
  title: string;
  words: string;
}

/** Its words and pictures, beyond its title. */
export function bodyOf({ title, words }: Worded): string {
  return words.toLowerCase().replace(title, "").trim();
}

/** Its words beyond its title. */
export function proseOf({ title, words }: Worded): string {
  return bodyOf({ title, words: words.slice(0, words.indexOf("\n")) });
}

const MOST_TYPOS = 3;
/** Among fewer, one letter may be all that tells two things apart. */
const FEWEST_WORDS = 4;

/** The same words, but for a few mended typos. */
export function isSameText(a: string, b: string): boolean {
  if (a === b) return true;
  if (Math.abs(a.length - b.length) > MOST_TYPOS) return false;
  const [first, second] = [a.split(/\s/), b.split(/\s/)];
  if (first.length !== second.length || first.length <= FEWEST_WORDS) return false;
  let typos = 0;
  return first.every((word, index) => {
    const other = second[index] ?? "";
    return word.toLowerCase() === other.toLowerCase() || (++typos <= MOST_TYPOS && isTypo(word, other));
  });
}

const OPENING = /^(?:\S+ ){80}/;

/** A long text that begins as another does is that text, edited. */
export function opensAlike(a: string, b: string): boolean {
  const [first, second] = [OPENING.exec(a), OPENING.exec(b)];
  return first !== null && second !== null && isSameText(first[0], second[0]);
}

/**
 * Two letters swapped, or one letter off inside a longer word. "now" and "not", or "north" and "worth", are two words.
 * So are "Ireland" and "Iceland": in what may be a name, only a doubled letter or a swap before its end is a slip.
 */
function isTypo(a: string, b: string): boolean {
  if (!/^\p{Lu}?\p{Ll}{2,}$/u.test(a) || !/^\p{Lu}?\p{Ll}{2,}$/u.test(b)) return false;
  const isName = a !== a.toLowerCase();
  const at = [...a].findIndex((letter, index) => letter !== b[index]);
  if (at >= 0 && b === `${a.slice(0, at)}${a[at + 1]}${a[at]}${a.slice(at + 2)}`)
    return !isName || a.length === 3 || at < a.length - 2;
  if (Math.max(a.length, b.length) < 5 || a[0] !== b[0] || distance(a, b) !== 1) return false;
  const undoubled = (word: string) => word.replace(/(.)\1/gu, "$1");
  return !isName || undoubled(a) === undoubled(b);
}

/** What typos leave of a text: its figures and signs, and how many words stand between them. */
export function skeletonOf({ words }: Worded): string {
  return words.replace(/[\p{Ll}\p{Lu}]+/gu, "");
}

/** The same words but for a name, as where a thread says who wrote last. */
export function differsByAName(a: string, b: string): boolean {
  const [first, second] = [a.split(/\s/), b.split(/\s/)];
  const onlyIn = (words: string[], others: string[]) => words.filter((word) => !others.includes(word));
  const isName = (words: string[]) => words.length <= 2 && !words.some((word) => /^\P{L}+$/u.test(word));
  return isName(onlyIn(first, second)) && isName(onlyIn(second, first));
}

/** The figures in a link, other than those of its host or a date. Another number is mostly another thing's. */
export function figuresIn(link: string | null): string {
  const path = link?.replace(/^\/\/[^/]*/, "") ?? "";
  return `${path.replace(/\b(?:19|20)\d\d[-/]?\d\d(?:[-/]?\d\d)?(?!\d)/g, "").match(/\d+/g)}`;
}

/** Whether the words of one stand in the other, in their order. `mayAdd` says which further words may be between them. */
export function isPartOf(a: string, b: string, mayAdd: (word: string) => boolean = () => true): boolean {
  const [short = [], long = []] = [a, b]
    .map((text) => text.toLowerCase().match(/\S+/g) ?? [])
    .sort((x, y) => x.length - y.length);
  let next = 0;
  const fits = long.every((word) => (word === short[next] ? ++next : mayAdd(word)));
  return fits && next > 0 && next === short.length;
}

interface Dated {
  stated: string | null;
}

/** By how much the first date is later than the second. A bare day is no other than a time of that day. */
export function timeBetween({ stated: a }: Dated, { stated: b }: Dated, timeZone: string): number {
  if (!a || !b || a === b) return 0;
  const difference = Date.parse(a) - Date.parse(b);
  const day = new Date(difference > 0 ? b : a);
  const isBareDay = Math.abs(difference) < DAY && day.toLocaleTimeString("en-GB", { timeZone }) === "00:00:00";
  return isBareDay ? 0 : difference;
}

/** Give or take the hour of summer time. */
export function isWithinADay(time: number): boolean {
  return Math.abs(time) <= DAY + HOUR;
}

/** One to five weeks, or a month: the times after which things recur. */
export function isRegular(time: number): boolean {
  const days = Math.round(time / DAY);
  return (
    Math.abs(time - days * DAY) <= HOUR && days > 0 && days <= 35 && (days % 7 === 0 || (days >= 28 && days <= 31))
  );
}
