/** Opens the table's files, and no others. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hashBytes } from "../../base/hash.ts";
import type { Home } from "../../base/home.ts";
import { decodeTable, readTableFile, tableFileNames } from "../../definition/folder.ts";
import { withPlainLineEnds } from "../../definition/lines.ts";
import { elementOf, freeId, literal, nameOf, tableText } from "../../definition/write.ts";
import type { XmlElement } from "../../definition/xml.ts";
import { isWebUrl } from "../../html/url.ts";
import type { Newsletter } from "../../model/index.ts";
import { feedFor } from "../../refresh/newsletters.ts";
import { idsInUse } from "../../refresh/renames.ts";
import { feedsIn, sourcesIn } from "../draft.ts";
import { Refusal } from "../refusal.ts";
import type { Opened } from "./protocol.ts";

export function feedsOf(home: Home, name: string): XmlElement[] {
  try {
    return feedsIn(withPlainLineEnds(readTableFile(join(home.config, name))));
  } catch {
    // It is among the table's mistakes.
    return [];
  }
}

function allFeeds(home: Home): { file: string; element: XmlElement }[] {
  return tableFileNames(home).flatMap((file) => feedsOf(home, file).map((element) => ({ file, element })));
}

export function openFile(home: Home, name: string, id?: string): Opened {
  if (!tableFileNames(home).includes(name)) throw new Refusal(404, `config/ has no table named ${name}.`);
  const bytes = readFileSync(join(home.config, name));
  const text = withPlainLineEnds(decodeTable(bytes));
  const feeds = feedsIn(text);
  const feed = feeds.find(({ attributes }) => attributes.id === id) ?? feeds[0];
  return { name, text, version: hashBytes(bytes), cursor: feed?.row ? feed.row.start + 1 : (feed?.start ?? 0) };
}

/** A file for a new feed. Nothing is written until it is saved. */
export function createFile(home: Home, typed: string): Opened {
  const url = typed.includes("://") ? typed.trim() : `https://${typed.trim()}`;
  if (!isWebUrl(url) || !URL.canParse(url))
    throw new Refusal(400, `"${typed}" is not a web address. One looks like https://example.org/news/.`);
  const id = freeId(nameOf(url), idsInUse(home));
  const text = tableText([elementOf("feed", { id }, [elementOf("web", { url: literal(url, true) })])]);
  return { name: `${id}.xml`, text, cursor: text.indexOf("<web"), twin: feedReading(home, url) };
}

export function createMailFile(home: Home, newsletter: Newsletter): Opened {
  const id = freeId(newsletter.name, idsInUse(home));
  const text = tableText([feedFor(id, newsletter)]);
  return { name: `${id}.xml`, text, cursor: text.indexOf("<mail") };
}

function feedReading(home: Home, url: string): Opened["twin"] {
  const pageOf = (address = "") => URL.parse(address)?.href.replace(/^https?:|\/?(?:#.*)?$/g, "");
  const found = allFeeds(home).find(({ element }) =>
    sourcesIn(element).some(({ attributes }) => pageOf(attributes.url) === pageOf(url)),
  );
  return found && { file: found.file, feed: found.element.attributes.id ?? "" };
}
