import { DAY, HOUR, MINUTE } from "../base/time.ts";
import { dayIn, ORDERS, type Order } from "./order.ts";
import { type Ago, type Clock, type DateReading, type Day, exists, hasYear, isRelative } from "./reading.ts";
import { type Zone, zoneNamed } from "./zone.ts";

export interface Present {
  now: number;
  zone: Zone;
  /** Whether the page lists what is to come, so that a date without a year is the next such day and not the last. */
  looksAhead?: boolean;
}

/** "2 months ago" is not exact to the day, so a month may have any usual length. */
const LENGTHS = { second: 1000, minute: MINUTE, hour: HOUR, day: DAY, week: 7 * DAY, month: 30 * DAY, year: 365 * DAY };

/** How far ahead a date without a year may lie before it is taken for last year's. */
const LOOKAHEAD = 7 * DAY;

/** How long ago the first of a list of coming events may have begun. */
const RUNNING = 30 * DAY;
/** The longest gap between two of them. */
const SEASON = 90 * DAY;

/** Whether the dates without a year climb from about today, as those of a calendar of events do. */
export function isCalendar(readings: readonly DateReading[], order: Order, present: Present): boolean {
  const yearless = readings.filter((reading) => !hasYear(reading) && !isRelative(reading));
  if (yearless.length < 3) return false;
  const ahead = { ...present, looksAhead: true };
  const days = yearless.map((reading) => resolve({ ...reading, clock: undefined }, order, ahead) ?? 0);
  const follows = (day: number, index: number) => {
    const previous = days[index - 1] ?? Math.min(day, present.now);
    return day >= previous && day - previous < SEASON;
  };
  return new Set(days).size >= 3 && days.every(follows);
}

/** The instant that a reading means. If it has no year and none is given, it gets the likeliest. */
export function resolve({ when, clock }: DateReading, order: Order, present: Present, year?: number) {
  if ("epoch" in when) return when.epoch;
  if ("unit" in when) return ago(when, clock, present);
  const today = present.zone.wallTime(present.now);
  if ("lastWeekday" in when) {
    const amount = (new Date(today).getUTCDay() - when.lastWeekday + 7) % 7 || 7;
    return ago({ amount, unit: "day" }, clock, present);
  }
  // A date that the page's order cannot explain, such as one that a person typed, may still have one meaning.
  const day = "numbers" in when ? (dayIn(order, when) ?? ORDERS.map((each) => dayIn(each, when)).find(Boolean)) : when;
  if (!day) return undefined;
  const midnight = Date.UTC(day.year ?? year ?? likelyYear(day, today, present.looksAhead), day.month - 1, day.day);
  return at(midnight, clock, present.zone);
}

function at(midnight: number, clock: Clock | undefined, zone: Zone): number {
  const wallTime = midnight + (clock?.milliseconds ?? 0);
  if (clock?.offset !== undefined) return wallTime - clock.offset * MINUTE;
  return (clock?.region ? zoneNamed(clock.region.zone) : zone).instants(wallTime)[0];
}

function ago({ amount, unit }: Ago, clock: Clock | undefined, { now, zone }: Present): number {
  if (unit !== "day" || !clock) return now - amount * LENGTHS[unit];
  return at((Math.floor(zone.wallTime(now) / DAY) - amount) * DAY, clock, zone);
}

/** The nearby year in which the day falls on its weekday, or else the latest in which it has come. */
function likelyYear({ month, day, weekday }: Day, today: number, looksAhead = false): number {
  const current = new Date(today).getUTCFullYear();
  const years = [1, 0, -1, -2, -3, -4].map((step) => current + step).filter((year) => exists({ year, month, day }));
  const time = (year: number) => Date.UTC(year, month - 1, day);
  const byWeekday = years.find(
    (year) => new Date(time(year)).getUTCDay() === weekday && time(year) < today + 300 * DAY && year > current - 3,
  );
  if (looksAhead) return byWeekday ?? years.findLast((year) => time(year) >= today - RUNNING) ?? current;
  return byWeekday ?? years.find((year) => time(year) <= today + LOOKAHEAD) ?? current;
}
