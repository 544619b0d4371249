/**
 * Two clocks for deadlines, neither of which runs while the machine is paused. Node tells the processor time only of
 * the whole process, so it is shared out among the threads by how long each was busy.
 */
import { performance } from "node:perf_hooks";
import type { Worker } from "node:worker_threads";

/** How often the clocks are read while a job runs, in milliseconds. */
export const TICK = 125;

/** In milliseconds, of which only differences mean something. */
export interface Clocks {
  /** The time for which the process was not paused. */
  awake: number;
  /** The processor time that a thread got if it was busy throughout. */
  work: number;
}

type Loop = Pick<typeof performance, "eventLoopUtilization">;

/** How long each thread had been busy at the last reading. All pools share the cores, so they share this. */
const busyFor = new Map<Loop, number>([[performance, 0]]);
let last = { time: 0, processor: 0, awake: 0, work: 0 };

export function countThread(worker: Worker): void {
  const loop = worker.performance;
  busyFor.set(loop, 0);
  worker.once("exit", () => busyFor.delete(loop));
}

export function readClocks(): Clocks {
  const time = performance.now();
  const { user, system } = process.cpuUsage();
  const processor = (user + system) / 1000;
  let busy = 0;
  for (const [loop, before] of busyFor) {
    const { active } = loop.eventLoopUtilization();
    busy += Math.max(active - before, 0);
    busyFor.set(loop, active);
  }
  const share = busy > 0 ? Math.min((processor - last.processor) / busy, 1) : 0;
  // A reading that comes late follows a pause, which a frozen virtual machine may even book as processor time.
  const passed = Math.min(time - last.time, 2 * TICK);
  last = { time, processor, awake: last.awake + passed, work: last.work + passed * share };
  return last;
}
