/** The feeds into which `split` divides one: a part for each value of the field. */
import { hashOf } from "../base/hash.ts";
import { slugOf } from "../html/text.ts";
import type { Feed, Fields } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import { type Database, IN_LIST } from "./database.ts";

export interface Part {
  id: number;
  value: string;
  /** The name of its files. It never changes. */
  name: string;
  /** Both are null while it has no files. */
  title: string | null;
  published: string | null;
  shown: number;
}

export function partsOf(db: Database, feed: string): Part[] {
  return db.all("SELECT id, value, name, title, published, shown FROM parts WHERE feed = ? ORDER BY name", feed);
}

export function valuesOf({ split }: Feed, fields: Fields | undefined): string[] {
  return [...new Set([(split && fields?.[split]) || []].flat())];
}

/**
 * Puts an item into the parts of its values, and into no other. Returns false if the limit on parts kept it out of one.
 */
export function assignParts(db: Database, feed: Feed, item: number, shown: Fields | undefined): boolean {
  db.run("DELETE FROM entries WHERE item = ?", item);
  const parts = valuesOf(feed, shown).map((value) => partFor(db, feed.id, value));
  for (const part of parts.filter(Boolean))
    db.run("INSERT INTO entries SELECT ?, run, date, id FROM items WHERE id = ?", part, item);
  return parts.every(Boolean);
}

function partFor(db: Database, feed: string, value: string): number | undefined {
  const known = db.value<number>("SELECT id FROM parts WHERE feed = ? AND value = ?", feed, value);
  const isFull = () => db.has("SELECT 1 FROM parts WHERE feed = ? LIMIT 1 OFFSET ?", feed, LIMITS.parts - 1);
  if (known) return known;
  if (isFull()) dropEmptyParts(db, feed);
  if (isFull()) return undefined;
  const slug = slugOf(value, 80);
  const isFree = slug && !db.has("SELECT 1 FROM parts WHERE feed = ? AND name = ?", feed, slug);
  const name = isFree ? slug : `${slug ?? "x"}-${hashOf(value).slice(0, 8)}`;
  return Number(db.run("INSERT INTO parts (feed, value, name) VALUES (?, ?, ?)", feed, value, name).lastInsertRowid);
}

/** Changes whenever what one of the items shows does. */
export function lastChangeOf(db: Database, items: readonly number[]): number | undefined {
  return db.value<number>(`SELECT max(seq) FROM log WHERE item ${IN_LIST}`, items);
}

export function savePart(db: Database, { id, title, published, shown }: Part): void {
  db.run("UPDATE parts SET title = ?, published = ?, shown = ? WHERE id = ?", title, published, shown, id);
}

export function dropEmptyParts(db: Database, feed: string): void {
  db.run("DELETE FROM parts WHERE feed = ? AND NOT EXISTS (SELECT 1 FROM entries WHERE part = parts.id)", feed);
}
