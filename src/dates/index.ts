import { foldSpaces } from "../html/text.ts";
import { findDate } from "./find.ts";
import { orderInFormat, readFormatted } from "./format.ts";
import { decideOrder } from "./order.ts";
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

export interface WrittenDate {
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
