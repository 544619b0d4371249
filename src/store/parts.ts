/** The feeds into which `split` divides one: a part for each value of the field. */
import { hashOf } from "../base/hash.ts";
import { slugOf } from "../html/text.ts";
import type { Feed, Fields } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import type { Database } from "./database.ts";
import { BURST } from "./window.ts";

export interface Part {
  id: number;
  value: string;
  /** Of its files. It never changes. */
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

/** Puts an item into the parts of its values, and into no other. Says whether each had room. */
export function assignParts(db: Database, feed: Feed, item: number, shown: Fields | undefined): boolean {
  db.run("DELETE FROM part_items WHERE item = ?", item);
  const parts = valuesOf(feed, shown).map((value) => partFor(db, feed.id, value));
  for (const part of parts.filter(Boolean)) {
    db.run(
      `INSERT INTO part_items SELECT ?, run, date, items.id, revision FROM items JOIN feeds ON feeds.id = feed
       WHERE items.id = ?`,
      ...[part, item],
    );
  }
  return parts.every(Boolean);
}

function partFor(db: Database, feed: string, value: string): number | undefined {
  const [known] = db.column<number>("SELECT id FROM parts WHERE feed = ? AND value = ?", feed, value);
  const isFull = () => db.get("SELECT 1 FROM parts WHERE feed = ? LIMIT 1 OFFSET ?", feed, LIMITS.parts - 1);
  if (known) return known;
  if (isFull()) dropEmptyParts(db, feed);
  if (isFull()) return undefined;
  const slug = slugOf(value, 80);
  const isFree = slug && !db.get("SELECT 1 FROM parts WHERE feed = ? AND name = ?", feed, slug);
  const name = isFree ? slug : `${slug ?? "x"}-${hashOf(value).slice(0, 8)}`;
  return Number(db.run("INSERT INTO parts (feed, value, name) VALUES (?, ?, ?)", feed, value, name).lastInsertRowid);
}

const NEWEST_FIRST = "ORDER BY part_items.run DESC, part_items.date DESC, item DESC";

/** The items of its file, chosen as the whole feed's are, each with the revision at which it last changed. */
export function itemsOfPart(db: Database, feed: Feed, { id }: Part, now: number) {
  const itemsWhere = (condition: string, most: number, ...values: (string | number)[]) =>
    db.all<{ item: number; revision: number; arrived: number; mail: string | null }>(
      `SELECT item, revision, arrived, mail FROM part_items JOIN items ON items.id = item
       WHERE part = ? AND admitted AND NOT withdrawn AND ${condition} ${NEWEST_FIRST} LIMIT ?`,
      ...[id, ...values, most],
    );
  const isBurst = ({ arrived }: { arrived: number }) => arrived > now - BURST;
  const kept = itemsWhere("1", feed.keep);
  const last = kept[feed.keep - 1];
  const mails = new Set(kept.flatMap(({ mail }) => mail ?? []));
  if (!last || (!isBurst(last) && mails.size === 0)) return kept;
  // A part may hold years of mail, so it is read back only to the earliest run that can matter.
  const since = isBurst(last) ? Number.MIN_SAFE_INTEGER : earliestRun(db, feed.id, last.item, mails, now);
  const rows = itemsWhere("part_items.run >= ?", -1, since);
  return rows.filter((row, index) => index < feed.keep || isBurst(row) || mails.has(row.mail ?? ""));
}

/** Among the item, the items of the mails, and the feed's of the last two days. */
function earliestRun(db: Database, feed: string, item: number, mails: ReadonlySet<string>, now: number): number {
  const [run = 0] = db.column<number>(
    `SELECT min(run) FROM part_items WHERE item IN (SELECT ?
       UNION ALL SELECT id FROM items INDEXED BY items_by_mail WHERE feed = ? AND mail IN (SELECT value FROM json_each(?))
       UNION ALL SELECT id FROM items INDEXED BY items_by_arrival WHERE feed = ? AND arrived > ?)`,
    ...[item, feed, JSON.stringify([...mails]), feed, now - BURST],
  );
  return run;
}

export function savePart(db: Database, { id, title, published, shown }: Part): void {
  db.run("UPDATE parts SET title = ?, published = ?, shown = ? WHERE id = ?", title, published, shown, id);
}

export function dropEmptyParts(db: Database, feed: string): void {
  db.run("DELETE FROM parts WHERE feed = ? AND NOT EXISTS (SELECT 1 FROM part_items WHERE part = parts.id)", feed);
}
