/** Some senders give several mails one Message-ID. The first keeps the key that is made of it, and each other gets its own. */
import { hashOf } from "../base/hash.ts";
import { wordsOf } from "../html/text.ts";
import type { Gathered, MailPage } from "../model/index.ts";
import type { Database } from "./database.ts";
import { isPartOf } from "./likeness.ts";
import { mailPage } from "./mails.ts";

/** The document, under a key that no other mail of the feed has. Keys are stored: how one is made never changes. */
export function underOwnKey(db: Database, feed: string, document: Gathered): Gathered {
  const { issue } = document.extraction;
  if (!issue) return document;
  const stored = mailPage(db, feed, document.key);
  const [remains] = db.column<string>(
    "SELECT remains FROM expired_mails WHERE feed = ? AND key = ?",
    feed,
    document.key,
  );
  const isOwn = stored ? isSameMail(stored, issue) : !remains || isSameMail(JSON.parse(remains), remainsOf(issue));
  if (isOwn) return document;
  // With the date in it, a sender's thousandth mail need not be compared with all before.
  return underOwnKey(db, feed, rekeyed(document, hashOf(document.key, issue.date)));
}

type Compared = Pick<MailPage, "title" | "date" | "html">;

/** What is kept of an expired mail. It is stored: how it is made never changes. */
export function remainsOf({ title, date, html }: MailPage): Compared {
  return { title: hashOf(untagged(title)), date, html: hashOf(html) };
}

const untagged = (subject: string) => wordsOf(subject.toLowerCase().replace(/\[[^[\]]*\]/g, " "));

/** A list changes a mail's text and tags its subject, but keeps its date. A mail that is sent again keeps its text. */
function isSameMail(a: Compared, b: Compared): boolean {
  const datesDiffer = a.date !== undefined && b.date !== undefined && a.date !== b.date;
  return a.html === b.html || (!datesDiffer && isSameSubject(a.title, b.title));
}

/** But for a "[list]", a filter's "EXTERNAL:", or words that one release takes out and another leaves. */
function isSameSubject(a: string, b: string): boolean {
  return untagged(a) === untagged(b) || isPartOf(untagged(a), untagged(b), (word) => !/\d/.test(word));
}

/** The key starts the names of the mail's files too, and any field may refer to those. */
function rekeyed(document: Gathered, key: string): Gathered {
  const { key: old, mail, extraction } = document;
  const rename = (text: string) => text.replaceAll(old, key);
  return {
    ...document,
    key,
    hash: key,
    mail: mail && { ...mail, key, attachments: mail.attachments.map((each) => ({ ...each, file: rename(each.file) })) },
    extraction: JSON.parse(rename(JSON.stringify(extraction))),
  };
}
