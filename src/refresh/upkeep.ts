/** What is done for all feeds together, apart from their refreshes: the search index, `retain`, and erasing. */
import { setImmediate as pause } from "node:timers/promises";
import { chunksOf, groupBy } from "../base/groups.ts";
import { count, log } from "../base/log.ts";
import type { Feed, Table } from "../model/index.ts";
import type { Database } from "../store/database.ts";
import { eraseText, forgetItems } from "../store/erase.ts";
import { expire, itemsOfMerges, overdueItems, undoExpiry } from "../store/expiry.ts";
import { feedState } from "../store/feeds.ts";
import { countDay, itemsToErase } from "../store/hiding.ts";
import { withLock } from "../store/lock.ts";
import { addNotice } from "../store/notices.ts";
import { indexSome } from "../store/search-index.ts";
import { wipeTraces } from "../store/wipe.ts";
import { publishDirectory, publishStatus } from "./overview.ts";
import { publish } from "./publish.ts";
import type { Services } from "./services.ts";
import { hiddenText } from "./state.ts";

/** Items that are erased in one transaction. */
const BATCH = 1000;

export async function updateSearch(db: Database, signal?: AbortSignal): Promise<void> {
  while (indexSome(db)) await pause(undefined, { signal });
}

/** Hides what has outlasted `retain`, and erases without a trace what has been hidden long enough. */
export async function tidyUp(table: Table, services: Services, signal?: AbortSignal): Promise<void> {
  const { db, home } = services;
  const now = Date.now();
  // While the config has a mistake, a merge that needs an item may be missing, and no edit can be undone.
  if (table.mistakes.length > 0) return wipeTraces(db);
  const today = countDay(db, now);
  const hasErasable = (id: string) => itemsToErase(db, id, today).length > 0;
  const merges = table.feeds.filter(({ members }) => members);
  let merged: Set<number> | undefined;
  let hasChanged = false;
  for (const feed of table.feeds.filter(({ id, retain }) => retain || hasErasable(id))) {
    await pause(undefined, { signal });
    // An edit that has not run yet may be the one that undoes another.
    if (feedState(db, feed.id)?.version !== feed.version) continue;
    if (!hasErasable(feed.id) && overdueItems(db, feed, now).length === 0) continue;
    const work = async () => {
      undoExpiry(db, feed, now);
      merged ??= itemsOfMerges(db, merges, now);
      const hidden = hideOverdue(db, feed, merged, now);
      const erased = await eraseHidden(db, feed, today, signal);
      hasChanged ||= hidden + erased > 0;
      publish(feed, services);
    };
    await withLock(home.data, feed.id, work, signal);
  }
  if (hasChanged) {
    publishStatus(services);
    await publishDirectory(table, services);
    await updateSearch(db, signal);
  }
  wipeTraces(db);
}

/** Gives the number of items that it hid. Those that are `merged` stay. */
function hideOverdue(db: Database, feed: Feed, merged: Set<number>, now: number): number {
  const overdue = overdueItems(db, feed, now).filter((id) => !merged.has(id));
  if (expire(db, feed, overdue, now)) {
    const what = count(overdue.length, "item");
    const why = `that left its file over ${count(feed.retain ?? 0, "day")} ago, as "retain" asks`;
    addNotice(db, { title: `${feed.id} hides ${what}`, text: hiddenText(what, why) }, now);
  }
  return overdue.length;
}

/** Gives the number of items that it erased. */
async function eraseHidden(db: Database, feed: Feed, today: number, signal?: AbortSignal): Promise<number> {
  const items = itemsToErase(db, feed.id, today);
  for (const [isExpired, alike] of groupBy(items, ({ state }) => state === "expired"))
    for (const some of chunksOf(alike, BATCH)) {
      const ids = some.map(({ id }) => id);
      db.transaction(() => (isExpired ? eraseText(db, feed.id, ids) : forgetItems(db, feed, ids)));
      await pause(undefined, { signal });
    }
  if (items.length > 0) log(`${feed.id}: erased ${count(items.length, "hidden item")}`);
  return items.length;
}
