import { memo } from "../base/memo.ts";
import { knownLanguage } from "./languages.ts";
import { type Day, exists, fullYear, type Numbers } from "./reading.ts";

export const ORDERS = ["dmy", "mdy", "ymd"] as const;
export type Order = (typeof ORDERS)[number];

/** The day that the numbers name in that order, if there is such a day. */
export function dayIn(order: Order, { numbers: [a, b, c] }: Numbers): Day | undefined {
  const year = c === undefined ? undefined : fullYear(c);
  let day: Day = order === "dmy" ? { year, month: b, day: a } : { year, month: a, day: b };
  if (order === "ymd" && c !== undefined && c < 100) day = { year: fullYear(a), month: b, day: c };
  return exists(day) ? day : undefined;
}

/** The order in which a language writes dates. */
export const orderOf = memo((tag: string | undefined): Order | undefined => {
  const language = knownLanguage(tag);
  if (!language) return undefined;
  const parts = new Intl.DateTimeFormat(language).formatToParts(0);
  const initials = parts.map(({ type }) => (/^(?:day|month|year)$/.test(type) ? type[0] : "")).join("");
  return ORDERS.find((order) => order === initials);
});

/** One order for a page: the one that makes the most of its dates exist, and among equals the customary one. */
export function decideOrder(dates: readonly Numbers[], language: string | undefined): Order {
  const [first] = dates;
  if (!first) return "dmy";
  const possible = (order: Order) => dates.filter((date) => dayIn(order, date)).length;
  return ORDERS.reduce((best, order) => (possible(order) > possible(best) ? order : best), customFor(first, language));
}

function customFor({ numbers, separator }: Numbers, language: string | undefined): Order {
  const order = orderOf(language);
  const year = numbers[2];
  if (year === undefined) return order ?? (separator === "." ? "dmy" : "mdy");
  // Those who put the year first, or the month, have their own separators. "05.03.2024" is not theirs.
  if (year >= 100 && (order === "ymd" || separator === ".")) return "dmy";
  return order ?? (separator === "/" ? "mdy" : "dmy");
}
