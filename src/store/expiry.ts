/** What `retain` hides: the items that left their feed's file long enough ago. */
import { DAY } from "../base/time.ts";
import type { Feed } from "../model/index.ts";
import { type Database, IN_LIST } from "./database.ts";
import { feedState } from "./feeds.ts";
import { hide, IS_HIDDEN, MAY_BE_HIDDEN, show } from "./hiding.ts";
import { markUnscreened } from "./screening.ts";
import { dueItems, itemsInFile, itemsInParts } from "./window.ts";

const OF_FEED = "items INDEXED BY items_by_leaving WHERE feed = ? AND state != 'erased'";

const notYetLeft = (db: Database, feed: string) =>
  db.column<number>(`SELECT id FROM ${OF_FEED} AND left_at IS NULL`, feed);

/** Records when items left the file that was just written. It runs without `retain` too, which may be set later. */
export function noteLeftItems(db: Database, feed: Feed, lastPublished: string | null, now: number): void {
  if (!feed.retain && feedState(db, feed.id)?.published === lastPublished) return;
  const [before, filed] = [new Set(notYetLeft(db, feed.id)), new Set(itemsInFile(db, feed, now))];
  const [left, back] = [[...before].filter((id) => !filed.has(id)), [...filed].filter((id) => !before.has(id))];
  if (left.length > 0) db.run(`UPDATE items SET left_at = ? WHERE id ${IN_LIST}`, now, left);
  if (back.length > 0) db.run(`UPDATE items SET left_at = NULL WHERE id ${IN_LIST}`, back);
}

/** The items that merges' files hold or are about to, and the originals of those. */
export function itemsOfMerges(db: Database, merges: readonly Feed[], now: number): Set<number> {
  const copies = merges.flatMap((merge) => [...notYetLeft(db, merge.id), ...itemsInUse(db, merge, now)]);
  return new Set(
    db.column<number>(
      `WITH RECURSIVE used (id) AS (SELECT value FROM json_each(?) UNION SELECT origin FROM used JOIN items USING (id))
       SELECT id FROM used`,
      copies,
    ),
  );
}

/** Those that belong in the feed's file or a part's, and those that may once the rules have seen them. */
function itemsInUse(db: Database, feed: Feed, now: number): number[] {
  return [...itemsInFile(db, feed, now), ...itemsInParts(db, feed, now), ...dueItems(db, feed, now)];
}

const cutoffOf = ({ retain }: Feed, now: number) => (retain ? now - retain * DAY : Number.MIN_SAFE_INTEGER);

/**
 * Shows expired items again once `retain` or the clock is corrected. After an edit, so are those that the old rules had
 * dropped.
 */
export function undoExpiry(db: Database, feed: Feed, now: number, isEdited = false): void {
  const condition = "state = 'expired' AND (left_at > ? OR ? AND shown IS NULL)";
  db.transaction(() => {
    if (show(db, feed.id, condition, cutoffOf(feed, now), Number(isEdited))) markUnscreened(db, feed.id);
  });
}

/**
 * The items that `retain` should hide. Those that may still become news stay: one whose link is still to be followed,
 * and one that its page still shows if the rules drop it or the feed has `changes`.
 */
export function overdueItems(db: Database, feed: Feed, now: number): number[] {
  const overdue = db.column<number>(
    `SELECT id FROM ${OF_FEED} AND left_at <= ? AND ${MAY_BE_HIDDEN} AND state != 'waiting' AND (origin IS NULL OR shown NOT NULL)
     AND NOT ((state = 'dropped' OR ?) AND mail IS NULL AND EXISTS (SELECT 1 FROM rows WHERE item = items.id))`,
    ...[feed.id, cutoffOf(feed, now), feed.changes.length],
  );
  const used = new Set(overdue.length > 0 ? itemsInUse(db, feed, now) : []);
  return overdue.filter((id) => !used.has(id));
}

/**
 * Hides the items, and says whether they are more than this `retain` has hidden in the last days, and so worth a
 * notice.
 */
export function expire(db: Database, feed: Feed, items: readonly number[], now: number): boolean {
  const by = `retain ${feed.retain}`;
  const sql = `SELECT count(*) FROM items WHERE feed = ? AND ${IS_HIDDEN} AND hidden_by = ?`;
  const lately = db.value<number>(sql, feed.id, by) ?? 0;
  return hide(db, feed.id, { state: "expired", by, now }, `id ${IN_LIST}`, items).length > lately;
}
