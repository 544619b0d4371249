import { MINUTE } from "../base/time.ts";
import type { Feed } from "../model/index.ts";
import { takesStatus } from "../model/sources.ts";
import { RefreshQueue } from "../refresh/queue.ts";
import type { Services } from "../refresh/services.ts";
import { dueFeeds, enrol, feedState, nextDue } from "../store/feeds.ts";
import { noticesStamp } from "../store/notices.ts";

/** Members that are refreshed together bring their merge up to date once. */
const MERGE_DELAY = 250;

/** Starts feeds when they are due. Due times are in the database, so a run that a restart or a sleep missed is made up once. */
export class Scheduler {
  readonly #queue: RefreshQueue;
  readonly #running = new Map<string, Promise<void>>();
  /** Feeds whose next run could not be recorded, as on a full disk, and when. They wait a minute, so as not to spin. */
  readonly #stuck = new Map<string, number>();
  /** The merges whose members may have changed since they last began. */
  readonly #behind = new Set<string>();
  #feeds = new Map<string, Feed>();
  /** The merges that take in the notices, and how those stood when they were last seen. */
  #status: { merges: Feed[]; stamp?: string } = { merges: [] };
  #timer: NodeJS.Timeout | undefined;
  #wakeAt = Number.POSITIVE_INFINITY;

  constructor(
    readonly services: Services,
    readonly signal: AbortSignal,
    readonly events: { onRefreshed(wasRemoved: boolean): void; onError(error: unknown): void },
  ) {
    this.#queue = new RefreshQueue(services, signal, ({ id }) => this.#feeds.has(id));
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** Feeds that are new or edited become due. */
  adopt(feeds: readonly Feed[]): void {
    this.#feeds = new Map(feeds.map((feed) => [feed.id, feed]));
    this.#stuck.clear();
    this.#status = { merges: feeds.filter(takesStatus) };
    for (const { id, members } of feeds) if (members) this.#behind.add(id);
    enrol(this.services.db, feeds);
  }

  isRunning(id: string): boolean {
    return this.#running.has(id);
  }

  tick(): void {
    if (this.signal.aborted) return;
    const now = Date.now();
    this.#followNotices();
    const isFree = (id: string) =>
      !this.#running.has(id) && performance.now() - (this.#stuck.get(id) ?? -MINUTE) >= MINUTE;
    const due = [...new Set(dueFeeds(this.services.db, now))].filter(isFree).flatMap((id) => this.#feeds.get(id) ?? []);
    for (const [index, outcome] of this.#queue.start(due).entries()) this.#begin(due[index] as Feed, outcome, now);
    for (const id of [...this.#behind].filter(isFree)) {
      const merge = this.#feeds.get(id);
      if (merge?.members) this.#begin(merge, this.#queue.catchUp(merge), now);
      else this.#behind.delete(id);
    }
    this.#wakeAt = Number.POSITIVE_INFINITY;
    this.#wake(nextDue(this.services.db, now));
  }

  /** Resolves once the refreshes that are under way have ended. */
  async settled(): Promise<void> {
    await Promise.all(this.#running.values());
  }

  #begin(feed: Feed, outcome: Promise<unknown>, now: number): void {
    this.#behind.delete(feed.id);
    const revision = this.#revisionOf(feed);
    this.#running.set(feed.id, outcome.then(() => this.#finish(feed, now, revision)).catch(this.events.onError));
  }

  /** Marks the merges of status.xml as behind if the notices have changed, and says whether they have. */
  #followNotices(): boolean {
    const { merges, stamp } = this.#status;
    if (merges.length > 0) this.#status.stamp = noticesStamp(this.services.db);
    if (stamp === this.#status.stamp) return false;
    for (const { id } of merges) this.#behind.add(id);
    return true;
  }

  #revisionOf({ id, mergedInto }: Feed): number | undefined {
    return mergedInto && feedState(this.services.db, id)?.revision;
  }

  #finish({ id, version }: Feed, began: number, revision: number | undefined): void {
    this.#running.delete(id);
    if (this.signal.aborted) return;
    this.#stuck.set(id, performance.now());
    const { nextRun = 0 } = feedState(this.services.db, id) ?? {};
    if (nextRun > began) this.#stuck.delete(id);
    const current = this.#feeds.get(id);
    const wasEdited = current !== undefined && current.version !== version;
    if (wasEdited) enrol(this.services.db, [current]);
    this.#wake(wasEdited ? began : nextRun);
    const merges = current && this.#revisionOf(current) !== revision ? (current.mergedInto ?? []) : [];
    for (const merge of merges) this.#behind.add(merge);
    if (this.#followNotices() || merges.length > 0 || this.#behind.has(id)) this.#wake(Date.now() + MERGE_DELAY);
    this.events.onRefreshed(current === undefined);
  }

  #wake(time: number | undefined): void {
    if (time === undefined || time >= this.#wakeAt) return;
    this.#wakeAt = time;
    clearTimeout(this.#timer);
    const tick = async () => this.tick();
    this.#timer = setTimeout(() => tick().catch(this.events.onError), Math.min(Math.max(time - Date.now(), 0), MINUTE));
  }
}
