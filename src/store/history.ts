/** What a feed has seen: every item by its keys, and the items that each document showed last time. */
import type { Database } from "./database.ts";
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

export const KNOWN = `items.id, source, mail, date, stated, print, withdrawn, link, title, content, words,
  given_id AS givenId, shares_link AS sharesLink`;

/** The items that have a key, the latest first. */
export function itemsWithKey(db: Database, feed: string, key: string, most = -1): Known[] {
  // SQLite compiles a statement again at each use if its LIMIT is a bare parameter.
  return db.all(
    `SELECT ${KNOWN} FROM keys JOIN items ON id = item WHERE keys.feed = ? AND key = ? ORDER BY item DESC LIMIT ? + 0`,
    ...[feed, key, most],
  );
}

/** In the document's order. */
export function shownBy(db: Database, document: number): Known[] {
  return db.all(
    `SELECT ${KNOWN} FROM sightings JOIN items ON id = item WHERE document = ? ORDER BY place, item DESC`,
    document,
  );
}

/** Those that are not withdrawn, in a database of one feed. */
export function itemsOfDocument(db: Database, key: string): number[] {
  return db.column(
    `SELECT item FROM documents JOIN sightings ON document = documents.id JOIN items ON items.id = item
     WHERE key = ? AND NOT withdrawn ORDER BY place`,
    key,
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

export function addKeys(db: Database, feed: string, item: number, keys: readonly string[]): void {
  for (const key of keys) db.run("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)", feed, key, item);
}

export function dropKeys(db: Database, feed: string, item: number, keys: readonly string[]): void {
  for (const key of keys) db.run("DELETE FROM keys WHERE feed = ? AND key = ? AND item = ?", feed, key, item);
}
