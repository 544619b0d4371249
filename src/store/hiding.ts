/** What an edit or `retain` takes away is hidden at once, can be shown again, and is erased only days later. */
import { DAY } from "../base/time.ts";
import { type Database, IN_LIST, type Value } from "./database.ts";
import { revise } from "./feeds.ts";

/**
 * The program must run on this many different days before it erases, so that neither a wrong clock nor a holiday
 * hastens that.
 */
export const DAYS_TO_UNDO = 7;

export const IS_HIDDEN = "state IN ('withdrawn', 'screened', 'expired')";
export const IS_LIVE = "state IN ('waiting', 'new', 'admitted', 'dropped')";
/**
 * Mail that is left out on a guess has no `hidden_on`, and is not erased. An edit or `retain` can still hide it for
 * good.
 */
export const MAY_BE_HIDDEN = `(${IS_LIVE} OR state = 'screened' AND hidden_on IS NULL)`;

/** Counts today among the days on which the program has run, and gives their number. */
export function countDay(db: Database, now: number): number {
  const date = `(${Math.floor(now / DAY)})`;
  db.run("UPDATE upkeep SET days = days + 1, dates = substr(? || dates, 1, 200) WHERE NOT instr(dates, ?)", date, date);
  return db.value("SELECT days FROM upkeep") ?? 0;
}

interface Hiding {
  state: "withdrawn" | "screened" | "expired";
  /** The setting that shows them again if the user goes back to it. */
  by?: string;
  /** Without a time, they are never erased. */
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
  return db.column(`SELECT id FROM items WHERE id ${IN_LIST} AND NOT ${IS_LIVE}`, items);
}

/** A feed's items that have been hidden for `DAYS_TO_UNDO`. */
export function itemsToErase(db: Database, feed: string, today: number): { id: number; state: Hiding["state"] }[] {
  const sql = `SELECT id, state FROM items INDEXED BY items_hidden WHERE feed = ? AND ${IS_HIDDEN} AND hidden_on <= ?`;
  return db.all(sql, feed, today - DAYS_TO_UNDO);
}
