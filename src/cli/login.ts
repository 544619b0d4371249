import { UsageError } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { connect } from "../sources/imap/connect.ts";
import { login } from "../sources/imap/login.ts";
import { print } from "./output.ts";
import { loadTable, named } from "./table.ts";

export default async function loginCommand(home: Home, options: { browser?: boolean }, id: string): Promise<number> {
  const table = loadTable(home);
  const mailbox = named(table.mailboxes, id, "mailbox", table);
  if (!mailbox.oauth)
    throw new UsageError(
      `The mailbox "${id}" has a password, and needs no login. For OAuth, give it oauth and client-id.`,
    );
  await login(mailbox, home.data, print, options.browser);
  await (await connect(mailbox, home.data)).logout();
  print(`${id}: signed in.`);
  return 0;
}
