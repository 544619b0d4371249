/** The config files, as the commands read, check and write them. */

import { UsageError } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { count, log, maskLogs } from "../base/log.ts";
import { doubtfulFields } from "../definition/field-names.ts";
import { readTable } from "../definition/folder.ts";
import { type RunningTable, readRunningTable } from "../definition/last-good.ts";
import { addressOf } from "../definition/server.ts";
import { suggest } from "../definition/suggest.ts";
import { writeFeed } from "../definition/write.ts";
import type { Table } from "../model/index.ts";
import { formatMistake } from "../model/place.ts";
import { messageMasker } from "../secrets/mask.ts";
import { print } from "./output.ts";

/** Reads the config files, and logs their mistakes. */
export function loadTable(home: Home): Table {
  return logged(readTable(home));
}

/** Likewise, with the last good definitions of the feeds that have a mistake. */
export function loadRunningTable(home: Home): RunningTable {
  return logged(readRunningTable(home));
}

function logged<Loaded extends Table>(table: Loaded): Loaded {
  maskLogs(messageMasker(table.secrets));
  for (const mistake of table.mistakes) log(formatMistake(mistake));
  return table;
}

export function exitStatus(table: Table, failed = false): number {
  return table.mistakes.length > 0 ? 2 : failed ? 1 : 0;
}

export const feedNamed = (table: Table, id: string) => named(table, "feed", table.feeds, id);
export const mailboxNamed = (table: Table, id: string) => named(table, "mailbox", table.mailboxes, id);

function named<Entry extends { id: string }>({ mistakes }: Table, noun: string, entries: Entry[], id: string): Entry {
  const entry = entries.find((each) => each.id === id);
  if (entry) return entry;
  const problem = `There is no ${noun} "${id}".`;
  if (mistakes.length > 0) throw new UsageError(`${problem} If it has a mistake, mend that first.`);
  const ids = entries.map((each) => each.id);
  throw new UsageError(`${problem} ${ids.length > 0 ? suggest(id, ids) : "The config files define none."}`);
}

export function saveFeed(home: Home, table: Table, id: string, definition: string): void {
  writeFeed(home, id, definition);
  print(`Wrote config/${id}.xml. While \`infoscraper start\` runs, subscribe to ${addressOf(table)}${id}.xml`);
}

export async function check(home: Home): Promise<number> {
  const table = loadTable(home);
  const { feeds, mistakes } = table;
  for (const doubt of feeds.flatMap(doubtfulFields)) log(formatMistake(doubt));
  print(
    mistakes.length > 0
      ? `${count(mistakes.length, "mistake")}; ${count(feeds.length, "feed")} can run.`
      : `${count(feeds.length, "feed")}, no mistakes.`,
  );
  return exitStatus(table);
}
