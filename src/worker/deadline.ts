/** A worker's deadline, in shared memory, so that the pool can read it while the worker is stuck. */
import type { Place } from "../model/index.ts";
import { MB } from "../model/limits.ts";
import type { Clocks } from "./clocks.ts";

export interface TimeLimits {
  patternSeconds: number;
  patternSecondsPerMegabyte: number;
  pdfSeconds: number;
  filterSeconds: number;
  onChangeSeconds: number;
}

export interface Overrun {
  seconds: number;
  line: number;
  inScript: boolean;
}

const [STARTED, SECONDS, LINE, IN_SCRIPT] = [0, 1, 2, 3];

export class Deadline {
  readonly #cells: Float64Array;
  /** On the pool's side: the deadline that it checked last, and the clocks when it first saw that one. */
  #seen: { started: number; at: Clocks; spent: number } | undefined;

  constructor(
    readonly limits: TimeLimits,
    readonly buffer = new SharedArrayBuffer(32),
  ) {
    this.#cells = new Float64Array(buffer);
  }

  /** `script` is the place of the `<script>`, if that is what runs. */
  start(seconds: number, script?: Place): void {
    // The start time only tells one deadline from the next.
    this.#cells.set([Number(process.hrtime.bigint()), seconds, script?.line ?? 0, script ? 1 : 0]);
  }

  /** For patterns or rules on a text of this length. Most pages need a tenth of the time, dense tables over half. */
  startForText(length: number): void {
    const { patternSeconds, patternSecondsPerMegabyte } = this.limits;
    this.start(patternSeconds + Math.floor((patternSecondsPerMegabyte * length) / MB));
  }

  stop(): void {
    this.#cells[STARTED] = 0;
  }

  /** Notes which pattern or rule is running, for the error message. */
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
