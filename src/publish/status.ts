import { join } from "node:path";
import { hashOf } from "../base/hash.ts";
import { writeWhole } from "../base/write-file.ts";
import type { DatedNotice, Entry } from "../model/index.ts";
import { noticeAnchor, noticeText } from "./notices.ts";
import { toRss } from "./rss.ts";

export const STATUS_TITLE = "InfoScraper status";

export function writeStatus(folder: string, address: string, notices: readonly DatedNotice[]): void {
  const link = `${address}index.html`;
  const entries = notices.map((notice) => entryOfNotice(notice, address));
  const description = "Feeds that fail, recover or were repaired.";
  const heading = { title: STATUS_TITLE, description, link, self: `${address}status.xml` };
  writeWhole(join(folder, "status.xml"), toRss(heading, entries));
}

export function entryOfNotice(notice: DatedNotice, address: string): Entry {
  // Some readers take items with one link for the same.
  const link = `${address}index.html#${noticeAnchor(notice)}`;
  const fields = { title: notice.title, description: noticeText(notice).markup, link };
  return { guid: hashOf("status", notice.id, notice.date), date: notice.date, fields };
}
