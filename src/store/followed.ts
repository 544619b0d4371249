/** What an item's link gave, and what becomes of that when its `<follow>` is added, edited or removed. */
import { versionOf } from "../base/hash.ts";
import { isWebUrl } from "../html/url.ts";
import type { Feed, Fields, Follow, Pattern } from "../model/index.ts";
import { MASK } from "../secrets/mask.ts";
import type { Database } from "./database.ts";
import { sourceState, type Visit } from "./sources.ts";
import { itemsInFile } from "./window.ts";

export interface Followed {
  fields: Fields;
  /** Of the `<follow>` that gave them. Earlier releases did not store it. */
  version?: string;
  /** What is to be read in their place. It is not in the column `follow`, which keeps an item out of the file. */
  again?: Follow;
  /** A further page of the article failed, and is still to be tried. */
  isPartial?: boolean;
  /** When the link first had to wait for its host. */
  waitsSince?: number;
}

/** The column `followed` holds the fields, and the rest under this key, which no field can have. */
const KEY = "<follow>";
export const AGAIN = `followed ->> '$."${KEY}".again'`;

export function readFollowed(stored: string | null | undefined): Followed {
  const { [KEY]: rest, ...fields } = JSON.parse(stored ?? "{}");
  return { fields, ...rest };
}

export function writeFollowed({ fields, ...rest }: Followed): string {
  return JSON.stringify({ ...fields, [KEY]: rest });
}

export function followedOf(db: Database, item: number): Followed {
  return readFollowed(db.column<string | null>("SELECT followed FROM items WHERE id = ?", item)[0]);
}

/** Has the link of an item that is already in the file read again, for the pages that it lacks. */
export function markPartial(db: Database, item: number, again: Follow): void {
  const followed = writeFollowed({ ...followedOf(db, item), again, isPartial: true });
  db.run("UPDATE items SET followed = ? WHERE id = ?", followed, item);
}

const UNDO = "UPDATE items SET follow = NULL, followed = NULL, due = 1 WHERE coalesce(follow, followed) IS NOT NULL";

/** Gives a stored item the `<follow>` that edited patterns have for it, or none. */
export function setFollow(db: Database, item: number, follow: Follow | undefined): void {
  if (!follow) {
    db.run(`${UNDO} AND id = ?`, item);
    return;
  }
  const waiting = db.run(
    "UPDATE items SET follow = ? WHERE id = ? AND follow IS NOT NULL",
    JSON.stringify(follow),
    item,
  );
  if (waiting.changes > 0) return;
  const followed = followedOf(db, item);
  const again = followed.version === versionOf(follow.pattern) && !followed.isPartial ? undefined : follow;
  db.run(
    "UPDATE items SET followed = ?, follow_failures = 0 WHERE id = ?",
    writeFollowed({ ...followed, again }),
    item,
  );
}

/** After an edit of a source's patterns, does the same for its items that have left the page. */
export function adoptFollow({ db, feed, source, now }: Visit): void {
  const before = sourceState(db, feed.id, source.key);
  if (!before || before.recipe === source.recipe || before.approach === source.approach) return;
  const [pattern, other] = patternsOfKind(source.patterns, "follow");
  if (!pattern) db.run(`${UNDO} AND feed = ? AND source = ?`, feed.id, source.key);
  // It is not stored which of several <item>s an item came from, nor whom a mail's links must not name.
  if (!pattern || other || patternsOfKind(source.patterns, "item").length > 1) return;
  const rows = db.all<{ id: number; url: string | undefined }>(
    `SELECT id, coalesce(follow ->> '$.url', fields ->> '$.link') AS url FROM items
     WHERE feed = ? AND source = ? AND mail IS NULL AND (follow IS NOT NULL OR id IN (SELECT value FROM json_each(?)))`,
    ...[feed.id, source.key, `[${itemsInView(db, feed, now)}]`],
  );
  // A link whose secret is masked leads nowhere.
  for (const { id, url } of rows) if (isWebUrl(url) && !url.includes(MASK)) setFollow(db, id, { url, pattern });
}

/** The items in the feed's file, and those on its pages that the rules keep out, perhaps for want of their text. */
export function itemsInView(db: Database, feed: Feed, now: number): number[] {
  return db.column(
    `SELECT value FROM json_each(?)
     UNION SELECT item FROM documents JOIN sightings ON document = documents.id JOIN items ON items.id = item
     WHERE documents.feed = ? AND key GLOB 'page *' AND admitted = 0`,
    ...[`[${itemsInFile(db, feed, now)}]`, feed.id],
  );
}

export function patternsOfKind(patterns: readonly Pattern[], kind: Pattern["kind"]): Pattern[] {
  return patterns.flatMap((pattern) => (pattern.kind === kind ? [pattern] : patternsOfKind(pattern.children, kind)));
}
