/** A sample of a folder's mail, for the editor to try patterns on. Headers come first, so that only these mails' bodies are fetched. */
import { groupBy } from "../base/groups.ts";
import { DAY } from "../base/time.ts";
import { senderOf } from "../model/fields.ts";
import type { Document, MailSource } from "../model/index.ts";
import { type FolderReader, type Head, Withheld } from "./imap/reader.ts";
import { isWanted, readMails } from "./mail.ts";

const MOST_ISSUES = 10;
/** Where there are many senders, each has fewer issues, but never under this. */
const FEWEST_ISSUES = 3;
const MOST_MAILS = 200;
const BATCH = 500;

/** Each sender's latest issues, newest first. `imported` is how far back the feed has read. */
export async function latestIssues(
  source: MailSource,
  folder: FolderReader,
  imported = Date.now(),
): Promise<Document[]> {
  const since = Math.max(0, Math.min(imported, Date.now() - source.sinceDays * DAY));
  const start = { uidValidity: await folder.uidValidity(), uid: 0, since, isImporting: true };
  const { uids, last } = await folder.after(start);
  const heads: Head[] = [];
  for (let at = 0; at < uids.length; at += BATCH)
    for (const head of await folder.heads(uids.slice(at, at + BATCH)))
      if (!(head instanceof Withheld) && isWanted(head, source.route)) heads.push(head);

  // Whose newsletter a forward holds is not known before it is read.
  const senders = groupBy(heads, ({ message, mayBeForward }) => (mayBeForward ? "" : senderOf(message.document.mail)));
  const most = Math.max(FEWEST_ISSUES, Math.min(MOST_ISSUES, Math.floor(MOST_MAILS / senders.size)));
  const chosen = [...senders].flatMap(([sender, some]) => some.slice(sender ? -most : -MOST_MAILS));
  const retries = Object.fromEntries(chosen.map(({ uid }) => [uid, 0]));
  const issues: Document[] = [];
  // A cursor at the folder's end reads only the mails that it has to try again.
  const end = { ...start, uid: Math.max(last, ...uids.slice(-1)), isImporting: false, retries };
  for await (const { mails } of readMails(source, folder, end, false))
    issues.unshift(...mails.map(({ document }) => document).reverse());
  return issues.sort((a, b) => (b.mail?.date ?? "").localeCompare(a.mail?.date ?? ""));
}
