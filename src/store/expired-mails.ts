/** A mail's page and files go with the last of its items. Enough stays to know it when it is read again. */
import type { Batch } from "../model/index.ts";
import type { Database } from "./database.ts";
import { mailPage } from "./mails.ts";
import { dropNoticesOfMails } from "./notices.ts";
import { remainsOf, underOwnKey } from "./reused-id.ts";

/** Of the mails that brought or showed these items, erases those that have no other. */
export function expireMails(db: Database, feed: string, items: readonly number[]): void {
  const keys = db.column<string>(
    `WITH listed (item) AS (SELECT value FROM json_each(?)), touched (key) AS (
       SELECT mail FROM listed JOIN items ON id = item
       UNION SELECT key FROM listed JOIN sightings USING (item) JOIN documents ON id = document
     ) SELECT key FROM touched CROSS JOIN mails USING (key) WHERE feed = ?
       AND NOT EXISTS (SELECT 1 FROM items INDEXED BY items_by_mail WHERE feed = mails.feed AND mail = key AND NOT expired)`,
    ...[`[${items}]`, feed],
  );
  dropNoticesOfMails(db, feed, keys);
  for (const key of keys) {
    const page = mailPage(db, feed, key);
    if (page)
      db.run("INSERT OR REPLACE INTO expired_mails VALUES (?, ?, ?)", feed, key, JSON.stringify(remainsOf(page)));
    db.run("DELETE FROM attachments WHERE feed = ? AND mail = ?", feed, key);
    for (const table of ["mails", "deliveries"]) db.run(`DELETE FROM ${table} WHERE feed = ? AND key = ?`, feed, key);
  }
}

/** An expired mail is not stored again, however other patterns would split it. */
export function withoutExpiredMails(db: Database, feed: string, batch: Batch): Batch {
  if (!batch.documents[0]?.mail || !db.get("SELECT 1 FROM expired_mails WHERE feed = ?", feed)) return batch;
  const isExpired = (key: string) => db.get("SELECT 1 FROM expired_mails WHERE feed = ? AND key = ?", feed, key);
  return { ...batch, documents: batch.documents.filter((document) => !isExpired(underOwnKey(db, feed, document).key)) };
}
