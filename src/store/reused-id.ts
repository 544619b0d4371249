/** Some senders give several mails one Message-ID. The first keeps the key that is made of it, and each other gets its own. */
import { hashOf } from "../base/hash.ts";
import { wordsOf } from "../html/text.ts";
import type { Extracted, MailPage } from "../model/index.ts";
import type { Database } from "./database.ts";

/**
 * Gives the document a key that no other mail of the feed has. Keys are stored, so never change how one is made.
 * Returns nothing for a mail that `retain` has erased, which must not be stored again.
 */
export function underOwnKey(db: Database, feed: string, document: Extracted): Extracted | undefined {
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

/** What is kept of an erased mail. It is stored, so never change how it is made. */
export function remainsOf({ title, date, html }: MailPage): Compared {
  return { title: hashOf(untagged(title)), date, html: hashOf(html) };
}

const untagged = (subject: string) => wordsOf(subject.toLowerCase().replace(/\[[^[\]]*\]/g, " "));

/**
 * A mailing list changes a mail's text and tags its subject, but keeps its date. A mail that is sent again keeps its
 * text.
 */
function isSameMail(a: Compared, b: Compared): boolean {
  const datesDiffer = a.date !== undefined && b.date !== undefined && a.date !== b.date;
  return a.html === b.html || (!datesDiffer && isSameSubject(a.title, b.title));
}

/** Ignores a "[list]" tag and added words without digits, such as a filter's "EXTERNAL:". */
function isSameSubject(a: string, b: string): boolean {
  const [short = "", long = ""] = [untagged(a), untagged(b)].sort((x, y) => x.length - y.length);
  const [words, further] = [short.split(" "), long.split(" ")];
  const added = further.filter((word) => (word === words[0] ? !words.shift() : true));
  return short === long || (words.length === 0 && !/\d/.test(added.join()));
}

/** The key starts the names of the mail's files too, and any field may refer to those. */
function rekeyed(document: Extracted, key: string): Extracted {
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
