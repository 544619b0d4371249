/** Whether the daemon does its own work, whatever its sources do. */
import type { Database } from "../store/database.ts";

/** When the scheduler last looked for feeds that are due, in memory that the server's thread can read too. */
export type Pulse = Float64Array;

/** It looks every ten seconds, unless housekeeping holds it up. */
const LONGEST_SILENCE = 120;

/** The same in every thread, and unaffected when the system clock is set. */
const seconds = () => Number(process.hrtime.bigint()) / 1e9;

export const newPulse = (): Pulse => new Float64Array(new SharedArrayBuffer(8)).fill(-Infinity);

export function beat(pulse: Pulse): void {
  pulse[0] = seconds();
}

export function isHealthy([last = 0]: Pulse, database: () => Database): boolean {
  try {
    return seconds() - last < LONGEST_SILENCE && database().isReadable();
  } catch {
    return false;
  }
}
