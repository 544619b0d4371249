/** Lengths of time, in milliseconds. */
export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const QUARTER_HOUR = HOUR / 4;
export const DAY = 24 * HOUR;
