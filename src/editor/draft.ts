/** Reads a config file that is being edited. */
import type { Home } from "../base/home.ts";
import { feedsIn } from "../definition/each.ts";
import { type Config, readConfig, tableOf } from "../definition/folder.ts";
import { PATTERNS, RULES, SOURCES } from "../definition/language.ts";
import { offsetsIn } from "../definition/lines.ts";
import { childrenNamed } from "../definition/scope.ts";
import type { TableFile } from "../definition/table.ts";
import { parseXml, type Tree, type XmlElement } from "../definition/xml.ts";
import type { Feed, Table } from "../model/index.ts";
import { type Draft, isWithin } from "./protocol.ts";

/** The table with the draft in it, and the feed and source that are being worked on. */
export function readDraft(home: Home, draft: Draft) {
  const file = `config/${draft.name}`;
  const root = parseXml(draft.text, file);
  const elements = feedsIn(root);
  const { element, source: number } = focusOf(elements, draft);
  const config = parsedConfig(home, draft);
  const table = tableWith(config, file, root, element?.attributes.id);

  const offsetOf = offsetsIn(draft.text);
  const feedIn = ({ feeds }: Table) =>
    feeds.find(
      ({ id, place }) => id === element?.attributes.id && place.file === file && offsetOf(place) === element.start,
    );
  const isSound = feedIn(table) !== undefined;
  // Mending a pattern takes the source, so a feed with a mistake is read again without its patterns.
  const usable = isSound || !element ? table : tableWith(config, file, withoutPatterns(root), element.attributes.id);
  const feed = feedIn(usable);
  const source = feed?.sources[number];
  return { table, secrets: usable.secrets, file, offsetOf, root, elements, element, isSound, feed, source };
}

/** All feeds, as if this file had no patterns or rules, and so no mistake in them. They have no versions. */
export function feedsWithoutPatterns(home: Home, draft: Pick<Draft, "name" | "text">): Feed[] {
  const file = `config/${draft.name}`;
  return tableWith(parsedConfig(home, draft), file, withoutPatterns(parseXml(draft.text, file))).feeds;
}

function tableWith(config: Config, file: string, tree: Tree, focus = ""): Table {
  return tableOf(
    { ...config, files: config.files.map((each) => (each.name === file ? { ...each, tree } : each)) },
    focus,
  );
}

let lastFiles = new Map<string, TableFile>();

/** Reads config/, with the trees of all files but the draft. One whose text is as last time is not parsed again. */
function parsedConfig(home: Home, draft: Pick<Draft, "name" | "text">): Config {
  const config = readConfig(home, draft);
  const files = config.files.map((file) => {
    if (file.name === `config/${draft.name}`) return file;
    const last = lastFiles.get(file.name);
    return { tree: (last?.text === file.text && last.tree) || parseXml(file.text, file.name), ...file };
  });
  lastFiles = new Map(files.map((file) => [file.name, file]));
  return { ...config, files };
}

const LEFT_OUT = new Set([...PATTERNS, ...RULES, "next", "watch", "everywhere"]);

function withoutPatterns(tree: Tree): Tree {
  const prune = (element: XmlElement): XmlElement => ({
    ...element,
    children: element.children.filter(({ name }) => !LEFT_OUT.has(name)).map(prune),
  });
  return "message" in tree ? tree : prune(tree);
}

/** The feeds in a file's text. */
export const feedsWritten = (text: string) => feedsIn(parseXml(text));

export function sourcesIn(feed: XmlElement): XmlElement[] {
  return childrenNamed(feed, ...SOURCES);
}

/** The feed that is being worked on, and the number of its source. */
export function focusOf(feeds: XmlElement[], draft: Draft): { element?: XmlElement; source: number } {
  // The copies of an <each> all stand in one place, and each at its row too.
  const here = feeds.filter((feed) => isWithin(draft.cursor, feed) || isWithin(draft.cursor, feed.row));
  const named = (some: XmlElement[]) => some.find(({ attributes }) => attributes.id === draft.feed);
  const element = named(here) ?? here[0] ?? named(feeds) ?? feeds[0];
  const isChosen = element && element.attributes.id === draft.feed && sourcesIn(element)[draft.source ?? 0];
  return { element, source: isChosen ? (draft.source ?? 0) : 0 };
}

/** All that is in the element, outer ones first. */
export function descendantsOf({ children }: Pick<XmlElement, "children">): XmlElement[] {
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}
