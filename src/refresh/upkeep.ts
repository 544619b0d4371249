/** What is done for all feeds together, apart from their refreshes: the search index, and `retain`. */
import { setImmediate as pause } from "node:timers/promises";
import { hashOf } from "../base/hash.ts";
import { count, log } from "../base/log.ts";
import type { Table } from "../model/index.ts";
import type { Database } from "../store/database.ts";
import { wipeTraces } from "../store/erase.ts";
import { expire, isExpiryDue, itemsOfMerges, noteExpiry, overdueItems } from "../store/expiry.ts";
import { withLock } from "../store/lock.ts";
import { indexSome } from "../store/search-index.ts";
import { publishDirectory, publishStatus } from "./overview.ts";
import { publish } from "./publish.ts";
import type { Services } from "./services.ts";

/** Items that expire in one transaction. */
const BATCH = 1000;

export async function updateSearch(db: Database, signal?: AbortSignal): Promise<void> {
  while (indexSome(db)) await pause(undefined, { signal });
}

/** Erases what has outlasted `retain`, and the traces of all that was erased. */
export async function eraseExpired(table: Table, services: Services, signal?: AbortSignal): Promise<void> {
  const { db, home } = services;
  const now = Date.now();
  const feeds = table.feeds.filter(({ retain }) => retain);
  const terms = hashOf(feeds.map(({ id, retain, keep }) => [id, retain, keep]));
  // While the table has a mistake, a merge that needs an item may be missing from it.
  const isDue = feeds.length > 0 && table.mistakes.length === 0 && isExpiryDue(db, terms, now);
  let merged: Set<number> | undefined;
  let hasErased = false;
  for (const feed of isDue ? feeds : []) {
    await pause(undefined, { signal });
    if (overdueItems(db, feed, now).length === 0) continue;
    const work = async () => {
      merged ??= itemsOfMerges(
        db,
        table.feeds.filter(({ members }) => members),
        now,
      );
      const items = overdueItems(db, feed, now).filter((id) => !merged?.has(id));
      if (items.length === 0) return;
      for (let from = 0; from < items.length; from += BATCH) {
        expire(db, feed.id, items.slice(from, from + BATCH));
        await pause(undefined, { signal });
      }
      publish(feed, services);
      hasErased = true;
      log(
        `${feed.id}: erased ${count(items.length, "item")} that had been out of its file for ${count(feed.retain ?? 0, "day")}`,
      );
    };
    await withLock(home.data, feed.id, work, signal);
  }
  if (hasErased) {
    noteExpiry(db, terms, now);
    publishStatus(services);
    await publishDirectory(table, services);
    await updateSearch(db, signal);
  }
  wipeTraces(db);
}
