/** Some senders give several mails one Message-ID. The first keeps the key that is made of it, and each other gets its own. */
import { hashOf } from "../base/hash.ts";
import { wordsOf } from "../html/text.ts";
import type { Gathered, MailPage } from "../model/index.ts";
import type { Database } from "./database.ts";

/**
 * The document, under a key that no other mail of the feed has. Keys are stored: how one is made never changes.
 * A mail that `retain` has erased is not stored again, however other patterns would split it.
 */
export function underOwnKey(db: Database, feed: string, document: Gathered): Gathered | undefined {
  const { issue } = document.extraction;
  const sql = "SELECT page, remains FROM mails WHERE feed = ? AND key = ?";
  const stored = issue && db.get<{ page: string | null; remains: string }>(sql, feed, document.key);
  if (!issue || !stored) return document;
  if (isSameMail(JSON.parse(stored.page ?? stored.remains), stored.page ? issue : remainsOf(issue)))
    return stored.page ? document : undefined;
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
  const [short = "", long = ""] = [untagged(a), untagged(b)].sort((x, y) => x.length - y.length);
  const [words, further] = [short.split(" "), long.split(" ")];
  const added = further.filter((word) => (word === words[0] ? !words.shift() : true));
  return short === long || (words.length === 0 && !/\d/.test(added.join()));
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
