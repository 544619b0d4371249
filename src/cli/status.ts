import type { Home } from "../base/home.ts";
import { fileSize } from "../base/log.ts";
import { shorten } from "../html/text.ts";
import type { Feed, Health } from "../model/index.ts";
import { publishedBytes } from "../publish/feed.ts";
import { readDatabase } from "../refresh/open-database.ts";
import { healthOf } from "../refresh/overview.ts";
import { type Site, shareAddress } from "../secrets/share.ts";
import { restsUntil, slowingAt } from "../sources/http/manners.ts";
import type { Database } from "../store/database.ts";
import { enclosuresToMeasure } from "../store/enclosures.ts";
import { storedBytes } from "../store/feeds.ts";
import { linksToFollow } from "../store/follow.ts";
import { exitStatus, loadRunningTable } from "./config.ts";
import { localTime, print, printColumns, printJson } from "./output.ts";

type FeedStatus = Health & { feed: Feed; bytes: number; hosts: ReturnType<typeof slowHostsOf> };

export async function status(home: Home, { json }: { json?: boolean }): Promise<number> {
  const table = loadRunningTable(home);
  const { rows, stored } = readDatabase(home, (db) => {
    const [stored, published] = [storedBytes(db), publishedBytes(home.feeds)];
    const rows = table.feeds.map((feed) => ({
      feed,
      bytes: (stored.get(feed.id) ?? 0) + (published.get(feed.id) ?? 0),
      hosts: slowHostsOf(feed, db, home.data),
      ...healthOf(feed, db, table.address),
    }));
    return { rows, stored };
  });
  for (const { id } of rows) stored.delete(id);

  if (json) printJson(rows.map((row) => objectOf(row, table)));
  // While a config file has a mistake, a feed that seems gone may only be misspelt.
  else printStatus(rows, table.mistakes.length > 0 ? [] : [...stored]);
  const isFailing = rows.some(({ error }) => error);
  return exitStatus(table, isFailing);
}

/** The hosts of a feed's pages and pending links that are rate-limited or have sent Retry-After. */
function slowHostsOf(feed: Feed, db: Database, data: string) {
  const urls = [
    ...feed.sources.flatMap((source) => (source.kind === "web" ? [source.url, source.login?.url ?? source.url] : [])),
    ...[...linksToFollow(db, feed.id), ...enclosuresToMeasure(db, feed, Date.now())].map(({ task }) => task.url),
  ];
  return [...new Set(urls.flatMap((url) => URL.parse(url)?.host ?? []))]
    .map((host) => ({ host, slowing: slowingAt(host, { data }), rest: restsUntil(host, { data }) }))
    .filter(({ slowing, rest }) => slowing ?? rest);
}

function objectOf(
  { feed, id, url, items, bytes, lastRun, nextRun, error, hint, parts, hosts }: FeedStatus,
  site: Site,
) {
  const iso = (time?: number | null) => (time ? new Date(time).toISOString() : null);
  const slowHosts = hosts.map(({ host, slowing, rest }) => ({
    host,
    gap: slowing?.gap ?? null,
    gapUntil: iso(slowing?.until),
    restsUntil: iso(rest),
  }));
  return {
    id,
    url,
    share: shareAddress(feed, site),
    private: Boolean(feed.isPrivate),
    items,
    bytes,
    lastRun: iso(lastRun),
    nextRun: iso(nextRun),
    error,
    hint: hint ?? undefined,
    parts: parts.length > 0 ? parts : undefined,
    hosts: hosts.length > 0 ? slowHosts : undefined,
  };
}

function printStatus(rows: FeedStatus[], removed: [id: string, bytes: number][]): void {
  const local = (time: number | null, otherwise: string) => (time === null ? otherwise : localTime(time));
  const lines = rows.flatMap(({ id, items, bytes, lastRun, nextRun, url, parts }) => [
    [id, String(items), fileSize(bytes), local(lastRun, "never"), local(nextRun, "at once"), url],
    ...parts.map((part) => [`  ${shorten(part.title, 30)}`, String(part.items), "", "", "", part.url]),
  ]);
  printColumns([["FEED", "ITEMS", "SIZE", "LAST RUN", "NEXT RUN", "ADDRESS"], ...lines]);
  for (const { id, error, hint } of rows) if (error ?? hint) print(`\n${id}: ${error ?? hint}`);
  const slowHosts = new Map(rows.flatMap(({ hosts }) => hosts.map((each) => [each.host, each])));
  for (const { host, slowing, rest } of slowHosts.values()) {
    if (rest) print(`\n${host} has asked for no requests until ${localTime(rest)}.`);
    if (slowing)
      print(`\n${host} has refused requests, so they are ${slowing.gap} s apart until ${localTime(slowing.until)}.`);
  }
  for (const [id, bytes] of removed)
    if (bytes > 0)
      print(
        `\n${id}: no longer defined, but still takes up ${fileSize(bytes)}. \`infoscraper reset ${id}\` erases it.`,
      );
}
