import type {
  FetchMessageObject,
  FetchQueryObject,
  ImapFlow,
  ListResponse,
  MailboxObject,
  SearchObject,
} from "imapflow";
import pLimit, { type LimitFunction } from "p-limit";
import type { Mailbox } from "../../model/index.ts";
import { SourceError } from "../failures.ts";
import { inTime } from "./connect.ts";
import { imapFailure } from "./errors.ts";

/** Feeds wait for a connection here. In imapflow's own queue, the wait would count against their deadline. */
const queues = new WeakMap<ImapFlow, LimitFunction>();

/** Works in a folder, opened read-only, while no other feed uses the connection. */
export function inFolder<Result>(
  client: ImapFlow,
  mailbox: Mailbox,
  path: string,
  work: (folder: Folder) => Promise<Result>,
): Promise<Result> {
  const inTurn = queues.get(client) ?? pLimit(1);
  queues.set(client, inTurn);
  return inTurn(async () => {
    const lock = await inTime(client, client.getMailboxLock(path, { readOnly: true })).catch(async (error) => {
      throw error.mailboxMissing ? await noSuchFolder(client, mailbox, path) : imapFailure(mailbox, error);
    });
    try {
      return await work(new Folder(client, mailbox));
    } catch (error) {
      throw imapFailure(mailbox, error);
    } finally {
      lock.release();
    }
  });
}

/** An open folder. imapflow reports some failures by returning nothing; these throw. A fetch may still leave mails out. */
export class Folder {
  readonly opened: MailboxObject;

  constructor(
    readonly client: ImapFlow,
    readonly mailbox: Mailbox,
  ) {
    this.opened = client.mailbox as MailboxObject;
  }

  async search(query: SearchObject): Promise<number[]> {
    const uids = await inTime(this.client, this.client.search(query, { uid: true }));
    if (Array.isArray(uids)) return uids.sort((a, b) => a - b);
    throw this.client.usable ? new SourceError(`${this.mailbox.host} failed to search the folder.`) : this.#lost();
  }

  /** Adds the mails to `found` as they come, so that a failure keeps the earlier ones. `bytes` is their size. */
  async fetch(uids: number[], query: FetchQueryObject, found = new Map<number, FetchMessageObject>(), bytes = 0) {
    const receive = async () => {
      for await (const message of this.client.fetch(uids.join(","), query, { uid: true })) {
        const { uid, source, headers, internalDate } = message;
        const hasContent = query.source ? source?.length : query.headers ? headers?.length : internalDate;
        // A server may slip in news of other messages' flags.
        if (hasContent && uids.includes(uid)) found.set(uid, message);
      }
    };
    if (uids.length > 0) await inTime(this.client, receive(), bytes);
    if (!this.client.usable) throw this.#lost();
    return uids.flatMap((uid) => found.get(uid) ?? []);
  }

  #lost(): SourceError {
    return new SourceError(`${this.mailbox.host} closed the connection before its answer was complete.`);
  }
}

export function listFolders(client: ImapFlow, mailbox: Mailbox): Promise<ListResponse[]> {
  return inTime(client, client.list()).catch((error) => {
    throw imapFailure(mailbox, error);
  });
}

async function noSuchFolder(client: ImapFlow, mailbox: Mailbox, path: string): Promise<SourceError> {
  const folders = await listFolders(client, mailbox);
  return new SourceError(
    `there is no folder "${path}". The account has: ${folders.map((folder) => folder.path).join(", ")}.`,
  );
}
