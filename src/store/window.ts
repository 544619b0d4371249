/** The items that a feed's file holds, or a part's. */

import { DAY } from "../base/time.ts";
import type { Entry, Feed, Fields } from "../model/index.ts";
import { type Database, IN_LIST, list } from "./database.ts";

export const BURST = 2 * DAY;
const ADMITTED = "state = 'admitted'";
const MAY_BE_ADMITTED = `(${ADMITTED} OR due AND state IN ('new', 'dropped'))`;
const NEWEST_FIRST = "ORDER BY run DESC, date DESC, id DESC";

/** The items that are `kept`, and of those that meet a condition the rest of their mails and all of the last two days. */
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

/** The items that may belong in the file and that the rules have yet to see. `held` ones make room for others. */
export function dueItems(
  db: Database,
  { id, keep, split, mergedInto }: Feed,
  now: number,
  held: ReadonlySet<number>,
): number[] {
  if (!db.get(`SELECT 1 FROM ${DUE}`, id)) return [];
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

/** An item that is held back counts as arriving still, so that newer ones do not push it out unseen. */
export function keepArriving(db: Database, feed: string, now: number): void {
  db.run("UPDATE items SET arrived = ? WHERE feed = ? AND arrived > ? AND state = 'new'", now, feed, now - BURST);
}

export function recentArrivals(db: Database, feed: string, now: number): number {
  return db.column<number>("SELECT count(*) FROM items WHERE feed = ? AND arrived > ?", feed, now - BURST)[0] ?? 0;
}

export function countAhead(db: Database, feed: string, now: number): number {
  const sql = `SELECT count(*) FROM items INDEXED BY items_in_order WHERE feed = ? AND ${MAY_BE_ADMITTED} AND date > ?`;
  return db.column<number>(sql, feed, now)[0] ?? 0;
}

type Columns = Omit<Entry, "fields"> & { shown: string };

export const toEntry = ({ guid, date, shown }: Columns): Entry => ({ guid, date, fields: JSON.parse(shown) as Fields });

/** A date lies ahead if the clock was ahead, or is now behind. Since that cannot be told, the stored date stays as it is. */
export function entriesAmong(db: Database, ids: readonly number[], now: number): Entry[] {
  const rows = db.all<Columns & { setBack: number | null }>(
    `SELECT guid, date, shown, (SELECT set_back FROM feeds WHERE feeds.id = feed AND date > ?) AS setBack
     FROM items WHERE id ${IN_LIST} ${NEWEST_FIRST}`,
    ...[now, list(ids)],
  );
  return rows.map((row) => toEntry({ ...row, date: Math.min(row.date, row.setBack ?? now, now) }));
}

export function entryOf(db: Database, item: number): Omit<Entry, "fields"> {
  return db.get("SELECT guid, date FROM items WHERE id = ?", item) as Omit<Entry, "fields">;
}
