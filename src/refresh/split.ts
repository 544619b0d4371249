/** Beside the whole feed, each value of its `split` field has its own. */
import { hashOf } from "../base/hash.ts";
import { count } from "../base/log.ts";
import { releaseOf } from "../base/package.ts";
import { foldSpaces } from "../html/text.ts";
import type { Entry, Feed } from "../model/index.ts";
import { footprintOf, keepOnlyParts, writeFeed } from "../publish/feed.ts";
import type { Setting } from "../publish/feed-page.ts";
import { EDITION } from "../publish/layout.ts";
import { partPath } from "../publish/paths.ts";
import { type Heading, movedTo } from "../publish/rss.ts";
import { headersOf, withMails } from "../store/mails.ts";
import { lastChangeOf, type Part, partsOf, savePart, valuesOf } from "../store/parts.ts";
import { entriesAmong, itemsOfPart } from "../store/window.ts";
import { withMembers } from "./merge.ts";
import type { Services } from "./services.ts";
import { type Refresh, report } from "./state.ts";

export const partAddress = (address: string, id: string, { name }: Pick<Part, "name">) =>
  `${address}${partPath(id, name)}.xml`;

/** Writes the parts that have changed, and gives those that had no file before. */
export function publishParts(feed: Feed, services: Services, setting: Setting, whole: Heading, now: number): Part[] {
  const { db, home, address } = services;
  const fresh: Part[] = [];
  const names = new Set<string>();
  for (const part of partsOf(db, feed.id)) {
    const items = feed.split ? itemsOfPart(db, feed, part.id, now) : [];
    if (items.length === 0) {
      if (part.published) savePart(db, { ...part, title: null, published: null, shown: 0 });
      continue;
    }
    names.add(part.name);
    const path = partPath(feed.id, part.name);
    const content = hashOf(items, lastChangeOf(db, items), feed.version, whole, setting, EDITION, releaseOf());
    if (part.published === `${content} ${footprintOf(home.feeds, path)}`) continue;

    const own = withMails(db, feed, entriesAmong(db, items, now));
    const name = feed.split === "sender" && newsletterOf(services, own[0]?.mail);
    const title = name || `${whole.title}: ${part.value}`;
    const heading = { ...movedTo(partAddress(address, feed.id, part), whole), title, "itunes-title": undefined };
    // Some readers take a GUID for unique across all feeds, and would show the item in only one.
    const entries = withMembers(feed, services, own).map((entry) => ({
      ...entry,
      guid: hashOf(entry.guid, part.name),
    }));
    writeFeed(home.feeds, { ...setting, path }, heading, entries);
    savePart(db, { ...part, title, published: `${content} ${footprintOf(home.feeds, path)}`, shown: entries.length });
    if (!part.published) fresh.push({ ...part, title });
  }
  keepOnlyParts(home.feeds, feed.id, names);
  return fresh;
}

/** A newsletter's name: the one in its List-Id, unless that looks generated; else its sender's. */
function newsletterOf({ db }: Services, mail: Entry["mail"]): string | undefined {
  const [id = "", key = ""] = mail?.path.split("/") ?? [];
  const name = foldSpaces(/^[^<]*(?=<)/.exec(headersOf(db, id, key)?.list ?? "")?.[0].replaceAll('"', "") ?? "");
  return /\p{L}/u.test(name) && !/\d[a-z]|[a-z]\d|\d{5}|@|\S{25}/i.test(name) ? name : mail?.author;
}

/** In the whole feed, an item names its part: as its source and, where that is a newsletter, as a category. */
export function withOrigins(feed: Feed, { db, address }: Services, entries: Entry[]): Entry[] {
  if (!feed.split) return entries;
  const parts = new Map(partsOf(db, feed.id).map((part) => [part.value, part]));
  return entries.map((entry) => {
    const part = parts.get(valuesOf(feed, entry.fields)[0] ?? "");
    if (!part?.title) return entry;
    const category = [...new Set([part.title, ...(entry.fields.category ?? [])])];
    const fields = feed.split === "sender" ? { ...entry.fields, category } : entry.fields;
    return { ...entry, fields, origin: { title: part.title, url: partAddress(address, feed.id, part) } };
  });
}

export function reportParts(refresh: Refresh, fresh: readonly Part[]): void {
  const lines = fresh.map((part) => `${part.title}: ${partAddress(refresh.address, refresh.feed.id, part)}`);
  const title = fresh.length === 1 ? `has a new feed: ${fresh[0]?.title}` : `has ${count(fresh.length, "new feed")}`;
  if (fresh.length > 0) report(refresh, title, lines.join("\n"), { remark: title });
}
