import type { ImapFlow } from "imapflow";
import type { Mailbox, Route } from "../../model.ts";
import { DAY } from "../../time.ts";
import { readMessages } from "../message/index.ts";
import { type Folder, inFolder, listFolders } from "./folder.ts";

export interface Newsletter {
  name: string;
  folder: string;
  route: Route;
  count: number;
}

const DAYS = 90;
const BATCH_MAILS = 500;
const HEADERS = ["from", "list-id", "list-unsubscribe"];

/** Folders that hold no newsletters, or only second copies. */
const SKIPPED = ["\\Sent", "\\Drafts", "\\Junk", "\\Trash", "\\All", "\\Flagged", "\\Important"];

/** The mailing lists that wrote to the account in the last three months, the busiest first. */
export async function findNewsletters(client: ImapFlow, mailbox: Mailbox): Promise<Newsletter[]> {
  const found: Newsletter[] = [];
  for (const { path, specialUse = "", flags } of await listFolders(client, mailbox)) {
    if (SKIPPED.some((use) => use === specialUse || flags.has(use)) || flags.has("\\Noselect")) continue;
    found.push(...(await newslettersAmong(await inFolder(client, mailbox, path, recentHeaders), path)));
  }
  return found.sort((a, b) => b.count - a.count);
}

async function recentHeaders(folder: Folder): Promise<Buffer[]> {
  const uids = await folder.search({ since: new Date(Date.now() - DAYS * DAY) });
  const headers: Buffer[] = [];
  for (let from = 0; from < uids.length; from += BATCH_MAILS) {
    const messages = await folder.fetch(uids.slice(from, from + BATCH_MAILS), { headers: HEADERS });
    headers.push(...messages.map((message) => message.headers as Buffer));
  }
  return headers;
}

async function newslettersAmong(mails: Buffer[], folder: string): Promise<Newsletter[]> {
  const byRoute = new Map<string, Newsletter>();
  const personal = new Set<string>();
  for (const headers of mails) {
    const { sender, list } = (await readMessages(headers))[0].document.mail;
    const address = sender.address.toLowerCase();
    const id = listCondition(list);
    if (id || (address && /^list-unsubscribe:/im.test(headers.toString()))) {
      const route = id ? { list: id } : { from: address };
      const key = JSON.stringify(route);
      byRoute.set(key, { name: sender.name || address, folder, route, count: 1 + (byRoute.get(key)?.count ?? 0) });
    } else personal.add(address);
  }
  // A feed of such a sender would publish their personal mail and receipts along with their newsletter.
  const meetsPersonal = ({ from }: Route) => from && [...personal].some((address) => address.includes(from));
  return [...byRoute.values()].filter(({ route }) => !meetsPersonal(route));
}

/** A List-Id without the name before it, which may change. Its brackets stay, so that it meets no longer one. */
function listCondition(header = ""): string {
  return /<[^<>]+>/.exec(header)?.[0] ?? header;
}
