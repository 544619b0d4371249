import { plain } from "./languages.ts";
import { likelyPhrases, type Phrases, UNITS } from "./phrases.ts";
import { type Ago, type DateReading, LENGTHS, spanOf, type Unit } from "./reading.ts";

const NUMBER = /(?<![\d.,])\d{1,3}(?!\d)\+? ?/g;
/** A letter of a script that puts spaces between its words. */
const LETTER = /[a-zÀ-ÖØ-öø-ۿ]/i;
const HEDGE = /(?:about|over|almost|less than|more than|etwa|environ|cerca de|circa|около) $/i;
/** The first half of "2 days, 3 hours ago". */
const LARGER = /(?<![\d.,:])(\d{1,3}) ?([^\s\d,.]+)\.?(?:,? [^\s\d]{1,3} |,? )?$/;

const SHORT_UNITS: [RegExp, Unit][] = [
  [/^s(?:ecs?)?$/, "second"],
  [/^m(?:ins?|inutes?)?$/, "minute"],
  [/^h(?:rs?|ours?)?$/, "hour"],
  [/^d(?:ays?)?$/, "day"],
  [/^w(?:ks?|eeks?)?$/, "week"],
  [/^mo(?:s|nths?)?$/, "month"],
  [/^y(?:rs?|ears?)?$/, "year"],
];
const SHORT_BETWEEN_DOTS = /(?<=[·•|]\s)\d\d?(?:[smhdwy]|mo)\b|\b\d\d?(?:[smhdwy]|mo)(?=\s[·•|])/g;

/** Every "3 hours ago" and "yesterday" in the text, in order. */
export function findRelative(text: string, phrases: Phrases): DateReading[] {
  const found: DateReading[] = [];
  const add = (reading: DateReading | undefined) => {
    if (reading && !splitsWord(text, reading.start) && !splitsWord(text, reading.end)) found.push(reading);
  };
  for (let match = NUMBER.exec(text); match; match = NUMBER.exec(text)) add(countedAt(match, phrases));
  for (let match = phrases.anyFixed.exec(text); match; match = phrases.anyFixed.exec(text)) {
    const when = phrases.fixed.get(match[0].toLowerCase().replaceAll("’", "'"));
    add(when && { when, start: hedged(text, match.index), end: spanOf(match).end });
  }
  // "час назад" is a phrase of its own, and the end of "21 час назад".
  return found.sort((a, b) => a.start - b.start).filter(({ start }, index) => start >= (found[index - 1]?.end ?? 0));
}

function countedAt(number: RegExpExecArray, { counted }: Phrases): DateReading | undefined {
  const text = number.input;
  const { start, end } = spanOf(number);
  const options = counted.get(text.charAt(end).toLowerCase());
  if (!options) return undefined;
  const tail = text.slice(end, end + 30).toLowerCase();
  for (const { before, after, unit } of options) {
    if (!tail.startsWith(after) || splitsWord(text, end + after.length)) continue;
    const head = justBefore(text, hedged(text, start));
    if (!head.trimEnd().toLowerCase().endsWith(before)) continue;
    const lead = before ? before.length + head.length - head.trimEnd().length : 0;
    const when = { amount: Number.parseInt(number[0], 10), unit };
    const part = { when, start: hedged(text, start) - lead };
    return { ...(before ? part : withLargerUnits(part, text, after, counted)), end: end + after.length };
  }
  return undefined;
}

type Age = { when: Ago; start: number };

/** Only the last part of "1 hr 20 min ago" has the `ending` that makes it a phrase. */
function withLargerUnits(last: Age, text: string, ending: string, counted: Phrases["counted"]): Age {
  let age = last;
  for (let smaller = last.when.unit; ; ) {
    const [whole = "", amount, word = ""] = LARGER.exec(justBefore(text, age.start).toLowerCase()) ?? [];
    const unit =
      SHORT_UNITS.find(([pattern]) => pattern.test(word))?.[1] ??
      counted
        .get(word.charAt(0))
        ?.find(({ before, after }) => !before && after.startsWith(word) && ending.endsWith(after.slice(word.length)))
        ?.unit;
    if (!unit || UNITS.indexOf(unit) <= UNITS.indexOf(smaller)) return age;
    age = { when: sum({ amount: Number(amount), unit }, age.when), start: hedged(text, age.start - whole.length) };
    smaller = unit;
  }
}

/** Beside months and years, days no longer matter. */
function sum(large: Ago, { amount, unit }: Ago): Ago {
  if (unit === "month") return { amount: large.amount * 12 + amount, unit };
  if (large.unit === "month" || large.unit === "year" || unit === "year") return large;
  return { amount: (large.amount * LENGTHS[large.unit]) / LENGTHS[unit] + amount, unit };
}

const justBefore = (text: string, at: number) => text.slice(Math.max(0, at - 24), at);
const hedged = (text: string, start: number) => start - (HEDGE.exec(justBefore(text, start))?.[0].length ?? 0);
const splitsWord = (text: string, at: number) => LETTER.test(text.charAt(at - 1)) && LETTER.test(text.charAt(at));

/** "2h" or "3 days", when it is the whole text. It might as well be a duration. */
export function shortAge(text: string): Ago | undefined {
  const [, amount, name = ""] = /^[·•| ]{0,2}(\d{1,3}) ?([a-z]+)[·•| ]{0,2}$/.exec(text) ?? [];
  const unit = amount && SHORT_UNITS.find(([pattern]) => pattern.test(name))?.[1];
  return unit ? { amount: Number(amount), unit } : undefined;
}

/** The text without "3 hours ago" and its kin, so that it stays the same as it ages. */
export function withoutRelativeTimes(text: string, language?: string): string {
  let kept = "";
  let from = 0;
  for (const { start, end } of findRelative(plain(text.replaceAll("\n", " ")), likelyPhrases(language))) {
    kept += text.slice(from, start);
    from = end;
  }
  kept += text.slice(from);
  return /[·•|]/.test(kept) ? kept.replace(SHORT_BETWEEN_DOTS, "") : kept;
}
