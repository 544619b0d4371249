/** What a feed has seen: every item by its keys, and the items that each document showed last time. */
import type { Database } from "./database.ts";
import { revise } from "./feeds.ts";
import type { Traits } from "./sightings.ts";

/** A stored item. */
export interface Known extends Traits {
  id: number;
  source: string;
  mail: string | null;
  date: number;
  /** Other items have had its link or guid too. */
  sharesLink: number;
  withdrawn: number;
}

const COLUMNS = `items.id, source, mail, date, stated, print, withdrawn, link, title, content, words,
  given_id AS givenId, shares_link AS sharesLink`;

/** The items that have a key, the latest first. */
export function itemsWithKey(db: Database, feed: string, key: string, most = -1): Known[] {
  return db.all(
    `SELECT ${COLUMNS} FROM keys JOIN items ON id = item WHERE keys.feed = ? AND key = ? ORDER BY item DESC LIMIT ?`,
    ...[feed, key, most],
  );
}

/** In the document's order. */
export function shownBy(db: Database, document: number): Known[] {
  return db.all(
    `SELECT ${COLUMNS} FROM sightings JOIN items ON id = item WHERE document = ? ORDER BY place, item DESC`,
    document,
  );
}

export function isShownTwice(db: Database, item: number): boolean {
  return db.column("SELECT 1 FROM sightings WHERE item = ? LIMIT 2", item).length > 1;
}

export function saveShown(db: Database, document: number, items: readonly number[], before: readonly Known[]): void {
  if (items.length === before.length && items.every((item, place) => item === before[place]?.id)) return;
  db.run("DELETE FROM sightings WHERE document = ?", document);
  db.run(
    "INSERT INTO sightings (document, item, place) SELECT ?, value, key FROM json_each(?)",
    document,
    `[${items}]`,
  );
}

/** Takes out of the feed those of the items that no document shows. */
export function withdraw(db: Database, feed: string, items: readonly Known[]): void {
  const { changes } = db.run(
    `UPDATE items SET withdrawn = 1 WHERE id IN (SELECT value FROM json_each(?))
     AND NOT EXISTS (SELECT 1 FROM sightings WHERE item = items.id)`,
    `[${items.map(({ id }) => id)}]`,
  );
  if (changes > 0) revise(db, feed);
}

export function addKeys(db: Database, feed: string, item: number, keys: readonly string[]): void {
  for (const key of keys) db.run("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)", feed, key, item);
}

export function dropKeys(db: Database, feed: string, item: number, keys: readonly string[]): void {
  for (const key of keys) db.run("DELETE FROM keys WHERE feed = ? AND key = ? AND item = ?", feed, key, item);
}
