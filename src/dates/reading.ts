import type { Span } from "../model/index.ts";

/** A day as it is written. Months count from 1, weekdays from 0 for Sunday. */
export interface Day {
  year?: number;
  month: number;
  day: number;
  weekday?: number;
}

/** "03/04/24", which the rest of the page must put in order. The third number is missing from "03/04". */
export interface Numbers {
  numbers: readonly [number, number, number | undefined];
  separator: string;
}

/** Smallest first. */
export const UNITS = ["second", "minute", "hour", "day", "week", "month", "year"] as const;
export type Unit = (typeof UNITS)[number];

export interface Ago {
  amount: number;
  unit: Unit;
}

export interface Clock {
  /** Since midnight. */
  milliseconds: number;
  /** Minutes east of UTC, if the text names a zone. */
  offset?: number;
  /** The zone, if the text names one whose offset depends on the season. */
  region?: { abbreviation: string; zone: string };
}

export type When = Day | Numbers | Ago | { lastWeekday: number } | { epoch: number };

/** What a text says about a date, before the zone, the present and the page's order of day and month are applied. */
export interface DateReading extends Span {
  when: When;
  clock?: Clock;
  /** "2h", "12/05" and "17:00" are dates only where something else says that a date is there. */
  vague?: boolean;
}

/** Without a year, 29 February exists. */
export function exists({ year = 2000, month, day }: Day): boolean {
  if (!(year >= 1800 && year < 2200 && month >= 1 && month <= 12 && day >= 1)) return false;
  return day <= 28 || Date.UTC(year, month - 1, day) < Date.UTC(year, month, 1);
}

export function fullYear(year: number): number {
  if (year < 100) return year + (year < 70 ? 2000 : 1900);
  const isBuddhist = year >= 2500 && year < 2650;
  return isBuddhist ? year - 543 : year;
}

export function hasYear({ when }: DateReading): boolean {
  if ("numbers" in when) return when.numbers[2] !== undefined;
  return "epoch" in when || ("month" in when && when.year !== undefined);
}

export function isRelative({ when }: DateReading): boolean {
  return "unit" in when || "lastWeekday" in when;
}
