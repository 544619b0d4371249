import type { Place } from "../model/index.ts";
import type { Clocks } from "./clocks.ts";

const STARTED = 0;
const SECONDS = 1;
const LINE = 2;
const IN_SCRIPT = 3;

/** The same in every thread, and fine enough to tell one deadline from the next. */
const now = () => Number(process.hrtime.bigint()) / 1e6;

export interface Overrun {
  seconds: number;
  line: number;
  inScript: boolean;
}

/** What a worker is doing and for how long it may, in memory that its pool can read while the worker is stuck. */
export class Watch {
  readonly #cells: Float64Array;
  /** On the pool's side: the deadline that it saw last, and the clocks when it first did. */
  #seen: { started: number; at: Clocks; spent: number } | undefined;

  constructor(readonly buffer = new SharedArrayBuffer(32)) {
    this.#cells = new Float64Array(buffer);
  }

  /** Starts a deadline. `script` is where the user's script is named, if that is what runs. */
  start(seconds: number, script?: Place): void {
    this.#cells.set([now(), seconds, script?.line ?? 0, script ? 1 : 0]);
  }

  stop(): void {
    this.#cells[STARTED] = 0;
  }

  readonly at = (place: Place): void => {
    this.#cells[LINE] = place.line;
  };

  /** How much of the present deadline was used up at the last check, in milliseconds. A busy machine adds nothing to it. */
  get spent(): number {
    return this.#seen?.started && this.#seen.started === this.#cells[STARTED] ? this.#seen.spent : 0;
  }

  /** The limit that the worker has gone over, if any. The pool asks at every tick. */
  check(clocks: Clocks): Overrun | undefined {
    const seconds = this.#cells[SECONDS] ?? 0;
    const inScript = this.#cells[IN_SCRIPT] === 1;
    const line = this.#cells[LINE] ?? 0;
    // Read last, so that a deadline that has just begun is not charged with the time of the one before.
    const started = this.#cells[STARTED] ?? 0;
    if (this.#seen?.started !== started) this.#seen = { started, at: clocks, spent: 0 };
    // A script can wait for ever without using the processor.
    const clock = inScript ? "awake" : "work";
    this.#seen.spent = clocks[clock] - this.#seen.at[clock];
    const isOver = started > 0 && this.#seen.spent > seconds * 1000;
    return isOver ? { seconds, line, inScript } : undefined;
  }
}
