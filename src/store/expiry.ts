/** What `retain` does: an item that left its feed's file long enough ago loses its text, and keeps its keys. */
import { DAY } from "../base/time.ts";
import type { Feed } from "../model/index.ts";
import type { Database } from "./database.ts";
import { noteErasure } from "./erase.ts";
import { expireMails } from "./expired-mails.ts";
import { feedState, revise } from "./feeds.ts";
import { itemsOfPart, partsOf } from "./parts.ts";
import { sealed } from "./sealed.ts";
import { dueItems, itemsInFile } from "./window.ts";

const LISTED = "IN (SELECT value FROM json_each(?))";
const OF_FEED = "items INDEXED BY items_by_leaving WHERE feed = ? AND NOT expired";

const notYetLeft = (db: Database, feed: string) =>
  db.column<number>(`SELECT id FROM ${OF_FEED} AND left_at IS NULL`, feed);

/** Notes since when items are out of the file that was just written. It is done without `retain` too, which may come later. */
export function noteLeavers(db: Database, feed: Feed, lastPublished: string | null, now: number): void {
  if (!feed.retain && feedState(db, feed.id)?.published === lastPublished) return;
  const [before, filed] = [new Set(notYetLeft(db, feed.id)), new Set(itemsInFile(db, feed, now))];
  const [left, back] = [[...before].filter((id) => !filed.has(id)), [...filed].filter((id) => !before.has(id))];
  if (left.length > 0) db.run(`UPDATE items SET left_at = ? WHERE id ${LISTED}`, now, `[${left}]`);
  if (back.length > 0) db.run(`UPDATE items SET left_at = NULL WHERE id ${LISTED}`, `[${back}]`);
}

/** The items that the merges' files hold or are about to, with all that those stand for. */
export function itemsOfMerges(db: Database, merges: readonly Feed[], now: number): Set<number> {
  const copies = merges.flatMap((merge) => [...notYetLeft(db, merge.id), ...itemsInUse(db, merge, now)]);
  return new Set(
    db.column<number>(
      `WITH RECURSIVE used (id) AS (SELECT value FROM json_each(?) UNION SELECT origin FROM used JOIN items USING (id))
       SELECT id FROM used`,
      `[${copies}]`,
    ),
  );
}

/** Those that belong in the feed's file or a part's, and those that may once the rules have seen them. */
function itemsInUse(db: Database, feed: Feed, now: number): number[] {
  const parts = feed.split ? partsOf(db, feed.id).flatMap((part) => itemsOfPart(db, feed, part, now)) : [];
  return [...itemsInFile(db, feed, now), ...parts.map(({ item }) => item), ...dueItems(db, feed, now, new Set())];
}

const IS_ON_ITS_PAGE = "mail IS NULL AND EXISTS (SELECT 1 FROM sightings WHERE item = items.id)";

/**
 * The items whose time is up. Those stay that may yet be news: one whose link is still to be followed, and one that its
 * page still shows if the rules keep it out, as they may a price, or if its fields are watched.
 */
export function overdueItems(db: Database, feed: Feed, now: number): number[] {
  if (!feed.retain) return [];
  const overdue = db.column<number>(
    `SELECT id FROM ${OF_FEED} AND left_at <= ? AND (follow IS NULL OR withdrawn) AND (origin IS NULL OR shown NOT NULL)
     AND NOT ((admitted IS 0 OR ?) AND ${IS_ON_ITS_PAGE})`,
    ...[feed.id, now - feed.retain * DAY, feed.changes.length],
  );
  const used = new Set(overdue.length > 0 ? itemsInUse(db, feed, now) : []);
  return overdue.filter((id) => !used.has(id));
}

/** Erases the text of a feed's items and of their copies in merges, and the mails that are left with no other. */
export function expire(db: Database, feed: string, ids: readonly number[]): void {
  db.transaction(() => {
    const items = db.all<{ id: number; title: string | null; words: string | null }>(
      `WITH RECURSIVE gone (id) AS (
         SELECT value FROM json_each(?)
         UNION SELECT items.id FROM gone JOIN items INDEXED BY items_by_origin ON origin = gone.id WHERE shown NOT NULL
       ) SELECT id, title, words FROM gone JOIN items USING (id)`,
      `[${ids}]`,
    );
    for (const { id, title, words } of items) {
      // Without its date, a feed that watches dates would take it for changed.
      db.run(
        `UPDATE items SET expired = 1, title = ?, words = ?, fields = json_object('date', fields ->> 'date'), shown = NULL,
           followed = NULL, follow = NULL, earlier = NULL, due = 0, admitted = 0, unannounced = 0, is_news = 0 WHERE id = ?`,
        ...[title && sealed(title), words && sealed(words), id],
      );
      for (const table of ["part_items", "enclosures"]) db.run(`DELETE FROM ${table} WHERE item = ?`, id);
    }
    expireMails(db, feed, ids);
    revise(db, feed);
    noteErasure(db);
  });
}

/** Since each time costs a copy of the database, items expire once a day, and at once when `terms` are others. */
export function isExpiryDue(db: Database, terms: string, now: number): boolean {
  return !db.get("SELECT 1 FROM upkeep WHERE terms = ? AND expired_at > ? AND expired_at <= ?", terms, now - DAY, now);
}

export function noteExpiry(db: Database, terms: string, now: number): void {
  db.run("UPDATE upkeep SET terms = ?, expired_at = ?", terms, now);
}
