/** Work that is still to be done for an item. It is stored, so that a later refresh can retry it. */

import type { Entry, Feed } from "../model/index.ts";
import { type Database, IN_LIST } from "./database.ts";

type Kind = "follow" | "measure" | "announce" | "upgrade";

export interface Job<Task> {
  item: number;
  /** The key of the item's source. */
  source: string;
  failures: number;
  task: Task;
}

export function addJob(db: Database, item: number, kind: Kind, task: object = {}, failures = 0): void {
  const sql = "INSERT OR REPLACE INTO jobs SELECT id, ?, feed, ?, ? FROM items WHERE id = ?";
  db.run(sql, kind, failures, JSON.stringify(task), item);
}

export function endJob(db: Database, item: number, kind: Kind): void {
  db.run("DELETE FROM jobs WHERE item = ? AND kind = ?", item, kind);
}

/** The jobs of the items that meet a condition: those with the fewest failures first, then the newest. */
export function jobsOf<Task>(db: Database, feed: string, kind: Kind, condition = "1"): Job<Task>[] {
  const rows = db.all<Job<string>>(
    `SELECT item, source, failures, task FROM jobs CROSS JOIN items ON id = item WHERE jobs.feed = ? AND kind = ? AND ${condition}
     ORDER BY failures, run DESC, date DESC, id DESC`,
    ...[feed, kind],
  );
  return rows.map((row) => ({ ...row, task: JSON.parse(row.task) }));
}

export interface Unannounced extends Entry {
  id: number;
  /** It is not from a first import, and the rules admitted it on arrival. */
  isNews: 0 | 1;
  /** The scripts and `<notify>` rules that have had it. An entry with "!" records a refused try. */
  told: string[];
  /** In a merge: the member that it came from. */
  member: string | null;
}

export const hasListeners = ({ rules }: Feed) => rules.scripts.length + rules.notifies.length > 0;

/** Call it when an item changes, as a price does. If the rules had dropped it and now admit it, it is pushed. */
export function markIfNews(db: Database, feed: Feed, item: number, now: number): void {
  const sql = "UPDATE items SET is_news = 1, arrived = ? WHERE id = ? AND state = 'dropped'";
  if (hasListeners(feed) || feed.mergedInto) db.run(sql, now, item);
}

export function unannouncedItems(db: Database, feed: string): Unannounced[] {
  const rows = db.all<Omit<Unannounced, "fields" | "told"> & { shown: string; told: string | null }>(
    `SELECT id, guid, date, shown, is_news AS isNews, task ->> 'told' AS told,
       (SELECT feed FROM items AS original WHERE original.id = items.origin) AS member
     FROM jobs CROSS JOIN items ON id = item WHERE jobs.feed = ? AND kind = 'announce' AND state = 'admitted'
     ORDER BY run DESC, date DESC, id DESC`,
    feed,
  );
  return rows.map(({ shown, told, ...row }) => ({ ...row, fields: JSON.parse(shown), told: told?.split(" ") ?? [] }));
}

const THEIR_JOBS = `kind = 'announce' AND item ${IN_LIST}`;
const idsOf = (items: readonly Unannounced[]) => items.map(({ id }) => id);

/** Keeps a listener from getting the items again while another listener fails. */
export function markTold(db: Database, items: readonly Unannounced[], listener: string): void {
  const sql = `UPDATE jobs SET task = json_object('told', concat_ws(' ', task ->> 'told', ?)) WHERE ${THEIR_JOBS}`;
  db.run(sql, listener, idsOf(items));
}

export function markAnnounced(db: Database, items: readonly Unannounced[]): void {
  db.run(`DELETE FROM jobs WHERE ${THEIR_JOBS}`, idsOf(items));
}
