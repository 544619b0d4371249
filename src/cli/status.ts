import type { Home } from "../base/home.ts";
import { fileSize } from "../base/log.ts";
import { shorten } from "../html/text.ts";
import { publishedBytes } from "../publish/usage.ts";
import { peekAtDatabase } from "../refresh/open-database.ts";
import { healthOf, slowHostsOf } from "../refresh/overview.ts";
import { shareAddress } from "../secrets/share.ts";
import { storedBytes } from "../store/feeds.ts";
import { localTime, print, printColumns, printJson } from "./output.ts";
import { exitStatus, loadRunningTable } from "./table.ts";

export default async function status(home: Home, { json }: { json?: boolean }): Promise<number> {
  const table = loadRunningTable(home);
  const db = peekAtDatabase(home);
  const feeds = table.feeds.map((feed) => ({
    hosts: slowHostsOf(feed, db, home.data),
    ...healthOf(feed, db, table.address),
  }));
  const [stored, published] = [storedBytes(db), publishedBytes(home.feeds)];
  db.close();
  const bytesOf = (id: string) => (stored.get(id) ?? 0) + (published.get(id) ?? 0);

  if (json) {
    const iso = (time: number | null) => (time === null ? null : new Date(time).toISOString());
    const privates = new Set(table.feeds.flatMap(({ id, isPrivate }) => (isPrivate ? id : [])));
    const shares = new Map(table.feeds.map((feed) => [feed.id, shareAddress(feed, table)]));
    printJson(
      feeds.map(({ id, url, items, lastRun, nextRun, error, hint, parts, hosts }) => ({
        id,
        url,
        share: shares.get(id),
        private: privates.has(id),
        items,
        bytes: bytesOf(id),
        lastRun: iso(lastRun),
        nextRun: iso(nextRun),
        error,
        hint: hint ?? undefined,
        parts: parts.length > 0 ? parts : undefined,
        hosts:
          hosts.length > 0
            ? hosts.map(({ host, slowing, rest }) => ({
                host,
                gap: slowing?.gap ?? null,
                gapUntil: iso(slowing?.until ?? null),
                restsUntil: iso(rest ?? null),
              }))
            : undefined,
      })),
    );
  } else {
    const local = (time: number | null, otherwise: string) => (time === null ? otherwise : localTime(time));
    const rows = feeds.flatMap(({ id, items, lastRun, nextRun, url, parts }) => [
      [id, String(items), fileSize(bytesOf(id)), local(lastRun, "never"), local(nextRun, "at once"), url],
      ...parts.map((part) => [`  ${shorten(part.title, 30)}`, String(part.items), "", "", "", part.url]),
    ]);
    printColumns([["FEED", "ITEMS", "SIZE", "LAST RUN", "NEXT RUN", "ADDRESS"], ...rows]);
    for (const { id, error, hint } of feeds) if (error ?? hint) print(`\n${id}: ${error ?? hint}`);
    const slowHosts = new Map(feeds.flatMap(({ hosts }) => hosts.map((each) => [each.host, each])));
    for (const { host, slowing, rest } of slowHosts.values()) {
      if (rest) print(`\n${host} has asked for no requests until ${localTime(rest)}.`);
      if (slowing)
        print(`\n${host} has refused requests, so they are ${slowing.gap} s apart until ${localTime(slowing.until)}.`);
    }
    // While the table has a mistake, a feed that seems gone may only be misspelt.
    const ids = new Set(feeds.map(({ id }) => id));
    for (const [id, bytes] of table.mistakes.length > 0 ? [] : stored)
      if (bytes > 0 && !ids.has(id))
        print(
          `\n${id}: no longer in the table, but still takes up ${fileSize(bytes)}. \`infoscraper reset ${id}\` erases it.`,
        );
  }
  return exitStatus(
    table,
    feeds.some(({ error }) => error),
  );
}
