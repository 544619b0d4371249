/** Differences that are no news: ages and the present time, what differs again seconds later, and counts that keep rising. */

import { groupBy } from "../base/groups.ts";
import { DAY, MINUTE } from "../base/time.ts";
import { findClock } from "../dates/clock.ts";
import { findDate } from "../dates/find.ts";
import { type DateContext, readDates } from "../dates/index.ts";
import { plain } from "../dates/languages.ts";
import { isRelative } from "../dates/reading.ts";
import { findRelative } from "../dates/relative.ts";
import { replaceSpans } from "../html/text.ts";
import { viewsAndLikesIn } from "../layout/counters.ts";
import type { Span } from "../model/index.ts";
import { numbersIn } from "../model/numbers.ts";
import { areAlike, type Difference, editsOf, wordSetOf } from "./compare.ts";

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

const ANY = "\0";

/**
 * Leaves out what differs again between two readings made seconds apart. Where the second has gone back to the earlier text,
 * one of them came from a stale cache, and the change may be real.
 */
export function withoutUnsteady(differences: Difference[], unsteady: Difference[]): Difference[] {
  // What is only missing from the second reading may have failed to load.
  const replaced = runsOf(unsteady).filter((run) => run.some(({ after }) => after));
  const next = new Map(replaced.flat().map((each) => [each.before, each]));
  const isNoise = ({ before, after }: Difference) => {
    const again = after ? next.get(after) : undefined;
    if (!again || (before && again.after === before)) return false;
    if (!areAlike(wordSetOf(after), wordSetOf(again.after))) return true;
    const edits = editsOf(again).map((edit) => edit.before);
    return fits(before, replaceSpans(after, edits, ANY).split(ANY));
  };
  return runsOf(differences).flatMap((run) => {
    const kept = run.filter((each) => !isNoise(each));
    // What the noise has replaced was noise too.
    const added = run.filter((each) => !each.before && !kept.includes(each));
    return kept.length <= added.length && kept.every(({ after }) => !after) ? [] : kept;
  });
}

const runsOf = (differences: Difference[]) => [...groupBy(differences, (each) => each.run ?? each).values()];

/** Whether the text is these parts, with anything between them. */
function fits(text: string, [first = "", ...parts]: string[]): boolean {
  const last = parts.pop() ?? "";
  let at = text.startsWith(first) ? first.length : -1;
  for (const part of parts) at = at < 0 || !text.includes(part, at) ? -1 : text.indexOf(part, at) + part.length;
  return at >= 0 && text.slice(at).endsWith(last);
}

/** Leaves out the counts of views and likes that rose the time before too. `rising` names those that rose when they last changed. */
export function withoutRising(differences: Difference[], before: string[] = []) {
  const [had, rising] = [new Set(before), new Set(before)];
  const kept = differences.filter((difference) => {
    const [old, now] = [countsOf(difference, "before"), countsOf(difference, "after")];
    if (now.counts.length === 0 || old.rest !== now.rest) return true;
    const hasRisen = now.counts.every((count, at) => count >= (old.counts[at] ?? 0));
    if (hasRisen) rising.add(now.rest);
    else rising.delete(now.rest);
    return !(hasRisen && had.has(now.rest));
  });
  return { kept, rising: [...rising].slice(-MOST_RISING) };
}

const MOST_RISING = 1000;
const UNITS: Record<string, number> = { k: 1e3, 万: 1e4, m: 1e6 };

function countsOf(difference: Difference, side: "before" | "after") {
  const line = difference[side];
  // A bare figure has its label on the line above.
  const text =
    difference.label && !/\p{L}{2}/u.test(line) ? `${difference.label.replace(/[:：]$/, "")}: ${line}` : line;
  const spans = viewsAndLikesIn(text);
  const counts = spans.map(({ start, end }) => {
    const counter = text.slice(start, end).toLowerCase();
    return (numbersIn(counter)[0] ?? 0) * (UNITS[/\d ?(万|[km]\b)/.exec(counter)?.[1] ?? ""] ?? 1);
  });
  return { counts, rest: replaceSpans(text, spans, "#") };
}
