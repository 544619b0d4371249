/** Work on items that outlasts a refresh if it fails: links to follow, and news for scripts. */
import type { Entry, Fields, Follow } from "../model/index.ts";
import type { Database } from "./database.ts";
import { redate } from "./verdicts.ts";
import { toEntry } from "./window.ts";

export interface Unfollowed {
  id: number;
  source: string;
  fields: Fields;
  follow: Follow;
  failures: number;
}

export function unfollowedItems(db: Database, feed: string): Unfollowed[] {
  const rows = db.all<{ id: number; source: string; fields: string; follow: string; failures: number }>(
    `SELECT id, source, fields, follow, follow_failures AS failures FROM items INDEXED BY items_to_follow
     WHERE feed = ? AND follow IS NOT NULL AND NOT withdrawn ORDER BY id DESC`,
    feed,
  );
  return rows.map((row) => ({ ...row, fields: JSON.parse(row.fields), follow: JSON.parse(row.follow) }));
}

export function saveFollowed(db: Database, item: number, fields: Fields, now: number): void {
  db.transaction(() => {
    redate(db, item, fields.date, now);
    db.run("UPDATE items SET follow = NULL, followed = ? WHERE id = ?", JSON.stringify(fields), item);
  });
}

export function countFollowFailure(db: Database, item: number): void {
  db.run("UPDATE items SET follow_failures = follow_failures + 1 WHERE id = ?", item);
}

export function unannouncedItems(db: Database, feed: string): (Entry & { id: number })[] {
  const rows = db.all<{ id: number; guid: string; date: number; shown: string }>(
    `SELECT id, guid, date, shown FROM items INDEXED BY items_to_announce
     WHERE feed = ? AND unannounced AND admitted AND NOT withdrawn ORDER BY run DESC, date DESC, id DESC`,
    feed,
  );
  return rows.map((row) => ({ ...toEntry(row), id: row.id }));
}

export function markAnnounced(db: Database, items: readonly number[]): void {
  db.run("UPDATE items SET unannounced = 0 WHERE id IN (SELECT value FROM json_each(?))", JSON.stringify(items));
}
