import { senderOf } from "../model/fields.ts";
import type { Attachment, Delivery, Gathered, Mail, MailPage, MailStory, Passed, Routed } from "../model/index.ts";
import type { Database } from "./database.ts";
import { revise } from "./feeds.ts";
import { keyOf } from "./keys.ts";

/** Raise it when the cleaning of mail gets stricter: each feed then cleans its stored mails again. */
export const CLEANING = 2;

/** `cleaning` is lower where the mail's items stay as an earlier release made them. */
export function saveMail(
  db: Database,
  feed: string,
  { mail, delivery, extraction }: Gathered,
  cleaning = CLEANING,
): void {
  if (!mail || !extraction.issue) return;
  const { key, attachments, ...headers } = mail;
  const { confirms, ...page } = extraction.issue;
  db.run(
    `INSERT INTO mails (feed, key, page, headers, cleaning, delivery) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
       (page, headers, cleaning, delivery, published) = (excluded.page, excluded.headers, excluded.cleaning, coalesce(excluded.delivery, delivery), NULL)`,
    ...[
      feed,
      key,
      JSON.stringify(page),
      JSON.stringify(headers),
      cleaning,
      delivery && JSON.stringify({ ...delivery, confirms }),
    ],
  );
  db.run("DELETE FROM attachments WHERE feed = ? AND mail = ?", feed, key);
  for (const { file, content } of attachments)
    db.run("INSERT OR IGNORE INTO attachments VALUES (?, ?, ?, ?)", feed, key, file, content);
  revise(db, feed);
}

/** For the mails among these that were stored without their headers. */
export function addDeliveries(
  db: Database,
  feed: string,
  passed: readonly Passed[],
  place: Omit<Delivery, keyof Routed>,
): void {
  const sql = "UPDATE mails SET delivery = ? WHERE feed = ? AND key = ? AND delivery IS NULL AND page NOT NULL";
  db.transaction(() => {
    for (const { key, ...routed } of passed) db.run(sql, JSON.stringify({ ...place, ...routed }), feed, key);
  });
}

export function markUnscreened(db: Database, feed: string): void {
  db.run("UPDATE feeds SET screened = NULL WHERE id = ?", feed);
}

export function hasMails(db: Database, feed: string): boolean {
  return db.get("SELECT 1 FROM mails WHERE feed = ?", feed) !== undefined;
}

export type Headers = Omit<Mail, "key" | "attachments">;

export function headersOf(db: Database, feed: string, key: string): Headers | undefined {
  const [headers] = db.column<string | null>("SELECT headers FROM mails WHERE feed = ? AND key = ?", feed, key);
  return headers ? JSON.parse(headers) : undefined;
}

/** The mails that have an admitted item, oldest first, each with what stands for its page as it was last written. */
export function admittedMails(
  db: Database,
  feed: string,
): { key: string; published: string | null; sender?: string }[] {
  const mails = db.all<{ key: string; published: string | null; headers: string | null }>(
    `SELECT key, published, headers FROM mails WHERE feed = ? AND EXISTS (
       SELECT 1 FROM items WHERE feed = mails.feed AND mail = key AND state = 'admitted'
     ) ORDER BY headers ->> 'date', rowid`,
    feed,
  );
  return mails.map(({ key, published, headers }) => ({
    key,
    published,
    sender: headers ? senderOf(JSON.parse(headers)) : undefined,
  }));
}

export function mailPage(db: Database, feed: string, key: string): MailPage | undefined {
  const [page] = db.column<string | null>("SELECT page FROM mails WHERE feed = ? AND key = ?", feed, key);
  return page ? JSON.parse(page) : undefined;
}

/** The id of a story's place on its mail's page. A whole mail has none. Readers keep links to it, so it rests on the GUID. */
export function anchorOf(
  db: Database,
  item: { id: number; feed: string; guid: string; mail: string | null },
): string | undefined {
  const { id, feed, guid, mail } = item;
  const isStory =
    mail && !db.get("SELECT 1 FROM keys WHERE feed = ? AND key = ? AND item = ?", feed, keyOf.mail(mail), id);
  return isStory ? `story-${guid.slice(0, 8)}` : undefined;
}

/** In the mail's order, and as they were extracted: rules and `<follow>` may give them titles that the mail lacks. */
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
