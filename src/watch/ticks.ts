/** What changes in a page's text as time passes: the present time, and "3 hours ago". */
import { DAY, MINUTE } from "../base/time.ts";
import { findClock } from "../dates/clock.ts";
import { findDate } from "../dates/find.ts";
import { type DateContext, readDates } from "../dates/index.ts";
import { plain } from "../dates/languages.ts";
import { isRelative } from "../dates/reading.ts";
import { findRelative } from "../dates/relative.ts";
import { replaceSpans } from "../html/text.ts";
import type { Span } from "../model/index.ts";
import type { Difference } from "./compare.ts";

/** A longer line is prose, whose dates are meant. */
const LONGEST_STATUS = 160;
/** A page may have come from a cache. */
const LATEST_CLOCK = 10 * MINUTE;

/** The line with a mark in place of each age and of the present time, as of the moment at which it was read. */
export function steadyLine(line: string, context: DateContext): string {
  const text = replaceSpans(line, findRelative(plain(line), context.language), "#");
  return /\d/.test(text) && text.length <= LONGEST_STATUS ? replaceSpans(text, presentIn(text, context), "#") : text;
}

function presentIn(text: string, context: DateContext): Span[] {
  const date = findDate(text, context);
  // "20 minutes" is no time of day.
  const found = date && !isRelative(date) ? date : findClock(text, context.language);
  if (!found) return [];
  const { start, end, clock } = found;
  // The first of two times is where a range begins.
  if (clock && findClock(text.slice(end))) return [];
  const isPresent = (timezone: string) => {
    const age = ageOf(text.slice(start, end), { ...context, timezone });
    return age > -MINUTE && age < (clock ? LATEST_CLOCK : DAY);
  };
  const weekday = /\p{L}+day,? $/iu.exec(text.slice(Math.max(0, start - 12), start))?.[0] ?? "";
  return [context.timezone, "UTC"].some(isPresent) ? [{ start: start - weekday.length, end }] : [];
}

const ageOf = (text: string, context: DateContext) =>
  context.now - Date.parse(readDates([{ text }], context)[0]?.iso ?? "");

/** Whether all that differs is a date that has passed, as in "Last updated". */
export function isRedating({ before, after }: Difference, context: DateContext): boolean {
  const [old, now] = [before, after].map((text) =>
    text.length <= LONGEST_STATUS ? findDate(text, context) : undefined,
  );
  return (
    !!old && !!now && replaceSpans(before, [old], "#") === replaceSpans(after, [now], "#") && ageOf(after, context) >= 0
  );
}
