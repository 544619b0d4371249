import { count } from "../base/log.ts";
import { MINUTE } from "../base/time.ts";
import { nextRun } from "../dates/cron.ts";
import { HEALTH_WORDS } from "../model/state.ts";
import { endRun, feedState } from "../store/feeds.ts";
import { publishStatus } from "./overview.ts";
import { type Outcome, type Refresh, reportIncident } from "./state.ts";

const LONGEST_PAUSE = 360 * MINUTE;
const FAILURES_TO_REPORT = 3;

/** Records the outcome and the next due time, and reports a lasting failure or a recovery in status.xml. */
export function conclude(refresh: Refresh, hasReadAll: boolean): Outcome {
  const { db, feed, before, added, remarks, reported } = refresh;
  // A refresh that was cut short stays due.
  if (refresh.reads.signal?.aborted) return { failed: false, line: `${feed.id}: stopped` };

  const now = Date.now();
  const lastNew = added > 0 ? now : before.lastNew;
  if (!hasReadAll && refresh.failures.length === 0) {
    endRun(db, { ...before, lastNew });
    if (reported.size > 0) publishStatus(refresh);
    return { failed: false, line: `${feed.id}: ${added} new from its members` };
  }
  const error = refresh.failures.map(({ message }) => message).join(" ") || null;
  const failures = error ? before.failures + 1 : 0;
  const next = nextTime(refresh, failures, now);
  const times = { lastRun: now, lastNew, nextRun: next, failingSince: error ? (before.failingSince ?? now) : null };
  endRun(db, { ...before, ...times, version: feed.version, failures, error });

  // Where a host asks for a long pause, the third failure would be days away.
  if (!error || failures >= FAILURES_TO_REPORT || next - now > LONGEST_PAUSE) {
    const streak = `${count(failures || before.failures, "time")} in a row`;
    const onset = { title: HEALTH_WORDS.onset, text: `${error}\nIt has failed ${streak}, and goes on running.` };
    const recovery = { title: HEALTH_WORDS.recovery, text: `It had failed ${streak}.` };
    reportIncident(refresh, `feed ${feed.id}`, error ? ["failing"] : [], onset, recovery);
  }
  if (reported.size > 0) publishStatus(refresh);

  const figures = `${added} new, ${count(feedState(db, feed.id)?.shown ?? 0, "item")}, ${((now - refresh.now) / 1000).toFixed(1)} s`;
  const parts = error ? [`failed: ${error}`, added > 0 && figures] : [figures];
  return { failed: error !== null, line: `${feed.id}: ${[...parts, ...remarks].filter(Boolean).join("; ")}` };
}

function nextTime({ feed, failures: causes, linksDueAt = Infinity }: Refresh, failures: number, now: number): number {
  const scheduled = nextRun(feed.schedule, feed.timezone, now);
  if (failures === 0) return Math.min(scheduled, Math.max(linksDueAt, now + 5 * MINUTE));

  const interval = nextRun(feed.schedule, feed.timezone, scheduled) - scheduled;
  const longest = Math.min(Math.max(interval, 60 * MINUTE), LONGEST_PAUSE);
  const retry = now + Math.min(Math.min(interval, 5 * MINUTE) * 2 ** (failures - 1), longest);
  // Sources that work keep to the schedule.
  if (feed.sources.some((source) => !causes.some((cause) => cause.source === source)))
    return Math.min(scheduled, retry);
  return Math.max(retry, Math.min(...causes.map(({ retryAt = 0 }) => retryAt)));
}
