/** Opens a config file, and no other, or makes the text of a new one. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hashBytes } from "../../base/hash.ts";
import type { Home } from "../../base/home.ts";
import { decodeTable, readTable, tableFileNames } from "../../definition/folder.ts";
import { withPlainLineEnds } from "../../definition/lines.ts";
import { elementOf, freeId, literal, nameOf, tableText } from "../../definition/write.ts";
import { isWebUrl } from "../../html/url.ts";
import type { Newsletter } from "../../model/index.ts";
import { feedFor } from "../../refresh/newsletters.ts";
import { idsInUse } from "../../refresh/renames.ts";
import { feedsWritten } from "../draft.ts";
import { type Opened, Refusal } from "../protocol.ts";

export function openFile({ name, feed: id }: { name: string; feed?: string }, { home }: { home: Home }): Opened {
  if (!tableFileNames(home).includes(name))
    throw new Refusal(`There is no config/${name}. It may have been renamed or deleted.`, 404);
  const bytes = readFileSync(join(home.config, name));
  const text = withPlainLineEnds(decodeTable(bytes));
  const feeds = feedsWritten(text);
  const feed = feeds.find(({ attributes }) => attributes.id === id) ?? feeds[0];
  return { name, text, version: hashBytes(bytes), cursor: feed?.row ? feed.row.start + 1 : (feed?.start ?? 0) };
}

/** A file for a new feed. Nothing is written until it is saved. */
export function createFile(from: { url: string } | Newsletter, { home }: { home: Home }): Opened {
  const fileOf = (words: string, write: (id: string) => string) => {
    const id = freeId(words, idsInUse(home));
    const text = tableText([write(id)]);
    return { name: `${id}.xml`, text, cursor: text.search(/<(?:web|mail)/) };
  };
  if (!("url" in from)) return fileOf(from.name, (id) => feedFor(id, from));
  const url = from.url.includes("://") ? from.url.trim() : `https://${from.url.trim()}`;
  if (!isWebUrl(url) || !URL.canParse(url))
    throw new Refusal(`"${from.url}" is not a web address. One looks like https://example.org/news/.`);
  const file = fileOf(nameOf(url), (id) => elementOf("feed", { id }, [elementOf("web", { url: literal(url, true) })]));

  const pageOf = (address: string) => URL.parse(address)?.href.replace(/^https?:|\/?(?:#.*)?$/g, "");
  const twin = readTable(home).feeds.find(({ sources }) => sources.some(({ label }) => pageOf(label) === pageOf(url)));
  return { ...file, twin: twin && { file: twin.place.file.slice("config/".length), feed: twin.id } };
}
