/** Stored mails: their pages, headers and attachments, and the stories that they were split into. */

import { memo } from "../base/memo.ts";
import { senderOf } from "../model/fields.ts";
import type { Attachment, Entry, Extracted, Feed, Mail, MailPage, MailStory } from "../model/index.ts";
import type { Database } from "./database.ts";
import { revise } from "./feeds.ts";
import { keyOf } from "./history.ts";

/** Raise it when the cleaning of mail gets stricter: each feed then cleans its stored mails again. */
export const CLEANING = 3;

/** `cleaning` is lower if the mail's items still need cleaning under the present rules. */
export function saveMail(db: Database, feed: string, document: Extracted, cleaning = CLEANING): void {
  const { mail, delivery, extraction } = document;
  if (!mail || !extraction.issue) return;
  const { key, attachments, ...headers } = mail;
  const { confirms, ...page } = extraction.issue;
  const delivered = delivery && JSON.stringify({ ...delivery, confirms });
  db.run(
    `INSERT INTO mails (feed, key, page, headers, cleaning, delivery) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
       (page, headers, cleaning, delivery, published) = (excluded.page, excluded.headers, excluded.cleaning, coalesce(excluded.delivery, delivery), NULL)`,
    ...[feed, key, JSON.stringify(page), JSON.stringify(headers), cleaning, delivered],
  );
  db.run("DELETE FROM attachments WHERE feed = ? AND mail = ?", feed, key);
  for (const { file, content } of attachments)
    db.run("INSERT OR IGNORE INTO attachments VALUES (?, ?, ?, ?)", feed, key, file, content);
  revise(db, feed);
}

export function hasMails(db: Database, feed: string): boolean {
  return db.has("SELECT 1 FROM mails WHERE feed = ?", feed);
}

export type Headers = Omit<Mail, "key" | "attachments">;

export function headersOf(db: Database, feed: string, key: string): Headers | undefined {
  return db.json("SELECT headers FROM mails WHERE feed = ? AND key = ?", feed, key);
}

/** The mails that have an admitted item, oldest first. `published` is the stamp of the page as it was last written. */
export function admittedMails(db: Database, feed: string) {
  const mails = db.all<{ key: string; published: string | null; headers: string | null }>(
    `SELECT key, published, headers FROM mails WHERE feed = ? AND EXISTS (
       SELECT 1 FROM items WHERE feed = mails.feed AND mail = key AND state = 'admitted'
     ) ORDER BY headers ->> 'date', rowid`,
    feed,
  );
  return mails.map(({ headers, ...mail }) => ({ ...mail, sender: headers ? senderOf(JSON.parse(headers)) : mail.key }));
}

export function mailPage(db: Database, feed: string, key: string): MailPage | undefined {
  return db.json("SELECT page FROM mails WHERE feed = ? AND key = ?", feed, key);
}

type MailItem = { id: number; feed: string; guid: string; mail: string | null };

/** A story's anchor on its mail's page. A whole mail has none. Readers keep links to it, so it is made of the GUID. */
export function anchorOf(db: Database, { id, feed, guid, mail }: MailItem): string | undefined {
  const sql = "SELECT 1 FROM keys WHERE feed = ? AND key = ? AND item = ?";
  return mail && !db.has(sql, feed, keyOf.mail(mail), id) ? `story-${guid.slice(0, 8)}` : undefined;
}

/** A mail's stories in its order, as extracted: rules and `<follow>` may give them titles that the mail lacks. */
export function storiesOfMail(db: Database, feed: string, mail: string): MailStory[] {
  const rows = db.all<{ id: number; guid: string; fields: string }>(
    `SELECT id, guid, fields FROM items INDEXED BY items_by_mail WHERE feed = ? AND mail = ? AND state != 'withdrawn'
     ORDER BY (SELECT place FROM rows JOIN documents ON documents.id = document WHERE item = items.id AND key = mail)`,
    ...[feed, mail],
  );
  return rows.flatMap((row) => {
    const anchor = anchorOf(db, { ...row, feed, mail });
    return anchor ? { anchor, fields: JSON.parse(row.fields) } : [];
  });
}

export function attachmentsOf(db: Database, feed: string, key: string): Pick<Attachment, "file" | "content">[] {
  return db.all("SELECT file, content FROM attachments WHERE feed = ? AND mail = ?", feed, key);
}

export function markMailPublished(db: Database, feed: string, key: string, published: string): void {
  db.run("UPDATE mails SET published = ? WHERE feed = ? AND key = ?", published, feed, key);
}

/** Gives each entry the mail that it came from, if any, also through a merge of merges. */
export function withMails(db: Database, feed: Feed, entries: Entry[]): Entry[] {
  if (!feed.members && !hasMails(db, feed.id)) return entries;
  const mailAt = memo((path: string) => {
    const [id = "", key = ""] = path.split("/");
    const page = mailPage(db, id, key);
    const places = new Map(storiesOfMail(db, id, key).map(({ anchor }, place) => [anchor, place]));
    return page && { path, title: page.title, author: page.author, places };
  });
  return entries.map((entry) => {
    const item = db.get<MailItem>(
      `WITH RECURSIVE chain AS (
         SELECT id, feed, guid, mail, origin FROM items WHERE feed = ? AND guid = ?
         UNION SELECT items.id, items.feed, items.guid, items.mail, items.origin FROM chain JOIN items ON items.id = chain.origin
       ) SELECT id, feed, guid, mail FROM chain WHERE mail NOT NULL`,
      ...[feed.id, entry.guid],
    );
    const found = item && mailAt(`${item.feed}/${item.mail}`);
    if (!found) return entry;
    const { places, ...mail } = found;
    const anchor = anchorOf(db, item);
    return { ...entry, mail: anchor ? { ...mail, story: { anchor, place: places.get(anchor) ?? -1 } } : mail };
  });
}
