/** The items that a feed's file holds. */

import type { Entry, Feed, Fields } from "../model.ts";
import { DAY } from "../time.ts";
import type { Database } from "./database.ts";

const BURST = 2 * DAY;
const CANDIDATE = "(due OR admitted) AND NOT withdrawn AND follow IS NULL";

/** The `keep` items that arrived last, and all of the last two days, among those that meet a condition. */
const windowOf = (condition: string) => `
  SELECT * FROM (SELECT id FROM items INDEXED BY items_in_order WHERE feed = ? AND ${CANDIDATE} AND ${condition} ORDER BY run DESC, date DESC, id DESC LIMIT ?)
  UNION SELECT id FROM items INDEXED BY items_by_arrival WHERE feed = ? AND arrived > ? AND ${CANDIDATE} AND ${condition}`;

const NEWEST_FIRST = "ORDER BY run DESC, date DESC, id DESC";

/** The items that may belong in the file and that the rules have yet to see. `held` ones make room for others. */
export function dueItems(db: Database, { id, keep }: Feed, now: number, held: ReadonlySet<number>): number[] {
  if (!db.get("SELECT 1 FROM items INDEXED BY items_due WHERE feed = ? AND due", id)) return [];
  const sql = `SELECT id FROM items WHERE due AND id IN (${windowOf("1")}) ${NEWEST_FIRST}`;
  return db.column<number>(sql, id, keep + held.size, id, now - BURST).filter((item) => !held.has(item));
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

export function entriesOf(db: Database, { id, keep }: Feed, now: number): Entry[] {
  const sql = `SELECT guid, date, shown FROM items WHERE id IN (${windowOf("admitted")}) ${NEWEST_FIRST}`;
  return db.all<Row>(sql, id, keep, id, now - BURST).map(toEntry);
}

export function entryOf(db: Database, item: number): Omit<Entry, "fields"> {
  return db.get("SELECT guid, date FROM items WHERE id = ?", item) as Omit<Entry, "fields">;
}
