import { memo } from "../base/memo.ts";
import { escapeRegex } from "../model/regex.ts";
import { knownLanguage, likelyLanguages, plain, possibleLanguages } from "./languages.ts";
import type { Ago, Unit } from "./reading.ts";

/** The words around the number in "vor 3 Stunden", in lower case. */
export interface Counted {
  before: string;
  after: string;
  unit: Unit;
}

/** How some languages speak of the past. */
export interface Phrases {
  /** By the first letter of `after`, longest first. */
  counted: ReadonlyMap<string, Counted[]>;
  /** "yesterday", "an hour ago" */
  fixed: ReadonlyMap<string, Ago>;
  anyFixed: RegExp;
}

/** Smallest first. */
export const UNITS: Unit[] = ["second", "minute", "hour", "day", "week", "month", "year"];
/** One of each plural form. */
const AMOUNTS = [1, 2, 3, 5, 11, 21];

/** What pages say and `Intl` does not: words for "one", for "just now", and other wordings of its phrases. */
const COLLOQUIAL: Partial<Record<string, { one?: string[]; now?: string[]; also?: [RegExp, string][] }>> = {
  en: {
    one: ["a", "an", "one"],
    now: ["just now", "moments ago", "a moment ago", "a few seconds ago", "a few moments ago", "a few minutes ago"],
    also: [[/\b(sec|min|hr|wk|mo|yr)\./, "$1s"]],
  },
  de: { one: ["einer", "einem"], now: ["gerade eben", "soeben", "vor wenigen sekunden"] },
  fr: { one: ["un", "une"], now: ["à l'instant", "il y a quelques secondes"] },
  es: { one: ["un", "una"], now: ["ahora mismo", "hace un momento"], also: [[/^hace (.+)/, "$1 atrás"]] },
  pt: { one: ["um", "uma"], now: ["agora mesmo"], also: [[/^há (.+)/, "$1 atrás"]] },
  it: { one: ["un", "una"], now: ["poco fa", "un'ora fa"] },
  nl: { one: ["een"], now: ["zojuist"] },
  ru: { one: [""], now: ["только что"] },
  uk: { one: [""], now: ["щойно"] },
  pl: { one: [""], now: ["przed chwilą"] },
  ar: { also: [[/^قبل/, "منذ"]] },
  zh: { now: ["刚刚", "剛剛"], also: [[/秒钟/, "秒"]] },
  ja: { now: ["たった今"], also: [[/か月/, "ヶ月"]] },
  ko: { now: ["방금"], also: [[/ 전/, "전"]] },
};

/** Each phrase of a language, with "#" for its number, if it has one. */
const wordingsOf = memo((language: string): Map<string, Ago> => {
  const { one = [], now = [], also = [] } = COLLOQUIAL[language.split("-")[0] ?? ""] ?? {};
  const wordings = new Map<string, Ago>();
  const add = (phrase: string, amount: number, unit: Unit) => {
    const wording = plain(phrase).toLowerCase().replace(/\d+/, "#").replaceAll("’", "'").trim();
    for (const each of [wording, wording.replaceAll(".", ""), ...also.map(([from, to]) => wording.replace(from, to))])
      if (!wordings.has(each) && !/^[-−]/.test(each)) wordings.set(each, { amount, unit });
  };
  for (const style of ["long", "short", "narrow"] as const) {
    const format = new Intl.RelativeTimeFormat(language, { style });
    for (const unit of UNITS) for (const amount of AMOUNTS) add(format.format(-amount, unit), amount, unit);
    if (style !== "long") continue;
    for (const unit of UNITS) for (const word of one) add(format.format(-1, unit).replace("1", word), 1, unit);
  }
  const named = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
  for (const days of [0, 1, 2]) add(named.format(-days, "day"), days, "day");
  for (const unit of ["week", "month", "year"] as const) add(named.format(-1, unit), 1, unit);
  for (const phrase of now) add(phrase, 0, "second");
  return wordings;
});

function gather(counting: string[], naming: string[]): Phrases {
  const counted = new Map<string, Counted[]>();
  for (const [wording, { unit }] of counting.flatMap((language) => [...wordingsOf(language)])) {
    const [before = "", after] = wording.split("#").map((side) => side.trim());
    if (after) counted.set(after.charAt(0), [...(counted.get(after.charAt(0)) ?? []), { before, after, unit }]);
  }
  for (const list of counted.values()) list.sort((a, b) => b.after.length - a.after.length);
  const all = naming.toReversed().flatMap((language) => [...wordingsOf(language)]);
  const fixed = new Map(all.filter(([wording]) => !wording.includes("#")));
  const alternatives = [...fixed.keys()]
    .sort((a, b) => b.length - a.length)
    .map((wording) => escapeRegex(wording).replaceAll("'", "['’]"));
  return { counted, fixed, anyFixed: new RegExp(alternatives.join("|"), "gi") };
}

/** A counted phrase is unmistakable, so where the language is unknown, those of any will do. A lone word is not. */
export const likelyPhrases = memo((tag: string | undefined) =>
  gather(knownLanguage(tag) ? likelyLanguages(tag) : possibleLanguages(), likelyLanguages(tag)),
);

let possible: Phrases | undefined;

export function possiblePhrases(): Phrases {
  possible ??= gather(possibleLanguages(), possibleLanguages());
  return possible;
}
