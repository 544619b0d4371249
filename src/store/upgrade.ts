/** What an earlier release stored, and what SQL alone cannot bring up to date. */
import { canonicalLink } from "../html/url.ts";
import type { Content, Fields, MailPage } from "../model/index.ts";
import type { Database } from "./database.ts";
import { revise } from "./feeds.ts";
import { addKeys } from "./history.ts";
import { keyOf, keysOf } from "./keys.ts";
import { CLEANING, type Headers, headersOf, mailPage } from "./mails.ts";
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

/** A mail that laxer rules have cleaned, with its items and the names of its files. */
export function outdatedMail(db: Database, feed: string) {
  const [key] = db.column<string>("SELECT key FROM mails WHERE feed = ? AND cleaning < ? LIMIT 1", feed, CLEANING);
  const page = key && mailPage(db, feed, key);
  if (!page) return undefined;
  const rows = db.all<{ id: number; fields: string }>(
    "SELECT id, fields FROM items WHERE feed = ? AND mail = ?",
    feed,
    key,
  );
  return {
    key,
    page,
    headers: headersOf(db, feed, key),
    files: db.column<string>("SELECT file FROM attachments WHERE feed = ? AND mail = ?", feed, key),
    ids: rows.map(({ id }) => id),
    items: rows.map(({ fields }): Fields => JSON.parse(fields)),
  };
}

/** Of the latest mail that has them and, if one is named, is by that author. */
export function latestHeaders(db: Database, feed: string, author?: string): Headers | undefined {
  const [key = ""] = db.column<string>(
    `SELECT key FROM mails WHERE feed = ? AND headers IS NOT NULL
     AND (? IS NULL OR headers ->> '$.sender.name' = ? OR headers ->> '$.sender.address' = ?) ORDER BY rowid DESC LIMIT 1`,
    ...[feed, author, author, author],
  );
  return headersOf(db, feed, key);
}

/** The items keep their keys and GUIDs. */
export function saveCleaned(
  db: Database,
  feed: string,
  key: string,
  page: MailPage,
  items: ReadonlyMap<number, Fields>,
): void {
  db.transaction(() => {
    db.run(
      "UPDATE mails SET page = ?, cleaning = ?, published = NULL WHERE feed = ? AND key = ?",
      JSON.stringify(page),
      CLEANING,
      feed,
      key,
    );
    for (const [id, fields] of items)
      db.run("UPDATE items SET fields = ?, due = 1 WHERE id = ?", JSON.stringify(fields), id);
    revise(db, feed);
  });
}
