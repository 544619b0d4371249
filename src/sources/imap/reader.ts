import type { FetchMessageObject, FetchQueryObject, ImapFlow } from "imapflow";
import { messageOf } from "../../base/errors.ts";
import { DAY } from "../../base/time.ts";
import { type Message, readMessages } from "../../mail/message/index.ts";
import type { Cursor, Mailbox, Passed } from "../../model/index.ts";
import { LIMITS } from "../../model/limits.ts";
import { SourceError } from "../failures.ts";
import { headersIn } from "../mail-limit.ts";
import { mayBeForward } from "../mail-route.ts";
import { Overdue } from "./connect.ts";
import { imapFailure } from "./errors.ts";
import { type Folder, inFolder } from "./folder.ts";
import { Limited } from "./rests.ts";

/** What a mail's headers say. */
export interface Head {
  uid: number;
  size: number;
  received?: Date;
  message: Message;
  /** The headers themselves, where the mail is too large to fetch. */
  raw?: Buffer;
  mayBeForward: boolean;
  /** The mails that its body holds, once a feed has read it. A forward may hold several. */
  inside?: Passed[];
}

/** The server did not give a mail, and this is why. */
export class Withheld {
  constructor(readonly reason: string) {}
}

const FACTS = { size: true, internalDate: true };
/** imapflow drops an answer that it cannot parse, so a mail's headers are asked for in ever plainer ways. */
const HEAD_QUERIES = [
  { ...FACTS, headers: true, bodyStructure: true },
  { ...FACTS, headers: true },
  { ...FACTS, source: { maxLength: 100_000 } },
];
const MOST_HANG_UPS = 3;
const LATEST = 50;

/** A folder, for all the feeds that are due together: each search is made, and each mail's headers are read, once. */
export class FolderReader {
  readonly #searches = new Map<string, Promise<{ uids: number[]; last: number }>>();
  readonly #heads = new Map<number, Promise<Head | Withheld>>();
  #uidValidity: Promise<string> | undefined;

  constructor(
    readonly connection: () => Promise<ImapFlow>,
    readonly mailbox: Mailbox,
    readonly path: string,
  ) {}

  uidValidity(): Promise<string> {
    this.#uidValidity ??= this.connection().then((client) =>
      inFolder(client, this.mailbox, this.path, async ({ opened }) => String(opened.uidValidity)),
    );
    return this.#uidValidity;
  }

  async #visit<Result>(work: (folder: Folder) => Promise<Result>): Promise<Result> {
    const uidValidity = await this.uidValidity();
    return inFolder(await this.connection(), this.mailbox, this.path, (folder) => {
      if (String(folder.opened.uidValidity) !== uidValidity)
        throw new SourceError("the folder was renumbered while it was read. It will be read again.");
      return work(folder);
    });
  }

  /** The UIDs after the cursor, oldest first. Once they are read, the cursor may move on to `last`. */
  after(cursor: Cursor): Promise<{ uids: number[]; last: number }> {
    const key = `${cursor.uid} ${cursor.isImporting && Math.floor(cursor.since / DAY)}`;
    const found = this.#searches.get(key) ?? this.#visit((folder) => search(folder, cursor));
    this.#searches.set(key, found);
    return found;
  }

  heads(uids: readonly number[]): Promise<(Head | Withheld)[]> {
    const unread = uids.filter((uid) => !this.#heads.has(uid));
    const fetched = this.#fetch(unread, HEAD_QUERIES);
    const read = async (uid: number) => headOf((await fetched)(uid));
    for (const uid of unread) this.#heads.set(uid, read(uid));
    return Promise.all(uids.map((uid) => this.#heads.get(uid) as Promise<Head | Withheld>));
  }

  /** If the server sets a limit midway, the mails that came before it are still given. */
  async bodies(heads: readonly Head[]): Promise<(uid: number) => Buffer | Withheld | Limited> {
    const sizes = new Map(heads.map(({ uid, size }) => [uid, size]));
    const of = await this.#fetch([...sizes.keys()], [{ source: true }], sizes);
    return (uid) => {
      const found = of(uid);
      return found instanceof Withheld || found instanceof Limited ? found : (found.source as Buffer);
    };
  }

  /** Fetches the mails together. Those that do not come are asked for singly, with each query, so that none blocks another. */
  async #fetch(uids: number[], queries: FetchQueryObject[], sizes?: ReadonlyMap<number, number>) {
    const found = new Map<number, FetchMessageObject>();
    const reasons = new Map<number, string>();
    let hangUps = 0;
    let limit: Limited | undefined;
    const ask = (some: number[], query: FetchQueryObject) =>
      this.#visit(async (folder) => {
        const bytes = some.reduce((sum, uid) => sum + (sizes?.get(uid) ?? 0), 0);
        try {
          await folder.fetch(some, query, found, bytes);
        } catch (error) {
          if (error instanceof Overdue || error instanceof Limited) throw error;
          if (!folder.client.usable) hangUps++;
          for (const uid of some) reasons.set(uid, messageOf(imapFailure(this.mailbox, error)));
        }
      });
    try {
      if (uids.length > 0) await ask(uids, queries[0] ?? {});
      for (const uid of uids)
        for (const query of queries) if (!found.has(uid) && hangUps <= MOST_HANG_UPS) await ask([uid], query);
    } catch (error) {
      if (!(error instanceof Limited)) throw error;
      limit = error;
    }
    return (uid: number) =>
      found.get(uid) ?? limit ?? new Withheld(reasons.get(uid) ?? `${this.mailbox.host} answered without it.`);
  }

  /** Those of the mails that the server confirms to be gone. An answer with no mail at all confirms nothing. */
  gone(uids: readonly number[]): Promise<number[]> {
    return this.#visit(async (folder) => {
      const all = new Set(await folder.search({ uid: "1:*" }).catch(() => []));
      return all.size > 0 || folder.opened.exists === 0 ? uids.filter((uid) => !all.has(uid)) : [];
    });
  }

  /** When the mail was received or sent, if the server tells that much. */
  async dateOf(uid: number): Promise<number | undefined> {
    const [head] = await this.heads([uid]);
    if (head && !(head instanceof Withheld))
      return Number(head.received) || Date.parse(head.message.document.mail.date ?? "") || undefined;
    const [message] = await this.#visit((folder) => folder.fetch([uid], { internalDate: true })).catch(() => []);
    return dateOf(message)?.getTime();
  }

  /** The headers of the sender's last mail with list headers, up to that day. */
  async listMailBefore(sender: string, day: number): Promise<Head | undefined> {
    const or = ["list-id", "list-unsubscribe"].map((name) => ({ header: { [name]: true } }));
    const query = { uid: "1:*", from: sender, before: new Date(day + DAY), or };
    const uids = await this.#visit((folder) =>
      folder.search(query).catch((error) => (error instanceof Limited ? Promise.reject(error) : [])),
    );
    const [head] = await this.heads(uids.slice(-1));
    return head instanceof Withheld ? undefined : head;
  }
}

/** "n:*" always holds the last mail, even one before n. So an empty answer is a server's failing, and the cursor stays. */
async function search(folder: Folder, { uid, since, isImporting }: Cursor) {
  const last = (folder.opened.uidNext ?? 1) - 1;
  if (folder.opened.exists === 0 || (folder.opened.uidNext !== undefined && last <= uid)) return { uids: [], last };
  const range = { uid: `${uid + 1}:*` };
  let found = await folder.search(isImporting ? { ...range, since: new Date(since) } : range);
  if (found.length === 0 && isImporting) {
    const all = await folder.search(range);
    if (all.length === 0 && uid === 0)
      throw new SourceError(`${folder.mailbox.host} found no mail in a folder that has some.`);
    const latest = await folder.fetch(all.slice(-LATEST), { internalDate: true });
    const areAllOld = latest.length > 0 && latest.every((message) => Number(dateOf(message)) < since);
    if (areAllOld) return { uids: [], last: Math.max(last, all.at(-1) ?? 0) };
    found = all;
  }
  return { uids: found.filter((each) => each > uid), last: found.length > 0 ? last : uid };
}

function dateOf(message: FetchMessageObject | undefined): Date | undefined {
  const date = new Date(message?.internalDate ?? Number.NaN);
  return Number.isNaN(date.getTime()) ? undefined : date;
}

async function headOf(fetched: FetchMessageObject | Withheld | Limited): Promise<Head | Withheld> {
  if (fetched instanceof Limited) throw fetched;
  if (fetched instanceof Withheld) return fetched;
  const { uid, size = 0, source, headers = headersIn(source as Buffer), bodyStructure } = fetched;
  const [message] = await readMessages(headers);
  const raw = size > LIMITS.mailBytes ? headers : undefined;
  return { uid, size, received: dateOf(fetched), message, raw, mayBeForward: mayBeForward(message, bodyStructure) };
}
