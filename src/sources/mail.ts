/** A mail source's new mails. The cursor passes a mail only when it was read, is known to be gone, or is noted to be tried again. */

import { DAY } from "../base/time.ts";
import type { Message } from "../mail/message/index.ts";
import type { Cursor, MailSource, Passed, Route } from "../model/index.ts";
import { SourceError } from "./failures.ts";
import { type FolderReader, type Head, Withheld } from "./imap/reader.ts";
import { Limited } from "./imap/rests.ts";
import { readWithinLimit } from "./mail-limit.ts";
import { meets } from "./mail-route.ts";

const BATCH_MAILS = 50;
const BATCH_BYTES = 10_000_000;
/** While no mail meets the conditions, the cursor is saved only after this many. */
const MOST_UNSAVED = 2000;
/** If more mails than this cannot be fetched in one refresh, the server is failing. */
const MOST_WITHHELD = 20;

export interface MailBatch {
  mails: (Message & { uid: number })[];
  /** The mails that did not meet the conditions. */
  passed: Passed[];
  /** The cursor after these mails. A UID that the caller adds to its `retries` is read again next time. */
  cursor: Required<Cursor>;
  done: number;
  total: number;
}

/** For each sender, its mails with list headers less those without. Only mail that the source does not take is counted here. */
type Senders = Record<string, number>;

/** The source's mails after the cursor, oldest first. `afresh` goes back to where the first import began. It updates `senders`. */
export async function* readMails(
  source: MailSource,
  folder: FolderReader,
  known: Cursor | undefined,
  afresh: boolean,
  senders?: Senders,
): AsyncGenerator<MailBatch> {
  const start = startIn(await folder.uidValidity(), source, known, afresh);
  // The mails are about to be read, and so counted, again.
  if (senders && start !== known) for (const sender in senders) delete senders[sender];
  const found = await folder.after(start);
  const uids = [...new Set([...Object.keys({ ...start.retries, ...start.withheld }).map(Number), ...found.uids])];
  const cursor = { ...start, retries: { ...start.retries }, withheld: { ...start.withheld } };
  const mostWithheld = Object.keys(cursor.withheld).length + MOST_WITHHELD;

  let passed: Passed[] = [];
  for (let done = 0; done < uids.length; ) {
    const batch = await readBatch(folder, source, uids.slice(done, done + BATCH_MAILS), start, senders);
    await advance(cursor, folder, uids.slice(done, done + batch.count), batch.withheld);
    done += batch.count;
    passed.push(...batch.passed);
    const withheld = Object.values(cursor.withheld);
    const failure = withheld.length > mostWithheld ? new SourceError(withheld.at(-1)?.reason ?? "") : batch.limit;
    if (batch.mails.length === 0 && passed.length < MOST_UNSAVED && !failure) continue;
    yield { mails: batch.mails, passed, cursor, done, total: uids.length };
    if (failure) throw failure;
    passed = [];
  }
  if (uids.length === 0 && !start.isImporting && found.last <= cursor.uid) return;
  const end = { ...cursor, uid: Math.max(cursor.uid, found.last), isImporting: false };
  yield { mails: [], passed, cursor: end, done: uids.length, total: uids.length };
}

function startIn(uidValidity: string, { sinceDays }: MailSource, known: Cursor | undefined, afresh: boolean): Cursor {
  if (known?.uidValidity === uidValidity && !afresh) return known;
  const since = Math.min(known?.since ?? Number.POSITIVE_INFINITY, Date.now() - sinceDays * DAY);
  return { uidValidity, uid: 0, since: Math.max(0, since), isImporting: true };
}

async function advance(
  cursor: Required<Cursor>,
  folder: FolderReader,
  uids: number[],
  withheld: Map<number, Withheld>,
) {
  const gone = withheld.size > 0 ? await folder.gone([...withheld.keys()]) : [];
  for (const uid of uids) {
    const reason = gone.includes(uid) ? undefined : withheld.get(uid)?.reason;
    if (reason === undefined) delete cursor.withheld[uid];
    else cursor.withheld[uid] ??= { reason, noticed: Date.now(), received: await folder.dateOf(uid) };
    delete cursor.retries[uid];
    cursor.uid = Math.max(cursor.uid, uid);
  }
}

const passedOf = ({ document: { mail }, routes }: Message): Passed => ({
  key: mail.key,
  routes,
  sender: mail.sender.address.toLowerCase(),
  isListMail: mail.isListMail,
});

/** Reads as many of the mails, from the first, as fit in memory together and the server allows, and says how many that was. */
async function readBatch(folder: FolderReader, source: MailSource, uids: number[], start: Cursor, senders?: Senders) {
  const { route, part, mailbox } = source;
  const withheld = new Map<number, Withheld>();
  const passed: Passed[] = [];
  const wanted: Head[] = [];
  let [bytes, count] = [0, 0];
  for (const head of await folder.heads(uids)) {
    if (bytes > BATCH_BYTES) break;
    const uid = uids[count++] ?? 0;
    if (head instanceof Withheld) withheld.set(uid, head);
    // A server's search by date is exact only to the day, and on some servers does not work at all.
    else if (start.isImporting && Number(head.received) < start.since - 2 * DAY) continue;
    else if (isWanted(head, route)) {
      wanted.push(head);
      bytes += head.size;
    } else passed.push(...(head.inside ?? [passedOf(head.message)]));
  }

  // Before the bodies, which may run into a limit, after which the server cannot be asked anything.
  const headers = wanted.map(({ message }) => passedOf(message));
  await lookBack(folder, route, headers, start.since, senders);
  const bodyOf = await folder.bodies(wanted.filter(({ raw }) => !raw));
  const mails: MailBatch["mails"] = [];
  let limit: Limited | undefined;
  for (const head of wanted) {
    const { uid, size, received, raw = bodyOf(uid) } = head;
    if (raw instanceof Limited) {
      limit = raw;
      // The cursor stops before the first mail that did not come.
      count = Math.min(count, ...[uid, ...withheld.keys()].map((each) => uids.indexOf(each)));
      withheld.clear();
      continue;
    }
    if (raw instanceof Withheld) {
      withheld.set(uid, raw);
      continue;
    }
    const messages = await readWithinLimit(raw, size, { part, received, reader: mailbox.user });
    head.inside = messages.map(passedOf);
    for (const message of messages) {
      if (meets(message.routes, route)) mails.push({ ...message, uid });
      else passed.push(passedOf(message));
    }
  }
  await lookBack(folder, route, mails.map(passedOf), start.since, senders);
  for (const { sender, routes, isListMail } of passed)
    if (senders && isListMail !== undefined && meets(routes, { from: route.from }))
      senders[sender] = (senders[sender] ?? 0) + (isListMail ? 1 : -1);
  return { mails, passed, withheld, count, limit };
}

/** A sender whose newsletters are all older than `since` is still a list sender, whose sign-in codes must stay out. */
async function lookBack(folder: FolderReader, route: Route, seen: Passed[], since: number, senders?: Senders) {
  if (!senders || route.list) return;
  for (const { sender, routes, isListMail } of seen) {
    if (isListMail !== false || !sender.includes("@") || sender in senders || !meets(routes, route)) continue;
    const { mail } = (await folder.listMailBefore(sender, since))?.message.document ?? {};
    senders[sender] = Number(mail?.isListMail === true && mail.sender.address.toLowerCase() === sender);
  }
}

export function isWanted({ inside, message, mayBeForward }: Head, route: Route): boolean {
  return inside ? inside.some(({ routes }) => meets(routes, route)) : mayBeForward || meets(message.routes, route);
}
