/** Differences that are shown to be no news: by a second reading, or by a count that keeps rising. */

import { groupBy } from "../base/groups.ts";
import { replaceSpans } from "../html/text.ts";
import { viewsAndLikesIn } from "../layout/counters.ts";
import { numbersIn } from "../model/numbers.ts";
import { areAlike, type Difference, editsOf, wordSetOf } from "./compare.ts";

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
