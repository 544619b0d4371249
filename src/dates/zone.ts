import { memo } from "../base/memo.ts";
import { DAY, QUARTER_HOUR } from "../base/time.ts";

/** A wall time is what a zone's clocks show, held as the instant at which UTC's show the same. */
export interface Zone {
  wallTime(instant: number): number;
  /** When the clocks show it: twice as summer time ends. A time that they skip is read by the old offset. */
  instants(wallTime: number): [number, ...number[]];
}

const FORTNIGHT = 14 * DAY;

export const zoneNamed = memo((name: string): Zone => {
  // Asking is slow. Offsets change on quarter hours only, and not twice in a fortnight.
  const offsetAt = memo(offsetsOf(name));
  const offset = (instant: number) => {
    const start = Math.floor(instant / FORTNIGHT) * FORTNIGHT;
    const isSteady = offsetAt(start) === offsetAt(start + FORTNIGHT);
    return offsetAt(isSteady ? start : Math.floor(instant / QUARTER_HOUR) * QUARTER_HOUR);
  };
  return {
    wallTime: (instant) => instant + offset(instant),
    instants(wallTime) {
      const [before, after] = [wallTime - offset(wallTime - DAY), wallTime - offset(wallTime + DAY)];
      const isReal = (instant: number) => instant + offset(instant) === wallTime;
      return before === after || !isReal(after) ? [before] : isReal(before) ? [before, after] : [after];
    },
  };
});

/** In milliseconds east of UTC. */
function offsetsOf(timeZone: string): (instant: number) => number {
  try {
    const format =
      timeZone === "UTC" ? undefined : new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
    return (instant) => {
      const [, sign, hours = 0, minutes = 0] = /GMT([-+])(\d+):(\d+)/.exec(format?.format(instant) ?? "") ?? [];
      return (sign === "-" ? -60_000 : 60_000) * (Number(hours) * 60 + Number(minutes));
    };
  } catch {
    // The machine's own zone may have a name that `Intl` does not take.
    return () => 0;
  }
}
