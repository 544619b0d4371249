/** The items that a feed's file holds, or a part's. */

import { DAY } from "../base/time.ts";
import type { Entry, Feed } from "../model/index.ts";
import { type Database, IN_LIST } from "./database.ts";
import { partsOf } from "./parts.ts";

export const BURST = 2 * DAY;
const ADMITTED = "state = 'admitted'";
export const MAY_BE_ADMITTED = `(${ADMITTED} OR due AND state IN ('new', 'dropped'))`;
const NEWEST_FIRST = "ORDER BY run DESC, date DESC, id DESC";

/**
 * SQL for a file's items: the latest `keep`, the other stories of their mails, and all that arrived in the last two
 * days.
 */
const windowOf = (kept: string, condition: string) => `
  WITH kept AS (${kept} LIMIT @keep + 0) SELECT id FROM kept
  UNION SELECT id FROM items INDEXED BY items_by_mail WHERE feed = @feed AND mail IN (SELECT mail FROM kept JOIN items USING (id)) AND ${condition}
  UNION SELECT id FROM items INDEXED BY items_by_arrival WHERE feed = @feed AND arrived > @since AND ${condition}`;

const latest = (condition: string) =>
  windowOf(
    `SELECT id FROM items INDEXED BY items_in_order WHERE feed = @feed AND ${MAY_BE_ADMITTED} AND ${condition} ${NEWEST_FIRST}`,
    condition,
  );
const [IN_FILE, MAY_BE_IN_FILE] = [latest(ADMITTED), latest(MAY_BE_ADMITTED)];
const IN_PART = windowOf(
  `SELECT id FROM entries CROSS JOIN items ON id = item WHERE part = @part AND ${ADMITTED} ORDER BY entries.run DESC, entries.date DESC, item DESC`,
  `EXISTS (SELECT 1 FROM entries INDEXED BY entries_by_item WHERE item = items.id AND part = @part) AND ${ADMITTED}`,
);

export function itemsInFile(db: Database, { id, keep }: Feed, now: number): number[] {
  return db.column(IN_FILE, { feed: id, keep, since: now - BURST });
}

export function itemsOfPart(db: Database, { id, keep }: Feed, part: number, now: number): number[] {
  return db.column(IN_PART, { feed: id, keep, part, since: now - BURST });
}

/** The items that may belong in the file and need a verdict. Those `held` after a failure make room for older ones. */
export function dueItems(db: Database, feed: Feed, now: number, held: ReadonlySet<number> = new Set()): number[] {
  const { id, keep, split, mergedInto } = feed;
  if (!db.has(`SELECT 1 FROM ${DUE}`, id)) return [];
  const sql = `SELECT id FROM items WHERE due AND id IN (${MAY_BE_IN_FILE}) ${NEWEST_FIRST}`;
  // Any item may belong in the file of a part, or of a merge.
  const due =
    split || mergedInto
      ? allDueItems(db, id)
      : db.column<number>(sql, { feed: id, keep: keep + held.size, since: now - BURST });
  return due.filter((item) => !held.has(item));
}

const DUE = "items INDEXED BY items_due WHERE feed = ? AND due AND state IN ('new', 'admitted', 'dropped')";

export function allDueItems(db: Database, feed: string): number[] {
  return db.column(`SELECT id FROM ${DUE} ${NEWEST_FIRST}`, feed);
}

/** A mail keeps its page after its items have left the file, so an edited rule must reach those too. */
export function dueMailItems(db: Database, feed: string): number[] {
  return db.column(`SELECT id FROM ${DUE} AND ${ADMITTED} AND mail NOT NULL`, feed);
}

/** Renews the arrival of items that wait for a verdict, so that newer ones do not push them out unseen. */
export function keepArriving(db: Database, feed: string, now: number): void {
  db.run("UPDATE items SET arrived = ? WHERE feed = ? AND arrived > ? AND state = 'new'", now, feed, now - BURST);
}

export function recentArrivals(db: Database, feed: string, now: number): number {
  return db.value<number>("SELECT count(*) FROM items WHERE feed = ? AND arrived > ?", feed, now - BURST) ?? 0;
}

export function countAhead(db: Database, feed: string, now: number): number {
  const sql = `SELECT count(*) FROM items INDEXED BY items_in_order WHERE feed = ? AND ${MAY_BE_ADMITTED} AND date > ?`;
  return db.value<number>(sql, feed, now) ?? 0;
}

/**
 * A future date means that the clock was or is wrong. We cannot tell which, so it is only capped here, and stays
 * stored.
 */
export function entriesAmong(db: Database, ids: readonly number[], now: number): Entry[] {
  const rows = db.all<{ guid: string; date: number; shown: string; setBack: number | null }>(
    `SELECT guid, date, shown, (SELECT set_back FROM feeds WHERE feeds.id = feed AND date > ?) AS setBack
     FROM items WHERE id ${IN_LIST} ${NEWEST_FIRST}`,
    ...[now, ids],
  );
  return rows.map(({ guid, date, shown, setBack }) => ({
    guid,
    date: Math.min(date, setBack ?? now, now),
    fields: JSON.parse(shown),
  }));
}

export function entryOf(db: Database, item: number): Omit<Entry, "fields"> {
  return db.get("SELECT guid, date FROM items WHERE id = ?", item) as Omit<Entry, "fields">;
}

/** The items in the files of a split feed's parts. */
export function itemsInParts(db: Database, feed: Feed, now: number): number[] {
  return feed.split ? partsOf(db, feed.id).flatMap(({ id }) => itemsOfPart(db, feed, id, now)) : [];
}
