/** How far two rows agree in their text or date. */
import { DAY } from "../base/time.ts";
import type { Traits } from "../model/index.ts";

/** Its words beyond its title, without its pictures. */
export function textOf({ title, words }: Traits): string {
  return words.slice(0, words.indexOf("\n")).toLowerCase().replace(title, "").trim();
}

/** By runs of four letters, which works in scripts without spaces too: how much of the shorter text is in the other. */
function overlap(a: string, b: string): number {
  const runsOf = (text: string) => new Set(Array.from(text.slice(0, 600), (_, at) => text.slice(at, at + 4)));
  const [first, second] = [runsOf(a.replaceAll(" ", "")), runsOf(b.replaceAll(" ", ""))];
  return [...first].filter((run) => second.has(run)).length / (Math.min(first.size, second.size) || 1);
}

export const isWhollyOther = (a: string, b: string) => a !== "" && b !== "" && overlap(a, b) < 0.2;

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
