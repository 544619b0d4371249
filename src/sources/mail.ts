import type { FetchMessageObject, ImapFlow } from "imapflow";
import { LIMITS } from "../limits.ts";
import type { Cursor, MailSource } from "../model.ts";
import { DAY } from "../time.ts";
import { SourceError } from "./failures.ts";
import { type Folder, inFolder } from "./imap/folder.ts";
import { readWithinLimit } from "./mail-limit.ts";
import { mayBeForward, meets } from "./mail-route.ts";
import { type Message, readMessages } from "./message/index.ts";

const BATCH_MAILS = 50;
const BATCH_BYTES = 10_000_000;

export interface MailBatch {
  mails: { uid: number; document: Message["document"] }[];
  /** Just past these mails. Those that are added to its `retries` come again next time. */
  cursor: Required<Cursor>;
  done: number;
  total: number;
}

/** The source's mails after the cursor, oldest first. `afresh` goes back to where the first import began. */
export async function* readMails(
  source: MailSource,
  connection: () => Promise<ImapFlow>,
  known: Cursor | undefined,
  afresh: boolean,
): AsyncGenerator<MailBatch> {
  const visit = async <Result>(work: (folder: Folder) => Promise<Result>) =>
    inFolder(await connection(), source.mailbox, source.folder, work);
  const { start, uids, last } = await visit(async (folder) => {
    const start = startIn(folder, source, known, afresh);
    const uids = [...Object.keys(start.retries ?? {}).map(Number), ...(await uidsAfter(folder, start))];
    return { start, uids, last: (folder.uidNext ?? 1) - 1 };
  });

  const cursor = { ...start, retries: { ...start.retries } };
  let done = 0;
  while (done < uids.length) {
    const { mails, count } = await visit((folder) => {
      if (folder.uidValidity !== start.uidValidity)
        throw new SourceError("the folder was renumbered while it was read. It will be read again.");
      return readBatch(folder, source, uids.slice(done, done + BATCH_MAILS));
    });
    for (const uid of uids.slice(done, done + count)) {
      delete cursor.retries[uid];
      cursor.uid = Math.max(cursor.uid, uid);
    }
    done += count;
    yield { mails, cursor, done, total: uids.length };
  }
  if (start.isImporting || last > cursor.uid)
    yield { mails: [], cursor: { ...cursor, uid: Math.max(cursor.uid, last), isImporting: false }, done, total: done };
}

function startIn(
  { uidValidity }: Folder,
  { sinceDays }: MailSource,
  known: Cursor | undefined,
  afresh: boolean,
): Cursor {
  if (known?.uidValidity === uidValidity && !afresh) return known;
  const since = Math.min(known?.since ?? Number.POSITIVE_INFINITY, Date.now() - sinceDays * DAY);
  return { uidValidity, uid: 0, since: Math.max(0, since), isImporting: true };
}

async function uidsAfter(folder: Folder, { uid, since, isImporting }: Cursor): Promise<number[]> {
  if (folder.uidNext !== undefined && folder.uidNext <= uid + 1) return [];
  const found = await folder.search({ uid: `${uid + 1}:*`, ...(isImporting && { since: new Date(since) }) });
  // "n:*" always holds the last mail, even one before n.
  return found.filter((each) => each > uid);
}

/** Reads as many of the mails, from the first, as fit in memory together, and says how many that was. */
async function readBatch(folder: Folder, { route, part }: MailSource, uids: number[]) {
  const wanted: FetchMessageObject[] = [];
  let [bytes, count] = [0, uids.length];
  for (const head of await folder.fetch(uids, { size: true, internalDate: true, headers: true, bodyStructure: true })) {
    if (bytes > BATCH_BYTES) {
      count = uids.indexOf(head.uid);
      break;
    }
    const [{ routes }] = await readMessages(head.headers as Buffer);
    if (!meets(routes, route) && !mayBeForward(routes, head.bodyStructure)) continue;
    wanted.push(head);
    bytes += head.size ?? 0;
  }

  const sources = await sourcesOf(folder, wanted.filter(fits));
  const mails: MailBatch["mails"] = [];
  for (const head of wanted) {
    const raw = fits(head) ? sources.get(head.uid) : head.headers;
    // A mail that was deleted meanwhile has no source.
    if (!raw) continue;
    const received = head.internalDate ? new Date(head.internalDate) : undefined;
    for (const { document, routes } of await readWithinLimit(raw, head.size ?? 0, { part, received }))
      if (meets(routes, route)) mails.push({ uid: head.uid, document });
  }
  return { mails, count };
}

const fits = ({ size = 0 }: FetchMessageObject) => size <= LIMITS.mailBytes;

async function sourcesOf(folder: Folder, heads: FetchMessageObject[]): Promise<Map<number, Buffer | undefined>> {
  const uids = heads.map(({ uid }) => uid);
  const bytes = heads.reduce((sum, { size = 0 }) => sum + size, 0);
  const messages = await folder.fetch(uids, { source: true }, bytes);
  return new Map(messages.map(({ uid, source }) => [uid, source]));
}
