import pLimit, { type LimitFunction } from "p-limit";
import { messageOf } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { log } from "../log.ts";
import type { Feed } from "../model.ts";
import { refresh } from "../refresh.ts";
import { Round } from "../sources/round.ts";
import type { Outcome } from "./refresh-state.ts";
import type { Services } from "./services.ts";

const AT_ONCE = 32;

/** Refreshes feeds, a bounded number at once. A feed first waits for its own host, so a slow host takes few of the places. */
export class RefreshQueue {
  readonly #places = pLimit(AT_ONCE);
  readonly #hosts = new Map<string, LimitFunction>();

  constructor(
    readonly services: Services,
    readonly signal?: AbortSignal,
    /** Asked when a feed's turn has come. */
    readonly isStillWanted: (feed: Feed) => boolean = () => true,
  ) {}

  /** Starts feeds that are due together. Each outcome is logged, and none is a rejection. */
  start(feeds: readonly Feed[]): Promise<Outcome>[] {
    const round = new Round(feeds, this.services.home.data, this.signal);
    return feeds.map(async (feed) => {
      const outcome = await this.#turnAt(feed)(() => this.#places(() => this.#refresh(feed, round)));
      await round.leave(feed);
      return outcome;
    });
  }

  async #refresh(feed: Feed, round: Round): Promise<Outcome> {
    if (this.signal?.aborted || !this.isStillWanted(feed)) return { failed: false, line: "" };
    const outcome = await refresh(feed, this.services, round).catch((error) => ({
      failed: true,
      line: `${feed.id}: failed: ${messageOf(error)}`,
    }));
    if (!this.signal?.aborted) log(outcome.line);
    return outcome;
  }

  #turnAt({ sources: [source] }: Feed): LimitFunction {
    const host = source?.kind === "web" ? new URL(source.url).host : source?.kind === "mail" ? source.mailbox.id : "";
    const limit = this.#hosts.get(host) ?? pLimit(2 * LIMITS.requestsPerHost);
    this.#hosts.set(host, limit);
    return limit;
  }
}
