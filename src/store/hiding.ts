/** What an edit or `retain` takes away is hidden at once, can be shown again, and is erased only days later. */
import { DAY } from "../base/time.ts";
import { type Database, IN_LIST, list } from "./database.ts";
import { revise } from "./feeds.ts";

/** The different days on which the program must run before it erases. Neither a wrong clock nor a holiday hastens that. */
export const DAYS_TO_UNDO = 7;

type Value = string | number;

export const IS_HIDDEN = "state IN ('withdrawn', 'screened', 'expired')";
export const IS_LIVE = "state IN ('waiting', 'new', 'admitted', 'dropped')";
/** Mail that is left out on a guess is not to be erased, until an edit or `retain` takes it away like any other. */
export const MAY_BE_HIDDEN = `(${IS_LIVE} OR state = 'screened' AND hidden_on IS NULL)`;

/** Counts today among the days on which the program has run, and gives their number. */
export function countDay(db: Database, now: number): number {
  const date = `(${Math.floor(now / DAY)})`;
  db.run("UPDATE upkeep SET days = days + 1, dates = substr(? || dates, 1, 200) WHERE NOT instr(dates, ?)", date, date);
  return db.column<number>("SELECT days FROM upkeep")[0] ?? 0;
}

export interface Hiding {
  state: "withdrawn" | "screened" | "expired";
  /** The setting whose return shows them again. */
  by?: string;
  /** Without it, they are never erased. */
  now?: number;
}

/** Hides a feed's items that meet a condition, and gives the mail of each. */
export function hide(db: Database, feed: string, { state, by, now }: Hiding, condition: string, ...values: Value[]) {
  const hidden = db.all<{ mail: string | null }>(
    `UPDATE items SET state = ?, hidden_by = ?, hidden_on = ?, is_news = 0 WHERE +feed = ? AND ${MAY_BE_HIDDEN} AND ${condition} RETURNING mail`,
    ...[state, by, now && countDay(db, now), feed, ...values],
  );
  if (hidden.length > 0) revise(db, feed);
  return hidden;
}

/** Shows a feed's hidden items that meet a condition as they were, and has the rules see them again. Says whether there were any. */
export function show(db: Database, feed: string, condition: string, ...values: Value[]): boolean {
  const { changes } = db.run(
    `UPDATE items SET hidden_by = NULL, hidden_on = NULL, due = 1, state = CASE WHEN shown NOT NULL THEN 'admitted'
       WHEN followed IS NULL AND EXISTS (SELECT 1 FROM jobs WHERE item = id AND kind = 'follow') THEN 'waiting' ELSE 'dropped' END
     WHERE feed = ? AND ${IS_HIDDEN} AND ${condition}`,
    ...[feed, ...values],
  );
  if (changes > 0) revise(db, feed);
  return changes > 0;
}

export function hiddenAmong(db: Database, items: readonly number[]): number[] {
  return db.column(`SELECT id FROM items WHERE id ${IN_LIST} AND NOT ${IS_LIVE}`, list(items));
}

/** A feed's hidden items whose days to undo are over. */
export function itemsToErase(db: Database, feed: string, today: number): { id: number; state: Hiding["state"] }[] {
  const sql = `SELECT id, state FROM items INDEXED BY items_hidden WHERE feed = ? AND ${IS_HIDDEN} AND hidden_on <= ?`;
  return db.all(sql, feed, today - DAYS_TO_UNDO);
}
