import { tally } from "../base/groups.ts";
import { UNSPACED } from "../html/words.ts";
import { comparesNumber } from "../model/conditions.ts";
import { WATCH_AFTER, WATCH_BEFORE } from "../model/fields.ts";
import type { Condition, Drop, Fields, Place, Rules } from "../model/index.ts";
import { numbersIn } from "../model/numbers.ts";
import { formatPlace } from "../model/place.ts";
import { compileRegex, escapeRegex } from "../model/regex.ts";

/** Why the rules drop an item, if they do. Its description is given as text. */
export function whyDropped(
  { includes, excludes }: Rules,
  texts: Fields,
  baseline: Fields | undefined,
  language: string | undefined,
  onRule?: (place: Place) => void,
): Drop | undefined {
  const holds = (condition: Condition, change = changeIn(texts, condition.field)) => {
    onRule?.(condition.place);
    const { field, phrase = "", regex } = condition;
    const values = (change ? [change.after] : field ? [texts[field]] : [texts.title, texts.description]).flatMap(
      (value) => value ?? [],
    );
    if (comparesNumber(condition)) {
      const earlier = `${baseline?.[field ?? ""] ?? ""}`;
      return values.some(
        (value) => isWithin(value, condition, language) && hasMoved(value, earlier, condition, language),
      );
    }
    const pattern = regex ? compileRegex(regex, "ims") : patternOf(comparable(phrase), excludes.includes(condition));
    const find = (text: string) => (regex ? text : comparable(text)).match(pattern) ?? [];
    return change ? gained(change, find) !== undefined : values.some((value) => find(value).length > 0);
  };
  const watched = changeIn(texts);
  const ofPassages = watched ? excludes.filter(({ field }) => !field) : [];
  const exclude =
    excludes.find((each) => !ofPassages.includes(each) && holds(each)) ??
    (watched && excludingAll(watched, (passage) => ofPassages.find((each) => holds(each, passage))));
  if (exclude) return { reason: `<exclude> ${wordingOf(exclude)}`, places: [exclude.place] };
  const unmet = includes.find((group) => !group.some((each) => holds(each)));
  if (!unmet) return undefined;
  return {
    reason: `no <include> admits it: ${unmet.map(wordingOf).join(", ")}`,
    places: unmet.map(({ place }) => place),
  };
}

/** A letter or digit of a script that puts a space before each word, as Korean too does. */
const SPACED = String.raw`[[\p{L}\p{N}]--[${UNSPACED}--\p{sc=Hangul}]]`;
const BEGINS_SPACED = new RegExp(`^${SPACED}`, "v");

/** An exclude removes items, so "ads" must not match "roads". An include matches anywhere. */
function patternOf(phrase: string, isExclude: boolean): RegExp {
  const wordStart = isExclude && BEGINS_SPACED.test(phrase) ? String.raw`(?<!${SPACED}\p{M}*)` : "";
  return new RegExp(wordStart + escapeRegex(phrase), "gv");
}

export interface Change {
  before: string;
  after: string;
}

/** In a watch's item, rules see what the page has gained or, in the field `removed`, what it has lost. */
export function changeIn(fields: Fields, field = "added"): Change | undefined {
  if (!(WATCH_BEFORE in fields || WATCH_AFTER in fields)) return undefined;
  const [before, after] = [`${fields[WATCH_BEFORE] ?? ""}`, `${fields[WATCH_AFTER] ?? ""}`];
  return field === "added" ? { before, after } : field === "removed" ? { before: after, after: before } : undefined;
}

/** One unwanted passage, come or gone, does not hide the rest of a change. Both texts have a line for each passage. */
function excludingAll(change: Change, excluding: (passage: Change) => Condition | undefined): Condition | undefined {
  const [old, now] = [change.before.split("\n"), change.after.split("\n")];
  const found = (old.length > now.length ? old : now).map((_, at) => {
    const [before = "", after] = [old[at], now[at]];
    return excluding(after ? { before, after } : { before: "", after: before });
  });
  return found.every(Boolean) ? found[0] : undefined;
}

/** The first match that occurs more often than before. So a phrase counts even if only one of its words is new. */
export function gained({ before, after }: Change, find: (text: string) => string[]): string | undefined {
  const [had, has] = [tally(find(before)), tally(find(after))];
  return [...has].find(([words, count]) => count > (had.get(words) ?? 0))?.[0];
}

/** A range is within the limits if a part of it is. */
function isWithin(value: string, { below, above }: Condition, language: string | undefined): boolean {
  const numbers = numbersIn(value, language);
  const [most = Infinity, least = -Infinity] = [below, above].map((limit) => numbersIn(limit ?? "", language)[0]);
  return numbers.some((number) => number < most) && numbers.some((number) => number > least);
}

/** A range counts by its lower end. */
function hasMoved(value: string, earlier: string, { falls, rises }: Condition, language: string | undefined): boolean {
  const [now = Number.NaN, then = Number.NaN] = [value, earlier].map((text) => numbersIn(text, language)[0]);
  const isAtLeast = (move: number, least: string | undefined) => {
    const [amount = Infinity] = numbersIn(least ?? "", language);
    // 0.3 - 0.1 falls just short of 0.2.
    return move > 0 && move + 1e-9 >= (least?.includes("%") ? (Math.abs(then) * amount) / 100 : amount);
  };
  return !(falls ?? rises) || isAtLeast(then - now, falls) || isAtLeast(now - then, rises);
}

/** People type straight quotes, and pages print curly ones. */
function comparable(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\u00ad\u200b]/g, "");
}

function wordingOf({ phrase, regex, field, below, above, falls, rises, place }: Condition): string {
  const moves = [falls && `falls by ${falls}`, rises && `rises by ${rises}`].filter(Boolean).join(" or ");
  const limits = [above && `above ${above}`, below && `below ${below}`, moves].filter(Boolean).join(" and ");
  return `${limits ? `${field} ${limits}` : regex ? `/${regex.source}/` : `"${phrase}"`} at ${formatPlace(place)}`;
}
