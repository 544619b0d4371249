import { lazy } from "../base/lazy.ts";
import { memo } from "../base/memo.ts";
import { foldSpaces } from "../html/text.ts";
import { findDate } from "./find.ts";
import { likelyLanguages } from "./languages.ts";
import { decideOrder, ORDERS, type Order } from "./order.ts";
import { type DateReading, isRelative } from "./reading.ts";
import { isCalendar, type Present, resolve } from "./resolve.ts";
import { zoneNamed } from "./zone.ts";

export { withoutRelativeTimes } from "./relative.ts";

export interface DateContext {
  /** BCP 47, the feed's or else the page's. It may be wrong or malformed. */
  language?: string;
  timezone: string;
  now: number;
}

interface WrittenDate {
  text: string;
  /** Luxon tokens. */
  format?: string;
  /** The year that the page gives elsewhere, for a text that has none. */
  year?: number;
}

export interface ShownDate {
  /** ISO 8601, in UTC. */
  iso: string;
  /** False for "3 hours ago", "yesterday" and a bare time. */
  absolute: boolean;
}

const LONGEST_TEXT = 2000;

/** All dates of one page at once, so that the order of day and month is decided once. */
export function readDates(
  written: readonly (WrittenDate | undefined)[],
  { language, timezone, now }: DateContext,
): (ShownDate | undefined)[] {
  const readings = written.map((date) => date && read(date, language));
  const found = readings.filter((reading) => reading !== undefined);
  const numbers = found.flatMap(({ when }) => ("numbers" in when ? when : []));
  const order = decideOrder(numbers, language);
  const present: Present = { now, zone: zoneNamed(timezone) };
  present.looksAhead = isCalendar(found, order, present);
  return readings.map((reading, index) => {
    const { format, year } = written[index] ?? {};
    const instant = reading && resolve(reading, (format && orderInFormat(format)) || order, present, year);
    if (!reading || instant === undefined || !Number.isFinite(instant)) return undefined;
    return { iso: new Date(instant).toISOString(), absolute: !isRelative(reading) };
  });
}

function read({ text, format }: WrittenDate, language: string | undefined): DateReading | undefined {
  const folded = foldSpaces(text).slice(0, LONGEST_TEXT);
  return (format && readFormatted(folded, format, language)) || findDate(folded, { language, stated: true });
}

const luxon = lazy<typeof import("luxon")>("luxon");

const tokensOf = (format: string) => format.replace(/'[^']*'/g, "");

const parserFor = memo((locale: string) =>
  memo((format: string) => luxon().DateTime.buildFormatParser(format, { locale })),
);

/** The text, if the whole of it is a date in that format of Luxon's tokens. */
function readFormatted(text: string, format: string, language: string | undefined): DateReading | undefined {
  const tokens = tokensOf(format);
  const withYear = /[ykDfF]/.test(tokens);
  // Luxon takes what is missing from the machine's clock, so a bare time is left to the general reader.
  if (!withYear && !/[ML]/.test(tokens)) return undefined;
  for (const locale of likelyLanguages(language)) {
    const date = parse(text, format, locale);
    if (!date?.isValid) continue;
    const when = { year: withYear ? date.year : undefined, month: date.month, day: date.day };
    const milliseconds = ((date.hour * 60 + date.minute) * 60 + date.second) * 1000 + date.millisecond;
    const offset = /[Zz]/.test(tokens) ? date.offset : undefined;
    return { when, clock: { milliseconds, offset }, start: 0, end: text.length };
  }
  return undefined;
}

function parse(text: string, format: string, locale: string) {
  try {
    return luxon().DateTime.fromFormatParser(text, parserFor(locale)(format), { locale, zone: "utc", setZone: true });
  } catch {
    // Luxon throws where tokens conflict, as "HH" and "a" do.
    return undefined;
  }
}

/** The order of day and month in a format, which still holds when other words surround the date. */
function orderInFormat(format: string): Order | undefined {
  const letters = tokensOf(format).replaceAll("L", "M").match(/[dMy]/g);
  const initials = [...new Set(letters)].join("").toLowerCase();
  return initials.length < 2 ? undefined : ORDERS.find((order) => order.startsWith(initials));
}
