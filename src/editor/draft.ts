/** Reads a config file that is being edited. */
import type { Home } from "../base/home.ts";
import { expandEach } from "../definition/each.ts";
import { readTable } from "../definition/folder.ts";
import { PATTERNS, RULES, SOURCES } from "../definition/language.ts";
import { offsetsIn } from "../definition/lines.ts";
import { childrenNamed } from "../definition/scope.ts";
import { parseXml, type XmlElement } from "../definition/xml.ts";
import type { Table } from "../model/index.ts";
import type { Draft } from "./protocol.ts";

/** The table with the draft in it, and the feed and source that are being worked on. */
export function readDraft(home: Home, draft: Draft) {
  const table = readTable(home, draft);
  const file = `config/${draft.name}`;
  const offsetOf = offsetsIn(draft.text);
  const root = parseXml(draft.text, file);
  const elements = feedsIn(draft.text, root);
  const { element, source: number } = focusOf(elements, draft);
  const feedIn = ({ feeds }: Table) =>
    feeds.find(
      ({ id, place }) => place.file === file && offsetOf(place) === element?.start && id === element.attributes.id,
    );
  const isSound = feedIn(table) !== undefined;
  // Mending a pattern takes the source, so a feed with a mistake is read again without its patterns.
  const usable = isSound || !element ? table : tableWithoutPatterns(home, draft, root);
  const feed = feedIn(usable);
  const source = feed?.sources[number];
  return { table, secrets: usable.secrets, file, offsetOf, root, elements, element, isSound, feed, source };
}

/** There are none while the text is not XML. */
export function feedsIn(text: string, root = parseXml(text, "")): XmlElement[] {
  return "message" in root ? [] : childrenNamed(expandEach(root), "feed");
}

export function sourcesIn(feed: XmlElement): XmlElement[] {
  return childrenNamed(feed, ...SOURCES);
}

/** The feed that is being worked on, and the number of its source. */
export function focusOf(feeds: XmlElement[], draft: Draft): { element?: XmlElement; source: number } {
  // The copies of an <each> all stand in one place, and each at its row too.
  const here = feeds.filter((feed) => holds(feed, draft.cursor) || (feed.row && holds(feed.row, draft.cursor)));
  const named = (some: XmlElement[]) => some.find(({ attributes }) => attributes.id === draft.feed);
  const element = named(here) ?? here[0] ?? named(feeds) ?? feeds[0];
  const isChosen = element && element.attributes.id === draft.feed && sourcesIn(element)[draft.source ?? 0];
  return { element, source: isChosen ? (draft.source ?? 0) : 0 };
}

export function holds({ start, end }: XmlElement, offset: number): boolean {
  return start <= offset && offset <= end;
}

/** All that is in the element, outer ones first. */
export function descendantsOf({ children }: Pick<XmlElement, "children">): XmlElement[] {
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}

const BLANKED = new Set([...PATTERNS, ...RULES, "next", "watch", "everywhere"]);

/** The table in which the file's patterns and rules are blanked out, and so is any mistake in them. */
export function tableWithoutPatterns(
  home: Home,
  { name, text }: Pick<Draft, "name" | "text">,
  root = parseXml(text, name),
): Table {
  let bare = "";
  for (const { name, start, end } of "message" in root ? [] : descendantsOf(root)) {
    if (start >= bare.length && BLANKED.has(name))
      bare += text.slice(bare.length, start) + text.slice(start, end).replace(/[^\n]/g, " ");
  }
  return readTable(home, { name, text: bare + text.slice(bare.length) });
}
