import { MINUTE } from "../base/time.ts";
import type { Feed } from "../model/index.ts";
import { RefreshQueue } from "../refresh/queue.ts";
import type { Services } from "../refresh/services.ts";
import { dueFeeds, enrol, feedState, nextDue } from "../store/feeds.ts";

/** Starts feeds when they are due. Due times are in the database, so a run that a restart or a sleep missed is made up once. */
export class Scheduler {
  readonly #queue: RefreshQueue;
  readonly #running = new Map<string, Promise<void>>();
  /** Feeds whose next run could not be recorded, as on a full disk, and since when. */
  readonly #stuck = new Map<string, number>();
  #feeds = new Map<string, Feed>();
  #timer: NodeJS.Timeout | undefined;
  #wakeAt = Number.POSITIVE_INFINITY;

  constructor(
    readonly services: Services,
    readonly signal: AbortSignal,
    readonly events: { onRefreshed(isRemoved: boolean): void; onError(error: unknown): void },
  ) {
    this.#queue = new RefreshQueue(services, signal, ({ id }) => this.#feeds.has(id));
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** Feeds that are new or edited become due. */
  adopt(feeds: readonly Feed[]): void {
    this.#feeds = new Map(feeds.map((feed) => [feed.id, feed]));
    this.#stuck.clear();
    enrol(this.services.db, feeds);
  }

  isRunning(id: string): boolean {
    return this.#running.has(id);
  }

  tick(): void {
    if (this.signal.aborted) return;
    const now = Date.now();
    const isFree = (id: string) =>
      !this.#running.has(id) && performance.now() - (this.#stuck.get(id) ?? -MINUTE) >= MINUTE;
    const due = [...new Set(dueFeeds(this.services.db, now))].filter(isFree).flatMap((id) => this.#feeds.get(id) ?? []);
    for (const [index, outcome] of this.#queue.start(due).entries()) {
      const feed = due[index] as Feed;
      this.#running.set(feed.id, outcome.then(() => this.#finish(feed, now)).catch(this.events.onError));
    }
    this.#wakeAt = Number.POSITIVE_INFINITY;
    this.#wake(nextDue(this.services.db, now));
  }

  /** Resolves once the refreshes that are under way have ended. */
  async settled(): Promise<void> {
    await Promise.all(this.#running.values());
  }

  #finish({ id, version }: Feed, began: number): void {
    this.#running.delete(id);
    if (this.signal.aborted) return;
    this.#stuck.set(id, performance.now());
    const { nextRun = 0 } = feedState(this.services.db, id) ?? {};
    if (nextRun > began) this.#stuck.delete(id);
    const current = this.#feeds.get(id);
    const wasEdited = current !== undefined && current.version !== version;
    if (wasEdited) enrol(this.services.db, [current]);
    this.#wake(wasEdited ? began : nextRun);
    this.events.onRefreshed(current === undefined);
  }

  #wake(time: number | undefined): void {
    if (time === undefined || time >= this.#wakeAt) return;
    this.#wakeAt = time;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () =>
        Promise.resolve()
          .then(() => this.tick())
          .catch(this.events.onError),
      Math.min(Math.max(time - Date.now(), 0), MINUTE),
    );
  }
}
