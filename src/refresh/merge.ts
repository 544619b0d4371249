/** Reads a `<merge>`, and labels its entries with the feeds that they came from. */

import { setImmediate as pause } from "node:timers/promises";
import { memo } from "../base/memo.ts";
import { escapeAttribute, escapeText } from "../html/escape.ts";
import type { Entry, Feed, MergeSource } from "../model/index.ts";
import { takesStatus } from "../model/sources.ts";
import { entryOfNotice } from "../publish/status.ts";
import { feedState } from "../store/feeds.ts";
import { mergeChanges, mergeNotices } from "../store/merge.ts";
import type { Services } from "./services.ts";
import type { Refresh } from "./state.ts";

export async function readMerge(refresh: Refresh, source: MergeSource): Promise<void> {
  const visit = { ...refresh, source };
  if (takesStatus(refresh.feed)) mergeNotices(visit, (notice) => entryOfNotice(notice, refresh.address));
  while (mergeChanges(visit)) await pause(undefined, { signal: refresh.reads.signal });
}

/**
 * Each item names its feed as its source, as a category and, since many readers show neither, in a last line.
 * Without an `address`, it does not say where that feed is.
 */
export function withMembers(feed: Feed, { db, address }: Pick<Services, "db"> & Partial<Services>, entries: Entry[]) {
  if (!feed.members) return entries;
  const titleOf = memo((id: string) => feedState(db, id)?.title);
  return entries.map((entry) => {
    const { feed: id, description = "", category = [] } = entry.fields;
    const title = typeof id === "string" && titleOf(id);
    if (!title) return entry;
    const name = address
      ? `<a href="${escapeAttribute(`${address}${id}.html`)}">${escapeText(title)}</a>`
      : escapeText(title);
    const line = feed.rules.keepTags?.length === 0 ? `\nFrom ${escapeText(title)}` : `<p>From ${name}</p>`;
    const fields = { ...entry.fields, description: description + line, category: [...new Set([title, ...category])] };
    return { ...entry, fields, origin: address ? { title, url: `${address}${id}.xml` } : undefined };
  });
}
