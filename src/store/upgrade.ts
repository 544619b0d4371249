/** What an earlier release stored, and what SQL alone cannot bring up to date. */
import { canonicalLink } from "../html/url.ts";
import type { Content, Fields, MailPage, Traits } from "../model/index.ts";
import type { Database } from "./database.ts";
import { revise } from "./feeds.ts";
import { toTraits } from "./items.ts";
import { endJob, type Job } from "./jobs.ts";
import { addKeys, keysOf } from "./keys.ts";
import { CLEANING, type Headers, headersOf, mailPage } from "./mails.ts";
import { noteTwinKeys } from "./merge.ts";
import { traitsOf } from "./rows.ts";

/** Works out what an item is compared by, from its fields or, in a merge, from its member's item. */
export function upgradeItem(
  db: Database,
  feed: string,
  { item, source }: Job<unknown>,
  contentOf: (fields: Fields) => Content,
): void {
  const row = db.get<{ traits: string; fields: string; origin: number | null }>(
    "SELECT traits, fields, origin FROM items WHERE id = ?",
    item,
  );
  if (row?.origin) noteTwinKeys(db, feed, item);
  else if (row) {
    const [old, fields]: [Traits, Fields] = [JSON.parse(row.traits), JSON.parse(row.fields)];
    const traits = { ...old, ...traitsOf(fields, contentOf(fields), old.link && canonicalLink(old.link)) };
    db.run("UPDATE items SET traits = ? WHERE id = ?", toTraits(traits, old.isShared), item);
    addKeys(db, feed, item, keysOf(traits, source, []));
  }
  endJob(db, item, "upgrade");
}

/** A mail that laxer rules have cleaned, with its items and the names of its files. */
export function outdatedMail(db: Database, feed: string) {
  const [key] = db.column<string>(
    "SELECT key FROM mails WHERE feed = ? AND cleaning < ? AND page NOT NULL LIMIT 1",
    feed,
    CLEANING,
  );
  const page = key && mailPage(db, feed, key);
  if (!page) return undefined;
  const rows = db.all<{ id: number; fields: string }>(
    "SELECT id, fields FROM items WHERE feed = ? AND mail = ? AND state != 'erased'",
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
