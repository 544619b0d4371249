import type { ImapFlow } from "imapflow";
import { tally } from "../../base/groups.ts";
import { DAY } from "../../base/time.ts";
import { readMessages } from "../../mail/message/index.ts";
import type { Mailbox, Route } from "../../model/index.ts";
import { type Folder, inFolder, listFolders } from "./folder.ts";

export interface MailingList {
  name: string;
  folder: string;
  route: Route;
  count: number;
  /** When its last mail was received. */
  latest: number;
}

/** A folder that holds little but newsletters. */
interface NewsletterFolder {
  folder: string;
  newsletters: MailingList[];
  /** How many other senders it holds mail of. */
  others: number;
}

export interface Found {
  /** The busiest first, each in one of its folders. */
  newsletters: MailingList[];
  folders: NewsletterFolder[];
  /** How many senders were left out because most of their mail is no newsletter. */
  passedOver: number;
}

const DAYS = 90;
const BATCH_MAILS = 500;
const QUERY = { headers: ["from", "list-id", "list-unsubscribe"], internalDate: true };

/** Folders that hold no newsletters, or only second copies. */
const SKIPPED = ["\\Sent", "\\Drafts", "\\Junk", "\\Trash", "\\All", "\\Flagged", "\\Important"];

/** The mailing lists that wrote to the account in the last three months. */
export async function findNewsletters(client: ImapFlow, mailbox: Mailbox): Promise<Found> {
  const all: MailingList[] = [];
  const folders: NewsletterFolder[] = [];
  const [writers, others] = [new Set<string>(), new Set<string>()];
  for (const { path, specialUse = "", flags } of await listFolders(client, mailbox)) {
    if (SKIPPED.some((use) => use === specialUse || flags.has(use)) || flags.has("\\Noselect")) continue;
    const found = newslettersAmong(await inFolder(client, mailbox, path, recentMails), path);
    all.push(...found.newsletters);
    for (const address of found.writers) writers.add(address);
    for (const address of found.others) others.add(address);
    // Any mail may come to the inbox or the archive.
    const isChosen = !specialUse && path.toUpperCase() !== "INBOX";
    if (isChosen && found.newsletters.length >= Math.max(2, 2 * found.others.length))
      folders.push({ folder: path, newsletters: found.newsletters, others: found.others.length });
  }
  return { newsletters: onceEach(all), folders, passedOver: [...others].filter((each) => !writers.has(each)).length };
}

/** Gmail shows a mail under each of its labels. The folder to read is the one where the latest issue came, and a label outlasts the inbox. */
function onceEach(all: MailingList[]): MailingList[] {
  const isInbox = ({ folder }: MailingList) => Number(folder.toUpperCase() === "INBOX");
  const worstFirst = all.toSorted((a, b) => a.latest - b.latest || a.count - b.count || isInbox(b) - isInbox(a));
  const best = new Map(worstFirst.map((newsletter) => [JSON.stringify(newsletter.route), newsletter]));
  return [...best.values()].sort((a, b) => b.count - a.count || a.name.localeCompare(b.name));
}

async function recentMails(folder: Folder) {
  const uids = await folder.search({ since: new Date(Date.now() - DAYS * DAY) });
  const mails = [];
  for (let from = 0; from < uids.length; from += BATCH_MAILS) {
    for (const message of await folder.fetch(uids.slice(from, from + BATCH_MAILS), QUERY)) {
      const { sender, list, isListMail } = (await readMessages(message.headers as Buffer))[0].document.mail;
      const received = new Date(message.internalDate ?? 0).getTime() || 0;
      mails.push({ name: sender.name, address: sender.address.toLowerCase(), list, isListMail, received });
    }
  }
  return mails;
}

function newslettersAmong(mails: Awaited<ReturnType<typeof recentMails>>, folder: string) {
  const countsOf = (isList: boolean) =>
    tally(mails.flatMap((mail) => (mail.isListMail === isList ? [mail.address] : [])));
  const [listed, other] = [countsOf(true), countsOf(false)];
  const byRoute = new Map<string, MailingList>();
  const writers = new Set<string>();
  for (const { name, address, list, isListMail, received } of mails) {
    // A feed leaves out a receipt or two, but someone who mostly writes in person is no newsletter.
    const isMostlyListed = (listed.get(address) ?? 0) > (other.get(address) ?? 0);
    const id = listCondition(list);
    if (!id && !(isListMail && isMostlyListed && address.includes("@"))) continue;
    const route = id ? { list: id } : { from: /@.+\./.test(address) ? address : `<${address}>` };
    const { count = 0, latest = 0 } = byRoute.get(JSON.stringify(route)) ?? {};
    const newsletter = { name: name || address, folder, route, count: count + 1, latest: Math.max(latest, received) };
    byRoute.set(JSON.stringify(route), newsletter);
    writers.add(address);
  }
  const others = [...other.keys()].filter((each) => !writers.has(each));
  return { newsletters: [...byRoute.values()], writers, others };
}

/** A List-Id without the name before it, which may change. Its brackets stay, so that it does not match a longer id. */
function listCondition(header = ""): string {
  return /<[^<>]+>/.exec(header)?.[0] ?? header;
}
