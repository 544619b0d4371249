/** Lengths of time, in milliseconds. */
export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const QUARTER_HOUR = HOUR / 4;
export const DAY = 24 * HOUR;

/** The first of the dates that does not lie ahead. */
export function firstPast(dates: (string | undefined)[], now: number): number | undefined {
  return dates.map((date) => Date.parse(date ?? "")).find((time) => time <= now);
}

/** For messages: "2025-03-14 09:30 UTC", rounded up to the minute. */
export function inUtc(time: number): string {
  return `${new Date(Math.ceil(time / MINUTE) * MINUTE).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}
