import type { Attachment, Mail, MailPage } from "../model.ts";
import type { Database } from "./database.ts";
import { revise } from "./feeds.ts";

export function saveMail(db: Database, feed: string, { key, attachments }: Mail, page: MailPage): void {
  db.run("INSERT OR REPLACE INTO mails VALUES (?, ?, NULL, ?)", feed, key, JSON.stringify(page));
  for (const { file, content } of attachments)
    db.run("INSERT OR IGNORE INTO attachments VALUES (?, ?, ?, ?)", feed, key, file, content);
  revise(db, feed);
}

/** The mails that have an admitted item, each with what stands for its page as it was last written. */
export function admittedMails(db: Database, feed: string): { key: string; published: string | null }[] {
  return db.all(
    `SELECT key, published FROM mails WHERE feed = ? AND EXISTS (
       SELECT 1 FROM items WHERE feed = mails.feed AND mail = key AND mail IS NOT NULL AND admitted AND NOT withdrawn
     )`,
    feed,
  );
}

export function mailPage(db: Database, feed: string, key: string): MailPage | undefined {
  const [page] = db.column<string>("SELECT page FROM mails WHERE feed = ? AND key = ?", feed, key);
  return page === undefined ? undefined : JSON.parse(page);
}

export function attachmentsOf(db: Database, feed: string, key: string): Pick<Attachment, "file" | "content">[] {
  return db.all("SELECT file, content FROM attachments WHERE feed = ? AND mail = ?", feed, key);
}

export function markMailPublished(db: Database, feed: string, key: string, published: string): void {
  db.run("UPDATE mails SET published = ? WHERE feed = ? AND key = ?", published, feed, key);
}
