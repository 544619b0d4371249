import pLimit, { type LimitFunction } from "p-limit";
import { messageOf } from "../base/errors.ts";
import { log } from "../base/log.ts";
import type { Feed, Source } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import { gapAt } from "../sources/http/manners.ts";
import { SharedReads } from "../sources/shared-reads.ts";
import { refresh } from "./refresh.ts";
import type { Services } from "./services.ts";
import type { Outcome } from "./state.ts";

const AT_ONCE = 32;

/** Refreshes feeds, a bounded number at once. A feed first waits for its own host, so a slow host takes few of the places. */
export class RefreshQueue {
  readonly #places = pLimit(AT_ONCE);
  readonly #hosts = new Map<string, LimitFunction>();

  constructor(
    readonly services: Services,
    readonly signal?: AbortSignal,
    /** Checked when a feed's turn has come, since it may have been removed meanwhile. */
    readonly isStillWanted: (feed: Feed) => boolean = () => true,
  ) {}

  /** Starts feeds that are due together. Each outcome is logged, and none is a rejection. */
  start(feeds: readonly Feed[]): Promise<Outcome>[] {
    const reads = new SharedReads(feeds, this.services.home.data, this.signal);
    return feeds.map(async (feed) => {
      const outcome = await this.#turnAt(feed)(() => this.#places(() => this.#refresh(feed, reads)));
      await reads.leave(feed);
      return outcome;
    });
  }

  /** Brings a merge up to date with its members. It waits for no other feed's host. */
  catchUp(merge: Feed): Promise<Outcome> {
    const sources = merge.sources.filter(({ kind }) => kind === "merge");
    return this.#refresh(merge, new SharedReads([], this.services.home.data, this.signal), sources);
  }

  async #refresh(feed: Feed, reads: SharedReads, sources?: Source[]): Promise<Outcome> {
    if (this.signal?.aborted || !this.isStillWanted(feed)) return { failed: false, line: "" };
    const outcome = await refresh(feed, this.services, reads, sources).catch((error) => ({
      failed: true,
      line: `${feed.id}: failed: ${messageOf(error)}`,
    }));
    if (!this.signal?.aborted) log(outcome.line);
    return outcome;
  }

  #turnAt({ sources: [source] }: Feed): LimitFunction {
    const host = source?.kind === "web" ? new URL(source.url).host : source?.kind === "mail" ? source.mailbox.id : "";
    const limit = this.#hosts.get(host) ?? pLimit(1);
    // Feeds that would only wait for a slow host's next turn must not fill the places.
    const isSpaced = source?.kind === "web" && gapAt(host, { data: this.services.home.data, pause: source.pause }) > 0;
    limit.concurrency = isSpaced ? 1 : 2 * LIMITS.requestsPerHost;
    this.#hosts.set(host, limit);
    return limit;
  }
}
