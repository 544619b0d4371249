import { memo } from "../base/memo.ts";
import { likelyLanguages, WIDESPREAD } from "./languages.ts";

type Names = ReadonlyMap<string, number>;

/** Regional names, which `Intl` does not give for the language as a whole. */
const VARIANTS = new Map(Object.entries({ janner: "januar", feber: "februar", mrz: "marz", setiembre: "septiembre" }));

const fold = memo((word: string) => {
  const folded = word
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f.]/g, "");
  return VARIANTS.get(folded) ?? folded;
});

/** The longest word in each of the dates, written in each way: a month may be declined when it stands beside a day. */
function namesIn(language: string, ways: Intl.DateTimeFormatOptions[], dates: number[], first: number): Names {
  const names = new Map<string, number>();
  for (const way of ways) {
    const format = new Intl.DateTimeFormat(language, { ...way, calendar: "gregory", timeZone: "UTC" });
    const phrases = dates.map((date) => format.format(date).match(/\p{L}[\p{L}\p{M}.]*/gu) ?? ([] as string[]));
    phrases.forEach((words, index) => {
      const own = words.filter((word) => phrases.every((other) => other === words || !other.includes(word)));
      const longest = own.sort((a, b) => b.length - a.length)[0];
      if (longest && longest.length > 1) names.set(fold(longest), first + index);
    });
  }
  return names;
}

/** Pages shorten names as they please: "Sept", "Febr". A stem that two names share ("jui") means neither. */
function withStems(names: Names): Names {
  const stems = new Map<string, number>();
  for (const [name, value] of names)
    for (const stem of [name.slice(0, 3), name.slice(0, 4)])
      stems.set(stem, (stems.get(stem) ?? value) === value ? value : -1);
  return new Map([...[...stems].filter(([, value]) => value >= 0), ...names]);
}

const MONTHS = Array.from({ length: 12 }, (_, month) => Date.UTC(2023, month, 15));
const SUNDAY_ONWARDS = Array.from({ length: 7 }, (_, day) => Date.UTC(2023, 0, 1 + day));

const monthsOf = memo((language: string) =>
  withStems(namesIn(language, [{ month: "long" }, { month: "long", day: "numeric" }, { month: "short" }], MONTHS, 1)),
);
const weekdaysOf = memo((language: string) => withStems(namesIn(language, [{ weekday: "long" }], SUNDAY_ONWARDS, 0)));

function meaningIn(languages: string[], namesOf: (language: string) => Names, word: string): number | undefined {
  const name = fold(word);
  const language = languages.find((each) => namesOf(each).has(name));
  return language === undefined ? undefined : namesOf(language).get(name);
}

export function monthNamed(word: string, language: string | undefined, inAnyLanguage: boolean): number | undefined {
  const likely = meaningIn(likelyLanguages(language), monthsOf, word);
  return likely ?? (inAnyLanguage ? meaningIn(WIDESPREAD, monthsOf, word) : undefined);
}

export function weekdayNamed(word: string, language: string | undefined): number | undefined {
  return meaningIn(likelyLanguages(language), weekdaysOf, word);
}
