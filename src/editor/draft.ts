/** Finds one's way in a file that is being edited. */
import { expandEach } from "../definition/each.ts";
import { PATTERNS, RULES, SOURCES } from "../definition/language.ts";
import { childrenNamed } from "../definition/scope.ts";
import { parseXml, type XmlElement } from "../definition/xml.ts";
import type { Draft, TableFile } from "./files/protocol.ts";

const BLANKED = new Set([...PATTERNS, ...RULES, "next", "watch", "everywhere"]);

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

/** The file with its patterns and rules blanked out, and all else in its place. */
export function withoutPatterns({ name, text }: TableFile, root = parseXml(text, name)): TableFile {
  let bare = "";
  for (const { name, start, end } of "message" in root ? [] : descendantsOf(root)) {
    if (start >= bare.length && BLANKED.has(name))
      bare += text.slice(bare.length, start) + text.slice(start, end).replace(/[^\n]/g, " ");
  }
  return { name, text: bare + text.slice(bare.length) };
}
