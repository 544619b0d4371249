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
import { imapFailure } from "./connect.ts";
import { inTime } from "./deadline.ts";

/** An open folder. imapflow reports some failures by returning nothing; these throw. A fetch may still leave mails out. */
export interface Folder {
  uidValidity: string;
  uidNext: number | undefined;
  count(): number;
  isOpen(): boolean;
  search(query: SearchObject): Promise<number[]>;
  /** `bytes` is the size of the mails, where their sources are asked for. `keep` gets each as it comes, even if the rest fail. */
  fetch(
    uids: number[],
    query: FetchQueryObject,
    bytes?: number,
    keep?: (message: FetchMessageObject) => void,
  ): Promise<FetchMessageObject[]>;
}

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
      return await work(currentFolder(client, mailbox));
    } catch (error) {
      throw imapFailure(mailbox, error);
    } finally {
      lock.release();
    }
  });
}

function currentFolder(client: ImapFlow, { host }: Mailbox): Folder {
  const lost = () => new SourceError(`${host} closed the connection before its answer was complete.`);
  const opened = client.mailbox as MailboxObject;
  const { uidValidity, uidNext } = opened;
  return {
    uidValidity: String(uidValidity),
    uidNext,
    count: () => opened.exists,
    isOpen: () => client.usable,
    async search(query) {
      const uids = await inTime(client, client.search(query, { uid: true }));
      if (!Array.isArray(uids)) throw client.usable ? new SourceError(`${host} failed to search the folder.`) : lost();
      return uids.sort((a, b) => a - b);
    },
    async fetch(uids, query, bytes, keep) {
      const asked: FetchMessageObject[] = [];
      const receive = async () => {
        for await (const message of client.fetch(uids.join(","), query, { uid: true })) {
          const content = query.source
            ? message.source?.length
            : query.headers
              ? message.headers?.length
              : message.internalDate;
          // A server may slip in news of other messages' flags.
          if (!uids.includes(message.uid) || !content) continue;
          asked.push(message);
          keep?.(message);
        }
      };
      if (uids.length > 0) await inTime(client, receive(), bytes);
      if (!client.usable) throw lost();
      return asked.sort((a, b) => a.uid - b.uid);
    },
  };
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
