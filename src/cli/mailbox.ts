/** The commands that take a mailbox: `login` and `add --mailbox`. */

import { createInterface } from "node:readline";
import { UsageError } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { freeId } from "../definition/write.ts";
import { feedFor, type Offer, offersIn } from "../refresh/newsletters.ts";
import { idsInUse } from "../refresh/renames.ts";
import { connect } from "../sources/imap/connect.ts";
import { signIn } from "../sources/imap/login.ts";
import { loadTable, mailboxNamed, saveFeed } from "./config.ts";
import { print, printColumns } from "./output.ts";

export async function login(home: Home, options: { browser?: boolean }, id: string): Promise<number> {
  const table = loadTable(home);
  const mailbox = mailboxNamed(table, id);
  if (!mailbox.oauth)
    throw new UsageError(
      `The mailbox "${id}" has a password, and needs no login. For OAuth, give it oauth and client-id.`,
    );
  await signIn(mailbox, home.data, print, options.browser);
  await (await connect(mailbox, home.data)).logout();
  print(`${id}: signed in.`);
  return 0;
}

export async function addNewsletters(
  home: Home,
  mailboxId: string,
  { all, stories }: { all?: boolean; stories?: boolean },
): Promise<number> {
  const table = loadTable(home);
  const mailbox = mailboxNamed(table, mailboxId);
  const { offers, remarks } = await offersIn(home, table, mailbox);
  printColumns(offers.map(({ name, about, folder }, index) => [`${index + 1}.`, name, ...about, folder]));
  for (const remark of remarks) print(remark);
  if (offers.length === 0) return 0;

  const taken = idsInUse(home);
  const chosen = choose(offers, all ? "all" : await ask('\nWhich of them? Type numbers, such as "1 3", or "all": '));
  if (chosen.length === 0) print("\nNone was chosen, so nothing was written. --all adds them all.");
  for (const offer of chosen) {
    const id = freeId(offer.name, taken);
    taken.add(id);
    saveFeed(home, table, id, feedFor(id, offer, stories));
  }
  return 0;
}

function choose(offers: Offer[], answer: string): Offer[] {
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
