import { FixedOffsetZone, Info } from "luxon";
import { memo } from "../base/memo.ts";
import { DAY } from "../base/time.ts";

/** A wall time is what a zone's clocks show, held as the instant at which UTC's show the same. */
export interface Zone {
  wallTime(instant: number): number;
  instant(wallTime: number): number;
}

const STRETCH = 14 * DAY;

/** Asking for an offset is slow, so within a fortnight that begins and ends with the same one it is not asked again. */
export const zoneNamed = memo((name: string): Zone => {
  const named = Info.normalizeZone(name);
  const zone = named.isValid ? named : FixedOffsetZone.utcInstance;
  const atStartOf = memo((stretch: number) => zone.offset(stretch * STRETCH));
  const offset = (instant: number) => {
    const stretch = Math.floor(instant / STRETCH);
    return (atStartOf(stretch) === atStartOf(stretch + 1) ? atStartOf(stretch) : zone.offset(instant)) * 60_000;
  };
  return {
    wallTime: (instant) => instant + offset(instant),
    instant(wallTime) {
      // A time that the clocks show twice is the earlier one, and one that they skip is read by the old offset.
      const before = offset(wallTime - DAY);
      const after = offset(wallTime + DAY);
      const hasChanged = offset(wallTime - before) !== before && offset(wallTime - after) === after;
      return wallTime - (hasChanged ? after : before);
    },
  };
});
