/** The published items that a feed's scripts and `<notify>` have yet to hear of. */
import type { Entry, Feed } from "../model/index.ts";
import { type Database, IN_LIST, list } from "./database.ts";
import { toEntry } from "./window.ts";

export interface Unannounced extends Entry {
  id: number;
  /** It is of no first import, and was admitted when it came. */
  isNews: boolean;
  /** The listeners that have heard of it already. */
  told: string[];
  /** Of a merge's item: the feed that brought it. */
  member?: string;
}

export const hasListeners = ({ rules }: Feed) => rules.scripts.length + rules.notifies.length > 0;

/** An item that the rules have dropped has changed, as a price does. If they admit it now, that is news. */
export function mayBeNews(db: Database, feed: Feed, item: number, now: number): void {
  const sql = "UPDATE items SET is_news = 1, arrived = ? WHERE id = ? AND state = 'dropped'";
  if (hasListeners(feed) || feed.mergedInto) db.run(sql, now, item);
}

export function unannouncedItems(db: Database, feed: string): Unannounced[] {
  const rows = db.all<
    Parameters<typeof toEntry>[0] & { id: number; isNews: number; told: string | null; member: string | null }
  >(
    `SELECT id, guid, date, shown, is_news AS isNews, task ->> 'told' AS told,
       (SELECT feed FROM items AS original WHERE original.id = items.origin) AS member
     FROM jobs CROSS JOIN items ON id = item WHERE jobs.feed = ? AND kind = 'announce' AND state = 'admitted'
     ORDER BY run DESC, date DESC, id DESC`,
    feed,
  );
  return rows.map((row) => ({
    ...toEntry(row),
    id: row.id,
    isNews: row.isNews === 1,
    told: row.told?.split(" ") ?? [],
    member: row.member ?? undefined,
  }));
}

const THEIR_JOBS = `kind = 'announce' AND item ${IN_LIST}`;
const idsOf = (items: readonly Unannounced[]) => list(items.map(({ id }) => id));

/** So that it does not hear of them again while another listener fails. */
export function markTold(db: Database, items: readonly Unannounced[], listener: string): void {
  db.run(
    `UPDATE jobs SET task = json_object('told', concat_ws(' ', task ->> 'told', ?)) WHERE ${THEIR_JOBS}`,
    listener,
    idsOf(items),
  );
}

export function markAnnounced(db: Database, items: readonly Unannounced[]): void {
  db.run(`DELETE FROM jobs WHERE ${THEIR_JOBS}`, idsOf(items));
}
