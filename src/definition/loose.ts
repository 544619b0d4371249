/** Finds tags, attributes and feeds in a config file's text, with any line ends, even while it is not well-formed. */

import { maskAsTyped } from "./as-typed.ts";
import { SOURCES } from "./language.ts";

type StartTag = { name: string; start: number };

export interface WrittenAttribute {
  name: string;
  /** As it stands between its quotes. */
  value: string;
  /** Offsets: of the white space before it, of its name, and past its closing quote. */
  space: number;
  from: number;
  to: number;
}

/** An element's attributes, and where the last one ends. The XML parser gives no offsets for them. */
export function startTagOf(xml: string, { name, start }: StartTag): { attributes: WrittenAttribute[]; end: number } {
  const attribute = /(\s+)([^\s=<>/]+)\s*=\s*("[^"]*"|'[^']*')/gy;
  attribute.lastIndex = start + "<".length + name.length;
  const attributes = Array.from(xml.matchAll(attribute), (match) => {
    const { 0: whole, 1: space = "", 2: name = "", 3: quoted = "", index } = match;
    return { name, value: quoted.slice(1, -1), space: index, from: index + space.length, to: index + whole.length };
  });
  return { attributes, end: attributes.at(-1)?.to ?? attribute.lastIndex };
}

export interface LooseFeed {
  id: string;
  idAttribute?: WrittenAttribute;
  /** For each of its sources, what it reads, as typed. */
  sources: string[];
  merge?: { feeds?: WrittenAttribute };
}

const START_TAG = /<!--.*?-->|<!\[CDATA\[.*?\]\]>|<([\w:-]+)/gs;
const NAMING = ["url", "body", "path", "mailbox", "folder", "from", "to", "subject", "list", "feeds"];

export function looseFeeds(text: string): LooseFeed[] {
  const feeds: LooseFeed[] = [];
  for (const { 1: tag = "", index: start } of maskAsTyped(text).matchAll(START_TAG)) {
    if (tag !== "feed" && !SOURCES.includes(tag)) continue;
    const { attributes } = startTagOf(text, { name: tag, start });
    const named = (wanted: string) => attributes.find(({ name }) => name === wanted);
    const feed = feeds.at(-1);
    if (tag === "feed") feeds.push({ id: named("id")?.value ?? "", idAttribute: named("id"), sources: [] });
    else if (feed) {
      feed.sources.push([tag, ...NAMING.map((name) => named(name)?.value)].join("\n"));
      if (tag === "merge") feed.merge = { feeds: named("feeds") };
    }
  }
  return feeds;
}

/** Whatever looks like a `<server>` or its token, however it is misspelt. */
export const SERVER_TAG = /(?:<s\w*v\w*\s|\stoken\s*=)[^<>]*/gi;

/** CDATA goes too, since a pattern in it may hold the start of a comment. */
export function withoutComments(text: string): string {
  return text.replace(/<!\[CDATA\[.*?\]\]>|<!--.*?-->/gs, "");
}
