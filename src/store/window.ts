/** The items that a feed's file holds. */

import { DAY } from "../base/time.ts";
import type { Entry, Feed, Fields } from "../model/index.ts";
import type { Database } from "./database.ts";

export const BURST = 2 * DAY;
const CANDIDATE = "(due OR admitted) AND NOT withdrawn AND follow IS NULL";

/** Among the items that meet a condition: the `keep` that arrived last, the rest of their mails, and all of the last two days. */
const windowOf = (condition: string) => `
  WITH kept AS (SELECT id FROM items INDEXED BY items_in_order WHERE feed = ? AND ${CANDIDATE} AND ${condition} ORDER BY run DESC, date DESC, id DESC LIMIT ? + 0)
  SELECT id FROM kept
  UNION SELECT id FROM items INDEXED BY items_by_mail WHERE feed = ? AND mail IN (SELECT mail FROM kept JOIN items USING (id)) AND ${CANDIDATE} AND ${condition}
  UNION SELECT id FROM items INDEXED BY items_by_arrival WHERE feed = ? AND arrived > ? AND ${CANDIDATE} AND ${condition}`;

const NEWEST_FIRST = "ORDER BY run DESC, date DESC, id DESC";

/** The items that may belong in the file and that the rules have yet to see. `held` ones make room for others. */
export function dueItems(
  db: Database,
  { id, keep, split, mergedInto }: Feed,
  now: number,
  held: ReadonlySet<number>,
): number[] {
  if (!db.get("SELECT 1 FROM items INDEXED BY items_due WHERE feed = ? AND due", id)) return [];
  // Any item may belong in the file of a part, or of a merge.
  if (split || mergedInto) return allDueItems(db, id).filter((item) => !held.has(item));
  const sql = `SELECT id FROM items WHERE due AND id IN (${windowOf("1")}) ${NEWEST_FIRST}`;
  return db.column<number>(sql, id, keep + held.size, id, id, now - BURST).filter((item) => !held.has(item));
}

export function allDueItems(db: Database, feed: string): number[] {
  return db.column(
    `SELECT id FROM items INDEXED BY items_due WHERE feed = ? AND due AND ${CANDIDATE} ${NEWEST_FIRST}`,
    feed,
  );
}

/** An item that is held back counts as arriving still, so that newer ones do not push it out unseen. */
export function keepArriving(db: Database, feed: string, now: number): void {
  db.run("UPDATE items SET arrived = ? WHERE feed = ? AND arrived > ? AND admitted IS NULL", now, feed, now - BURST);
}

export function recentArrivals(db: Database, feed: string, now: number): number {
  return db.column<number>("SELECT count(*) FROM items WHERE feed = ? AND arrived > ?", feed, now - BURST)[0] ?? 0;
}

export function countAhead(db: Database, feed: string, now: number): number {
  const sql = `SELECT count(*) FROM items INDEXED BY items_in_order WHERE feed = ? AND ${CANDIDATE} AND date > ?`;
  return db.column<number>(sql, feed, now)[0] ?? 0;
}

type Row = Omit<Entry, "fields"> & { shown: string };

export const toEntry = ({ guid, date, shown }: Row): Entry => ({ guid, date, fields: JSON.parse(shown) as Fields });

export function itemsInFile(db: Database, { id, keep }: Feed, now: number): number[] {
  return db.column(windowOf("admitted"), id, keep, id, id, now - BURST);
}

export function entriesOf(db: Database, feed: Feed, now: number): Entry[] {
  return entriesAmong(db, itemsInFile(db, feed, now), now);
}

/** A date lies ahead if the clock was ahead, or is now behind. Since that cannot be told, the stored date stays as it is. */
export function entriesAmong(db: Database, ids: readonly number[], now: number): Entry[] {
  const rows = db.all<Row & { setBack: number | null }>(
    `SELECT guid, date, shown, (SELECT set_back FROM feeds WHERE feeds.id = feed AND date > ?) AS setBack
     FROM items WHERE id IN (SELECT value FROM json_each(?)) ${NEWEST_FIRST}`,
    ...[now, `[${ids}]`],
  );
  return rows.map((row) => toEntry({ ...row, date: Math.min(row.date, row.setBack ?? now, now) }));
}

export function entryOf(db: Database, item: number): Omit<Entry, "fields"> {
  return db.get("SELECT guid, date FROM items WHERE id = ?", item) as Omit<Entry, "fields">;
}
