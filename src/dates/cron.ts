import { lazy } from "../base/lazy.ts";
import { memo } from "../base/memo.ts";
import { DAY, HOUR } from "../base/time.ts";
import { zoneNamed } from "./zone.ts";

const nodeCron = lazy<typeof import("node-cron")>("node-cron");
const parse = memo((line: string) => nodeCron().parse(line));

/** Why the line cannot be used, if it is invalid or would not do what it seems to. */
export function cronProblem(line: string): string | undefined {
  const { fields, errors } = nodeCron().validateDetailed(line);
  if (!fields) {
    return `is not a cron line (${errors[0]?.message}). Write minute, hour, day, month and weekday, such as "*/30 * * * *".`;
  }
  const [second = "0", minute = "", hour = "", day = "*", , weekday = "*"] = sixFields(line);
  const uneven = (field: string, span: number) =>
    span % Number(/^(?:\*|0-59|0-23)\/(\d+)$/.exec(field)?.[1] ?? 1) !== 0;
  if (uneven(second, 60) || uneven(minute, 60) || uneven(hour, 24)) {
    return 'would not run at even intervals, since steps start again every hour or day. Use a step that divides 60 minutes or 24 hours ("*/20 * * * *", "0 */2 * * *"), or list the times ("0,45 * * * *").';
  }
  if (/^\*\/(?:3[1-9]|[4-9]\d|\d{3,})$/.test(day))
    return 'would run monthly, since steps start again every month. Write "1" as the day.';
  if (!/^[*?]$/.test(day) && !/^[*?]$/.test(weekday)) {
    return 'names both a day of the month and a weekday, which cron programs read in different ways. Put "*" for one of them; the first Monday of a month is the weekday "1#1".';
  }
  return undefined;
}

function sixFields(line: string): (string | undefined)[] {
  const fields = line.trim().split(/\s+/);
  return fields.length === 6 ? fields : [undefined, ...fields];
}

/**
 * The first time after `after` that the line names in the zone. node-cron reads the line, but its own clock skips
 * runs when summer time begins or ends. Here a time that does not exist runs an hour later, and one that exists
 * twice runs once, unless the line names every hour.
 */
export function nextRun(line: string, timezone: string, after: number): number {
  const { second, minute, hour } = parse(line);
  const zone = zoneNamed(timezone);
  const now = zone.wallTime(after);
  const withinHour = minute.flatMap((m) => second.map((s) => (m * 60 + s) * 1000));
  for (const day of namedDays(line, Math.floor(now / DAY) * DAY)) {
    // A change of the clocks can put the runs of two neighbouring hours out of order.
    const starts = hour.map((h) => day + h * HOUR).filter((start) => start > now - 2 * HOUR);
    const nearest = starts.sort((a, b) => a - b).slice(0, 4);
    const times = nearest.flatMap((start) =>
      withinHour.flatMap((offset) => zone.instants(start + offset).slice(0, hour.length === 24 ? 2 : 1)),
    );
    const first = Math.min(...times.filter((time) => time > after));
    if (Number.isFinite(first)) return first;
  }
  throw new Error(`the schedule "${line}" never comes due`);
}

function* namedDays(line: string, from: number): Generator<number> {
  const [, , , day = "*", month = "*", weekday = "*"] = line.startsWith("@") ? [] : sixFields(line);
  const everyDay = !line.startsWith("@") && `${day}${month}${weekday}` === "***";
  const midnights = line.startsWith("@") ? line : `0 0 ${day} ${month} ${weekday}`;
  const task = everyDay ? undefined : nodeCron().createTask(midnights, () => {}, { timezone: "UTC" });
  try {
    // The longest wait is for a 29th of February that is a month's fifth Monday, say.
    for (let date = from; date < from + 41 * 366 * DAY; date += DAY)
      if (task?.match(new Date(date)) ?? true) yield date;
  } finally {
    void task?.destroy();
  }
}
