type Chore = () => unknown;

/** Runs chores one after another, until the signal is aborted. */
export class Chores {
  /** Resolves once those that were added so far have ended. */
  settled: Promise<unknown> = Promise.resolve();
  readonly #planned = new Set<Chore>();

  constructor(
    readonly signal: AbortSignal,
    readonly onError: (error: unknown) => void,
  ) {}

  add(chore: Chore): void {
    this.settled = this.settled.then(() => this.signal.aborted || chore()).catch(this.onError);
  }

  /** Adds the chore after the delay, and only once, however often it is asked for until it begins. */
  soon(chore: Chore, delay: number): void {
    if (this.#planned.has(chore)) return;
    this.#planned.add(chore);
    const begin = () => {
      this.#planned.delete(chore);
      return chore();
    };
    setTimeout(() => this.add(begin), delay).unref();
  }
}
