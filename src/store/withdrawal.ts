/** Items that an edit takes out of their feed. They stay stored, so that undoing the edit brings them back. */
import type { Feed } from "../model/index.ts";
import type { Database } from "./database.ts";
import { revise } from "./feeds.ts";
import { KNOWN, type Known } from "./history.ts";

const idsOf = (items: readonly Known[]) => `[${items.map(({ id }) => id)}]`;

/** Takes out those of the items that no document shows. Each comes back when one does. */
export function withdraw(db: Database, feed: string, items: readonly Known[]): void {
  const { changes } = db.run(
    `UPDATE items SET withdrawn = 1, withdrawn_with = NULL WHERE id IN (SELECT value FROM json_each(?)) AND withdrawn != 1
     AND NOT EXISTS (SELECT 1 FROM sightings WHERE item = items.id)`,
    idsOf(items),
  );
  if (changes > 0) revise(db, feed);
}

/** Takes out, under the name of their `list`, all of a source's items that no page shows as the feed now reads it. */
export function setAside(db: Database, { id, sources }: Feed, source: string, list: string): void {
  db.run(
    `UPDATE items SET withdrawn = 1, withdrawn_with = ? WHERE feed = ? AND source = ? AND mail IS NULL AND NOT withdrawn
     AND NOT EXISTS (SELECT 1 FROM sightings JOIN documents ON documents.id = document
       WHERE item = items.id AND documents.source || recipe IN (SELECT value FROM json_each(?)))`,
    ...[list, id, source, JSON.stringify(sources.map(({ key, recipe }) => key + recipe))],
  );
  revise(db, id);
}

export function bringBack(db: Database, feed: string, list: string): Known[] {
  const items = db.all<Known>(
    `UPDATE items SET withdrawn = 0, due = 1 WHERE feed = ? AND withdrawn = 1 AND withdrawn_with = ? RETURNING ${KNOWN}`,
    ...[feed, list],
  );
  if (items.length > 0) revise(db, feed);
  return items;
}

/** The lists with which at least so many of the items were set aside. */
export function listsOf(db: Database, items: readonly Known[], fewest: number): string[] {
  return db.column(
    `SELECT withdrawn_with FROM items WHERE id IN (SELECT value FROM json_each(?)) AND withdrawn = 1
     AND withdrawn_with NOT NULL GROUP BY withdrawn_with HAVING count(*) >= ?`,
    ...[idsOf(items), fewest],
  );
}

export function withdrawnAmong(db: Database, items: readonly number[]): number[] {
  return db.column("SELECT id FROM items WHERE withdrawn AND id IN (SELECT value FROM json_each(?))", `[${items}]`);
}
