/** The links that are still to be followed. That work outlasts a refresh if it fails. */
import { versionOf } from "../base/hash.ts";
import type { Feed, Fields, Follow } from "../model/index.ts";
import type { Database } from "./database.ts";
import { redate } from "./dates.ts";
import { AGAIN, followedOf, itemsInView, patternsOfKind, writeFollowed } from "./followed.ts";

export interface Unfollowed {
  id: number;
  source: string;
  fields: Fields;
  follow: Follow;
  failures: number;
}

type Row = { id: number; source: string; fields: string; follow: string; failures: number };
const toUnfollowed = (row: Row): Unfollowed => ({
  ...row,
  fields: JSON.parse(row.fields),
  follow: JSON.parse(row.follow),
});

/** New items, which stay out of the file until their link is read. */
export function unfollowedItems(db: Database, feed: string): Unfollowed[] {
  const rows = db.all<Row>(
    `SELECT id, source, fields, follow, follow_failures AS failures FROM items INDEXED BY items_to_follow
     WHERE feed = ? AND follow IS NOT NULL AND NOT withdrawn ORDER BY id DESC`,
    feed,
  );
  return rows.map(toUnfollowed);
}

/** Items whose `<follow>` has changed since they were stored, and which stay as they are until their link is read. */
export function itemsToFollowAgain(db: Database, feed: Feed, now: number): Unfollowed[] {
  if (!feed.sources.some(({ patterns }) => patternsOfKind(patterns, "follow").length > 0)) return [];
  const rows = db.all<Row>(
    `SELECT id, source, fields, ${AGAIN} AS follow, follow_failures AS failures FROM items
     WHERE id IN (SELECT value FROM json_each(?)) AND ${AGAIN} IS NOT NULL ORDER BY id DESC`,
    `[${itemsInView(db, feed, now)}]`,
  );
  return rows.map(toUnfollowed);
}

/** Without `fields`, the link is given up, and the item keeps what an earlier `<follow>` gave it. */
export function saveFollowed(db: Database, { id, follow }: Unfollowed, fields: Fields | undefined, now: number): void {
  db.transaction(() => {
    const [before, version] = [followedOf(db, id), versionOf(follow.pattern)];
    const namesDate = follow.pattern.children.some(({ name }) => name === "date");
    redate(db, id, fields?.date, now, namesDate && before.version !== version);
    const followed = writeFollowed({ fields: fields ?? before.fields, version });
    db.run("UPDATE items SET follow = NULL, followed = ?, due = 1 WHERE id = ?", followed, id);
  });
}

export function noteFollowWait(db: Database, item: number, waitsSince: number): void {
  db.run("UPDATE items SET followed = ? WHERE id = ?", writeFollowed({ ...followedOf(db, item), waitsSince }), item);
}

export function countFollowFailure(db: Database, item: number): void {
  db.run("UPDATE items SET follow_failures = follow_failures + 1 WHERE id = ?", item);
}
