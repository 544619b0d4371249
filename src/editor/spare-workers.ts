import type { Home } from "../base/home.ts";
import { openWorkers, stopWorkers, type Workers } from "../refresh/services.ts";

/** Gives each request workers of its own, so that a runaway pattern can be stopped the moment nobody waits for it. */
export class SpareWorkers {
  readonly #all = new Set<Workers>();
  readonly #idle: Workers[] = [];

  constructor(readonly home: Home) {}

  async lend<Result>(abandoned: AbortSignal, work: (workers: Workers) => Promise<Result>): Promise<Result> {
    const workers = this.#idle.pop() ?? openWorkers(this.home, "");
    this.#all.add(workers);
    const dismiss = () => {
      this.#all.delete(workers);
      void Promise.all([workers.patterns.close(), workers.scripts.close()]);
    };
    abandoned.addEventListener("abort", dismiss);
    try {
      return await work(workers);
    } finally {
      abandoned.removeEventListener("abort", dismiss);
      if (this.#all.has(workers)) this.#idle.push(workers);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#all].map(stopWorkers));
  }
}
