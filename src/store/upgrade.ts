/** Stored items for which a migration has left to be worked out what they are compared by. */
import { canonicalLink } from "../html/url.ts";
import type { Content, Fields } from "../model.ts";
import type { Database } from "./database.ts";
import { addKeys } from "./history.ts";
import { keyOf, keysOf } from "./keys.ts";
import { traitsOf } from "./sightings.ts";

export interface Outdated {
  id: number;
  source: string;
  givenId: string | null;
  link: string | null;
  fields: Fields;
}

export function outdatedItems(db: Database, feed: string, most: number): Outdated[] {
  const rows = db.all<Omit<Outdated, "fields"> & { fields: string }>(
    `SELECT id, source, given_id AS givenId, link, fields FROM items INDEXED BY items_without_content
     WHERE feed = ? AND content IS NULL LIMIT ?`,
    ...[feed, most],
  );
  return rows.map((row) => ({ ...row, fields: JSON.parse(row.fields) }));
}

/** It is not stored whether a pattern set its title, so the item is known by its content with that and without. */
export function saveContent(db: Database, feed: string, item: Outdated, content: Content, titled: Content): void {
  const traits = traitsOf(item.fields, content, item.link && canonicalLink(item.link));
  db.run(
    "UPDATE items SET link = ?, title = ?, content = ?, words = ?, print = ? WHERE id = ?",
    ...[traits.link, traits.title, traits.content, traits.words, traits.print, item.id],
  );
  const keys = keysOf({ ...traits, givenId: item.givenId, stated: null }, item.source, []);
  addKeys(db, feed, item.id, [...keys, keyOf.content(titled.hash)]);
}
