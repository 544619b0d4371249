import { createInterface } from "node:readline";
import { UsageError } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { count } from "../base/log.ts";
import { takenIds } from "../definition/folder.ts";
import { autoElement, elementOf, freeId, literal } from "../definition/write.ts";
import type { Mailbox, Route, Table } from "../model/index.ts";
import { connect } from "../sources/imap/connect.ts";
import { type Found, findNewsletters } from "../sources/imap/newsletters.ts";
import { isSameRoute } from "../sources/mail-route.ts";
import { saveFeed } from "./new-feed.ts";
import { print, printColumns } from "./output.ts";
import { loadTable, named } from "./table.ts";

/** A newsletter, or a folder of them. */
interface Offer {
  name: string;
  folder: string;
  route: Route;
  split?: "sender";
  about: string[];
  /** "All" takes it: each newsletter once, and never a folder that holds other mail too. */
  isInAll: boolean;
}

export async function addNewsletters(
  home: Home,
  mailboxId: string,
  { all, stories }: { all?: boolean; stories?: boolean },
): Promise<number> {
  const table = loadTable(home);
  const mailbox = named(table.mailboxes, mailboxId, "mailbox", table);
  const client = await connect(mailbox, home.data);
  const found = await findNewsletters(client, mailbox).finally(() => client.close());
  const offers = offersOf(found).filter((offer) => !hasFeed(table, mailbox, offer));
  printColumns(offers.map(({ name, about, folder }, index) => [`${index + 1}.`, name, ...about, folder]));
  if (found.newsletters.length === 0) print("No newsletter has come to the account in the last 90 days.");
  else if (offers.length === 0) print("Every newsletter in the account has a feed already.");
  if (found.passedOver > 0)
    print(
      `Passed over ${count(found.passedOver, "sender")} whose mail mostly lacks List-Id and List-Unsubscribe. For one of those, write <mail from="…"/> yourself.`,
    );
  if (offers.length === 0) return 0;

  const taken = takenIds(home);
  const chosen = await choose(offers, all ? "all" : undefined);
  if (chosen.length === 0) print("\nNone was chosen, so nothing was written. --all adds them all.");
  for (const { name, folder, route, split } of chosen) {
    const id = freeId(name, taken);
    taken.add(id);
    const source = elementOf("mail", {
      mailbox: mailbox.id,
      folder: folder === "INBOX" ? undefined : literal(folder),
      list: route.list && literal(route.list),
      from: route.from && literal(route.from),
    });
    const item = stories ? [autoElement([], [])] : [];
    saveFeed(home, table, id, elementOf("feed", { id, title: name, split }, [source, ...item]));
  }
  return 0;
}

function offersOf({ newsletters, folders }: Found): Offer[] {
  const inPureFolders = folders.flatMap((folder) => (folder.others === 0 ? folder.newsletters : []));
  const single = newsletters.map(({ name, folder, route, count: mails }) => ({
    name,
    folder,
    route,
    about: [count(mails, "mail"), route.list ?? route.from ?? ""],
    isInAll: !inPureFolders.some((each) => each.folder === folder && isSameRoute(each.route, route)),
  }));
  const toRead = new Set(newsletters.map(({ folder }) => folder));
  const whole = folders.map(({ folder, newsletters, others }) => ({
    name: folder,
    folder,
    route: {},
    split: "sender" as const,
    about: [
      count(newsletters.length, "newsletter"),
      `a feed for each, and for any that comes later${others > 0 ? `; also publishes ${count(others, "other sender")}` : ""}`,
    ],
    isInAll: others === 0 && toRead.has(folder),
  }));
  return [...single, ...whole];
}

/** A feed of the same conditions counts in any folder, and a split one for all that is in its folder. */
function hasFeed({ feeds }: Table, mailbox: Mailbox, { folder, route, split }: Offer): boolean {
  return feeds.some((feed) =>
    feed.sources.some((source) => {
      if (source.kind !== "mail" || source.mailbox.id !== mailbox.id) return false;
      if (isSameRoute(source.route, {})) return source.folder === folder && feed.split === "sender";
      return !split && isSameRoute(source.route, route);
    }),
  );
}

async function choose(offers: Offer[], given?: string): Promise<Offer[]> {
  const answer = given ?? (await ask('\nWhich of them? Type numbers, such as "1 3", or "all": '));
  if (answer.trim() === "all") return offers.filter(({ isInAll }) => isInAll);
  return [...new Set<string>(answer.match(/[^\s,]+/g))].map((number) => {
    const chosen = offers[Number(number) - 1];
    if (!chosen) throw new UsageError(`"${number}" is not on the list. Type numbers from 1 to ${offers.length}.`);
    return chosen;
  });
}

async function ask(question: string): Promise<string> {
  process.stderr.write(question);
  const lines = createInterface({ input: process.stdin });
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return value;
}
