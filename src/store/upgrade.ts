/** Upgrades what an earlier release stored, where SQL alone cannot. */
import { canonicalLink } from "../html/url.ts";
import { traitsOf } from "../identity/rows.ts";
import type { Content, Fields, MailPage, Traits } from "../model/index.ts";
import type { Database } from "./database.ts";
import { revise } from "./feeds.ts";
import { addKeys, keysOf } from "./history.ts";
import { toTraits } from "./items.ts";
import { endJob, type Job } from "./jobs.ts";
import { CLEANING, type Headers, headersOf, mailPage } from "./mails.ts";
import { addDuplicateKeys } from "./merge.ts";

/** Computes an item's traits and keys from its fields or, in a merge, from its member's item. */
export function upgradeItem(db: Database, feed: string, job: Job<unknown>, contentOf: (fields: Fields) => Content) {
  const { item, source } = job;
  const sql = "SELECT traits, fields, origin FROM items WHERE id = ?";
  const row = db.get<{ traits: string; fields: string; origin: number | null }>(sql, item);
  if (row?.origin) addDuplicateKeys(db, feed, item);
  else if (row) {
    const [old, fields]: [Traits, Fields] = [JSON.parse(row.traits), JSON.parse(row.fields)];
    const traits = { ...old, ...traitsOf(fields, contentOf(fields), old.link && canonicalLink(old.link)) };
    db.run("UPDATE items SET traits = ? WHERE id = ?", toTraits(traits, old.isShared), item);
    addKeys(db, feed, item, keysOf(traits, source, []));
  }
  endJob(db, item, "upgrade");
}

/** One mail that was cleaned under older privacy rules, with its items and the names of its files. */
export function outdatedMail(db: Database, feed: string) {
  const sql = "SELECT key FROM mails WHERE feed = ? AND cleaning < ? AND page NOT NULL";
  const key = db.value<string>(sql, feed, CLEANING);
  const page = key && mailPage(db, feed, key);
  if (!page) return undefined;
  const ids = db.column<number>("SELECT id FROM items WHERE feed = ? AND mail = ? AND state != 'erased'", feed, key);
  const files = db.column<string>("SELECT file FROM attachments WHERE feed = ? AND mail = ?", feed, key);
  return { key, page, headers: headersOf(db, feed, key), files, ids };
}

/** The headers of the latest mail that has them: of any author, or of the one named. */
export function latestHeaders(db: Database, feed: string, author?: string): Headers | undefined {
  return db.json(
    `SELECT headers FROM mails WHERE feed = ? AND headers IS NOT NULL
     AND (? IS NULL OR ? IN (headers ->> '$.sender.name', headers ->> '$.sender.address')) ORDER BY rowid DESC LIMIT 1`,
    ...[feed, author, author],
  );
}

/** Saves a mail that was cleaned again. Its items, given by `ids`, keep their keys and GUIDs. */
export function saveCleaned(db: Database, feed: string, key: string, ids: number[], { page, items }: Cleaned): void {
  db.transaction(() => {
    const sql = "UPDATE mails SET page = ?, cleaning = ?, published = NULL WHERE feed = ? AND key = ?";
    db.run(sql, JSON.stringify(page), CLEANING, feed, key);
    for (const [index, id] of ids.entries())
      db.run("UPDATE items SET fields = ?, due = 1 WHERE id = ?", JSON.stringify(items[index] ?? {}), id);
    revise(db, feed);
  });
}

type Cleaned = { page: MailPage; items: Fields[] };
