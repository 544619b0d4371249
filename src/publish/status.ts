import { join } from "node:path";
import { hashOf } from "../base/hash.ts";
import { writeWhole } from "../base/write-file.ts";
import type { Notice } from "../model/index.ts";
import { markup } from "./markup.ts";
import { toRss } from "./rss.ts";

export const STATUS_TITLE = "InfoScraper status";

export function writeStatus(
  folder: string,
  address: string,
  notices: readonly (Notice & { id: number; date: number })[],
): void {
  const link = `${address}index.html`;
  const entries = notices.map(({ id, date, title, text, code }) => {
    const description =
      markup`${text.split("\n").map((line) => markup`<p>${line}</p>`)}${code && markup`<pre>${code}</pre>`}`.markup;
    // Some readers take items with one link for the same.
    return { guid: hashOf("status", id, date), date, fields: { title, description, link: `${link}#notice-${id}` } };
  });
  const heading = {
    title: STATUS_TITLE,
    description: "Feeds that fail, recover or were repaired.",
    link,
    self: `${address}status.xml`,
  };
  writeWhole(join(folder, "status.xml"), toRss(heading, entries));
}
