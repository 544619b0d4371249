/** Finds the tags and feeds in a table's text, with any line ends, even while it is not XML. */

import { maskAsTyped } from "./as-typed.ts";
import { SOURCES } from "./language.ts";
import { startTagOf, type WrittenAttribute } from "./start-tag.ts";

/** A comment, CDATA or a declaration has no name, and counts as an empty tag. */
export interface Tag {
  kind: "start" | "end" | "empty";
  name: string;
  start: number;
  end: number;
}

export interface LooseFeed {
  id: string;
  tag: Tag;
  /** For each of its sources, what it reads, as typed. */
  sources: string[];
  merge?: Tag;
}

const TAG = /<!--[\s\S]*?-->|<!\[CDATA\[[\s\S]*?\]\]>|<[?!][^<>]*>|<(\/?)([\w:-]+)(?:"[^"<]*"|'[^'<]*'|[^<>"'])*>?/g;
const NAMING = ["url", "body", "path", "mailbox", "folder", "from", "to", "subject", "list", "feeds"];

export function tagsIn(text: string): Tag[] {
  return Array.from(maskAsTyped(text).matchAll(TAG), ({ 0: whole, 1: slash, 2: name = "", index }) => ({
    kind: slash ? "end" : !name || whole.endsWith("/>") ? "empty" : "start",
    name,
    start: index,
    end: index + whole.length,
  }));
}

export function attributeIn(text: string, tag: Tag, name: string): WrittenAttribute | undefined {
  return startTagOf(text, tag).attributes.find((attribute) => attribute.name === name);
}

export function looseFeeds(text: string): LooseFeed[] {
  const feeds: LooseFeed[] = [];
  for (const tag of tagsIn(text).filter(({ kind }) => kind !== "end")) {
    if (tag.name === "feed") feeds.push({ id: attributeIn(text, tag, "id")?.value ?? "", tag, sources: [] });
    const feed = feeds.at(-1);
    if (!feed || !SOURCES.includes(tag.name)) continue;
    const naming = startTagOf(text, tag).attributes.filter(({ name }) => NAMING.includes(name));
    feed.sources.push([tag.name, ...naming.map(({ name, value }) => `${name}=${value}`).sort()].join(" "));
    if (tag.name === "merge") feed.merge = tag;
  }
  return feeds;
}
