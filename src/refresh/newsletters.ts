/** Finds the newsletters in a mailbox that could become feeds. */
import type { Home } from "../base/home.ts";
import { count } from "../base/log.ts";
import { autoElement, elementOf, literal } from "../definition/write.ts";
import type { Mailbox, Newsletter, Table } from "../model/index.ts";
import { connect } from "../sources/imap/connect.ts";
import { type Found, findNewsletters } from "../sources/imap/newsletters.ts";
import { isSameRoute } from "../sources/mail-route.ts";

export interface Offer extends Newsletter {
  about: string[];
  /** Whether `--all` takes it: each newsletter once, and never a folder that holds other mail too. */
  isInAll: boolean;
}

/** The newsletters that have no feed yet, and remarks on what was left out. */
export async function offersIn(home: Home, table: Table, mailbox: Mailbox) {
  const client = await connect(mailbox, home.data);
  const found = await findNewsletters(client, mailbox).finally(() => client.close());
  const offers = offersOf(found, mailbox.id).filter((offer) => !hasFeed(table, offer));
  const remarks: string[] = [];
  if (found.newsletters.length === 0) remarks.push("No newsletter has come to the account in the last 90 days.");
  else if (offers.length === 0) remarks.push("Every newsletter in the account has a feed already.");
  if (found.passedOver > 0)
    remarks.push(
      `Passed over ${count(found.passedOver, "sender")} whose mail mostly lacks List-Id and List-Unsubscribe. For one of those, write <mail from="…"/> yourself.`,
    );
  return { offers, remarks };
}

/** With `stories`, the feed splits digests. */
export function feedFor(id: string, offer: Newsletter, stories = false): string {
  const { mailbox, name, folder, route, split } = offer;
  const source = elementOf("mail", {
    mailbox,
    folder: folder === "INBOX" ? undefined : literal(folder),
    list: route.list && literal(route.list),
    from: route.from && literal(route.from),
  });
  return elementOf("feed", { id, title: name, split }, [source, ...(stories ? [autoElement([], [])] : [])]);
}

function offersOf({ newsletters, folders }: Found, mailbox: string): Offer[] {
  const inPureFolders = folders.flatMap((folder) => (folder.others === 0 ? folder.newsletters : []));
  const single = newsletters.map(({ name, folder, route, count: mails }) => ({
    mailbox,
    name,
    folder,
    route,
    about: [count(mails, "mail"), route.list ?? route.from ?? ""],
    isInAll: !inPureFolders.some((each) => each.folder === folder && isSameRoute(each.route, route)),
  }));
  const toRead = new Set(newsletters.map(({ folder }) => folder));
  const whole = folders.map(({ folder, newsletters, others }) => ({
    mailbox,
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

/** A feed with the same conditions counts in any folder. A split feed without conditions covers its whole folder. */
function hasFeed({ feeds }: Table, { mailbox, folder, route, split }: Offer): boolean {
  return feeds.some((feed) =>
    feed.sources.some((source) => {
      if (source.kind !== "mail" || source.mailbox.id !== mailbox) return false;
      if (isSameRoute(source.route, {})) return source.folder === folder && feed.split === "sender";
      return !split && isSameRoute(source.route, route);
    }),
  );
}
