/** Work that has taken this long is aborted when newer work waits, since it may be a runaway regex. */
const PATIENCE = 1200;

type Work = (signal: AbortSignal) => Promise<void>;

/** Runs one piece of work at a time, and of those that wait only the newest. */
export class Latest {
  #running: { controller: AbortController; since: number } | undefined;
  #waiting: Work | undefined;

  constructor(readonly onBusy: (isBusy: boolean) => void) {}

  run(work: Work): void {
    this.#waiting = work;
    if (!this.#running) void this.#drain();
    else {
      const { controller, since } = this.#running;
      setTimeout(() => controller.abort(), since + PATIENCE - performance.now());
    }
  }

  async #drain(): Promise<void> {
    this.onBusy(true);
    for (let work = this.#waiting; work; work = this.#waiting) {
      this.#waiting = undefined;
      this.#running = { controller: new AbortController(), since: performance.now() };
      await work(this.#running.controller.signal).catch(reportError);
    }
    this.#running = undefined;
    this.onBusy(false);
  }
}
