import { HOUR } from "../base/time.ts";
import type { Table } from "../model/index.ts";
import type { Services } from "../refresh/services.ts";
import { tidyUp, updateSearch } from "../refresh/upkeep.ts";

/** Feeds that are refreshed together are indexed together. */
const DELAY = 500;

/** Keeps the search index and `retain` going. That can take a while, and so waits in no line with reloading the table. */
export class Upkeep {
  #table: Table | undefined;
  /** When `retain` was last seen to, under this table. */
  #checked = 0;
  #timer: NodeJS.Timeout | undefined;
  #work: Promise<void> | undefined;

  constructor(
    readonly services: Services,
    readonly signal: AbortSignal,
    readonly onError: (error: unknown) => void,
  ) {
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  follow(table: Table): void {
    if (table !== this.#table) this.#checked = 0;
    this.#table = table;
    this.startSoon();
  }

  startSoon(): void {
    if (this.signal.aborted) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#work ??= this.#run()
        .catch(this.onError)
        .finally(() => {
          this.#work = undefined;
        });
    }, DELAY).unref();
  }

  async settled(): Promise<void> {
    await this.#work;
  }

  async #run(): Promise<void> {
    await updateSearch(this.services.db, this.signal);
    if (!this.#table || Math.abs(Date.now() - this.#checked) < HOUR) return;
    this.#checked = Date.now();
    await tidyUp(this.#table, this.services, this.signal);
  }
}
