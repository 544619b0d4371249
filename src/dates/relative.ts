/** "3 hours ago" and "yesterday", in the wordings that `Intl` knows. */

import { groupBy } from "../base/groups.ts";
import { memo } from "../base/memo.ts";
import { replaceSpans } from "../html/text.ts";
import { escapeRegex } from "../model/regex.ts";
import { knownLanguage, likelyLanguages, plain, WIDESPREAD } from "./languages.ts";
import { type Ago, type DateReading, UNITS, type Unit } from "./reading.ts";

/** One of each plural form. */
const AMOUNTS = [1, 2, 3, 5, 11, 21];

/** What pages say and `Intl` does not: words for "one", for "just now", and other wordings of its phrases. */
const COLLOQUIAL: Partial<Record<string, { one?: string[]; now?: string[]; also?: [RegExp, string] }>> = {
  en: {
    one: ["a", "an", "one"],
    now: ["just now", "moments ago", "a moment ago", "a few seconds ago", "a few moments ago", "a few minutes ago"],
    also: [/\b(sec|min|hr|wk|mo|yr)\./, "$1s"],
  },
  de: { one: ["einer", "einem"], now: ["gerade eben", "soeben", "vor wenigen sekunden"] },
  fr: { one: ["un", "une"], now: ["à l'instant", "il y a quelques secondes"] },
  es: { one: ["un", "una"], now: ["ahora mismo", "hace un momento"], also: [/^hace (.+)/, "$1 atrás"] },
  pt: { one: ["um", "uma"], now: ["agora mesmo"], also: [/^há (.+)/, "$1 atrás"] },
  it: { one: ["un", "una"], now: ["poco fa", "un'ora fa"] },
  nl: { one: ["een"], now: ["zojuist"] },
  ru: { one: [""], now: ["только что"] },
  uk: { one: [""], now: ["щойно"] },
  pl: { one: [""], now: ["przed chwilą"] },
  ar: { also: [/^قبل/, "منذ"] },
  zh: { now: ["刚刚", "剛剛"], also: [/秒钟/, "秒"] },
  ja: { now: ["たった今"], also: [/か月/, "ヶ月"] },
  ko: { now: ["방금"], also: [/ 전/, "전"] },
};

/** A phrase in lower case, with "#" for its number, as in "vor#stunden". */
const wordingOf = (phrase: string) =>
  phrase
    .toLowerCase()
    .replace(/ ?\d+ ?/, "#")
    .replaceAll("’", "'")
    .trim();

const wordingsOf = memo((language: string): [string, Ago][] => {
  const { one = [], now = [], also } = COLLOQUIAL[language.split("-")[0] ?? ""] ?? {};
  const wordings: [string, Ago][] = [];
  const add = (phrase: string, amount: number, unit: Unit) => {
    for (const each of new Set([phrase, phrase.replaceAll(".", ""), also ? phrase.replace(...also) : phrase]))
      wordings.push([wordingOf(plain(each)), { amount, unit }]);
  };
  for (const style of ["long", "short", "narrow"] as const) {
    const format = new Intl.RelativeTimeFormat(language, { style });
    for (const unit of UNITS) {
      for (const amount of AMOUNTS) add(format.format(-amount, unit), amount, unit);
      if (style === "long") for (const word of one) add(format.format(-1, unit).replace("1", word), 1, unit);
    }
  }
  const named = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
  for (const days of [0, 1, 2]) add(named.format(-days, "day"), days, "day");
  for (const unit of ["week", "month", "year"] as const) add(named.format(-1, unit), 1, unit);
  for (const phrase of now) add(phrase, 0, "second");
  // Some narrow styles only put a minus before the number.
  return wordings.filter(([wording]) => !/^[-−]/.test(wording));
});

/** The phrases that have a number in some languages, and those that have none in others. */
function gather(counting: string[], naming: string[]) {
  const counted = [...new Map(counting.flatMap(wordingsOf).reverse())].flatMap(([wording, { unit }]) => {
    const [before = "", after] = wording.split("#");
    return after ? { before, after, unit } : [];
  });
  const named = new Map(
    naming
      .flatMap(wordingsOf)
      .reverse()
      .filter(([wording]) => !wording.includes("#")),
  );
  const alternatives = [...named.keys()].sort((a, b) => b.length - a.length).map(escapeRegex);
  return {
    named,
    anyNamed: new RegExp(alternatives.join("|").replaceAll("'", "['’]"), "gi"),
    /** "h", "hr" and "hours" each begin the words after a number. */
    unitNamed: memo((word: string) => counted.findLast(({ after }) => after.startsWith(word))?.unit),
    /** By the letter after the number, longest first. */
    counted: groupBy(
      counted.toSorted((a, b) => b.after.length - a.after.length || b.before.length - a.before.length),
      ({ after }) => after[0],
    ),
  };
}
type Phrases = ReturnType<typeof gather>;

/** A phrase with a number is unmistakable, so where the language is unknown, those of any will do. A lone word is not. */
const likelyPhrases = memo((tag: string | undefined) =>
  gather(knownLanguage(tag) ? likelyLanguages(tag) : WIDESPREAD, likelyLanguages(tag)),
);
const allPhrases = memo<void, Phrases>(() => gather(WIDESPREAD, WIDESPREAD));

const NUMBER = /(?<![\d.,])\d{1,3}(?!\d)\+? ?/g;
const HEDGE = /(?:about|over|almost|less than|more than|etwa|environ|cerca de|circa|около) $/;
/** The first half of "2 days, 3 hours ago". */
const LARGER_PART = /(?<![\d.,:])(\d{1,3}) ?([^\s\d,.]+)\.?(?:,? [^\s\d]{1,3} |,? )?$/;
/** A letter of a script that puts spaces between its words. */
const LETTER = /[a-zÀ-ÖØ-öø-ۿ]/i;

const justBefore = (text: string, at: number) => text.slice(Math.max(0, at - 24), at).toLowerCase();
const hedged = (text: string, start: number) => start - (HEDGE.exec(justBefore(text, start))?.[0].length ?? 0);
const splitsWord = (text: string, at: number) => LETTER.test(text.charAt(at - 1)) && LETTER.test(text.charAt(at));

/** Every such phrase in a text that is `plain`, in order. */
export function findRelative(text: string, language: string | undefined, inAnyLanguage = false): DateReading[] {
  const phrases = inAnyLanguage ? allPhrases() : likelyPhrases(language);
  const found: DateReading[] = [];
  const add = (reading: DateReading | undefined) => {
    if (reading && !splitsWord(text, reading.start) && !splitsWord(text, reading.end)) found.push(reading);
  };
  for (let match = NUMBER.exec(text); match; match = NUMBER.exec(text)) add(countedAt(match, phrases));
  for (let match = phrases.anyNamed.exec(text); match; match = phrases.anyNamed.exec(text)) {
    const when = phrases.named.get(wordingOf(match[0]));
    add(when && { when, start: hedged(text, match.index), end: phrases.anyNamed.lastIndex });
  }
  // "час назад" is a phrase of its own, and the end of "21 час назад".
  return found.sort((a, b) => a.start - b.start).filter(({ start }, index) => start >= (found[index - 1]?.end ?? 0));
}

function countedAt({ 0: number, index, input: text }: RegExpExecArray, phrases: Phrases): DateReading | undefined {
  const next = index + number.length;
  const tail = text.slice(next, next + 30).toLowerCase();
  for (const { before, after, unit } of phrases.counted.get(tail[0] ?? "") ?? []) {
    const end = next + after.length;
    if (!tail.startsWith(after) || splitsWord(text, end)) continue;
    const [when, start] = [{ amount: Number.parseInt(number, 10), unit }, hedged(text, index)];
    if (!before) return { end, ...withLargerUnits(when, start, text, phrases) };
    const head = justBefore(text, start);
    if (head.trimEnd().endsWith(before)) return { when, start: start - head.length + head.lastIndexOf(before), end };
  }
  return undefined;
}

/** An age of several units, as in "1 hr 20 min ago", is read by its largest. */
function withLargerUnits(when: Ago, start: number, text: string, phrases: Phrases): { when: Ago; start: number } {
  const [part = "", amount, word] = LARGER_PART.exec(justBefore(text, start)) ?? [];
  const unit = word && phrases.unitNamed(word);
  if (!unit || UNITS.indexOf(unit) <= UNITS.indexOf(when.unit)) return { when, start };
  return withLargerUnits({ amount: Number(amount), unit }, hedged(text, start - part.length), text, phrases);
}

/** "2h" or "3 days", when it is the whole text. It might as well be a duration. */
export function shortAge(text: string): Ago | undefined {
  const [, amount, word] = /^[·•| ]{0,2}(\d{1,3}) ?([a-z]+)[·•| ]{0,2}$/.exec(text) ?? [];
  const unit = word && likelyPhrases("en").unitNamed(word);
  return unit ? { amount: Number(amount), unit } : undefined;
}

const SHORT_BETWEEN_DOTS = /(?<=[·•|]\s)\d\d?(?:[smhdwy]|mo)\b|\b\d\d?(?:[smhdwy]|mo)(?=\s[·•|])/g;

/** The text without "3 hours ago" and its kin, so that it stays the same as it ages. */
export function withoutRelativeTimes(text: string, language?: string): string {
  const kept = replaceSpans(text, findRelative(plain(text.replaceAll("\n", " ")), language), "");
  return /[·•|]/.test(kept) ? kept.replace(SHORT_BETWEEN_DOTS, "") : kept;
}
