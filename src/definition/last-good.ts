/** While a config file has a mistake, the feeds and the server that it affects come from earlier editions of config/. */

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { log } from "../base/log.ts";
import { writeWhole } from "../base/write-file.ts";
import type { Feed, Server, Table } from "../model/index.ts";
import type { Site } from "../secrets/share.ts";
import { type Config, readConfig, tableOf } from "./folder.ts";
import { idsIn } from "./ids.ts";
import { SERVER_TAG, withoutComments } from "./loose.ts";
import { linkMerges } from "./merges.ts";
import { notedRenames, type Rename, withRename } from "./renames.ts";
import { childrenNamed } from "./scope.ts";
import { addressOf, lacksToken } from "./server.ts";
import { buildTable } from "./table.ts";
import { valueProblem } from "./values.ts";
import { parseXml } from "./xml.ts";

const FILE = "last-good.json";

/** The files of config/ as they once were, and the feeds that were last good in them. */
interface Edition {
  files: { name: string; text: string }[];
  ids: string[];
  table: Table;
}

interface Past {
  /** The newest first, which is also the last whose `<server>` was good. */
  editions: Edition[];
  /** A private feed may be in feeds/: nothing is unpublished while there is a mistake. */
  hasPrivate: boolean;
}

/** Its address holds even while nothing may be served. */
export interface RunningTable extends Table, Site {
  /** The ids of the feeds that run on an earlier definition. */
  standIns: string[];
  past: Past;
}

/** Reads config/. A daemon gives the table that it has run `before`; without one, data/ is asked. */
export function readRunningTable(home: Home, before?: RunningTable): RunningTable {
  const config = readConfig(home);
  const table = tableOf(config);
  const current = { files: config.files, ids: table.feeds.map(({ id }) => id), table };
  const recalled = table.mistakes.length > 0 ? (before?.past ?? recall(home, config)) : undefined;
  const past = recalled && renamed(recalled, home, config);
  const [last] = past?.editions ?? [];
  if (!past || !last) {
    const first = { editions: table.server ? [current] : [], hasPrivate: table.feeds.some(isPrivate) };
    return { ...table, ...siteOf(table), standIns: [], past: first };
  }

  // A mistake that hides a private feed also hides that <server> needs a token. And a proxy reaches the old server too.
  const isExposed =
    past.hasPrivate &&
    (isUnguardedChange(table.server, last.table.server) || (lacksToken(table) && !last.table.server?.token));
  // Under the old <server>, a feed that is new could be open to more people than the new one allows.
  const isAdopted = table.server !== undefined && !isExposed;
  const own = isAdopted ? table.feeds : [];
  const taken = new Set(own.map(({ id }) => id));
  const earlier = stillNeeded(past.editions, taken, config, table);
  const standIns = earlier.flatMap(feedsOf).filter((feed) => !(isExposed && isPrivate(feed)));
  const editions = (isAdopted ? [current, ...earlier] : earlier).filter(({ ids }, age) => age === 0 || ids.length > 0);

  // A <server> that was edited may be meant to shut someone out, so a restart never brings the old one back.
  const isUnedited = () => isDeepStrictEqual(serverTags(config), serverTags(last));
  const server = table.server ?? before?.server ?? (isUnedited() ? last.table.server : undefined);
  const feeds = [...own, ...standIns];
  linkMerges(feeds);
  return {
    ...table,
    feeds,
    server: isExposed ? undefined : server,
    secrets: Object.assign({}, ...earlier.map((edition) => edition.table.secrets).reverse(), table.secrets),
    ...siteOf(isAdopted ? table : last.table),
    standIns: standIns.map(({ id }) => id),
    past: { editions, hasPrivate: past.hasPrivate || own.some(isPrivate) },
  };
}

/** A feed that has been renamed since keeps its last good definition, and its place in those of its merges. */
function renamed(past: Past, home: Home, config: Config): Past {
  const current = idsIn(config.files);
  const follow = (edition: Edition, rename: Rename): Edition => {
    const has = (id: string) => edition.table.feeds.some((feed) => feed.id === id);
    if (current.has(rename.from) || !has(rename.from) || has(rename.to)) return edition;
    const files = edition.files.map(({ name, text }) => ({ name, text: withRename(text, rename) }));
    const ids = edition.ids.map((id) => (id === rename.from ? rename.to : id));
    return editionOf(files, ids, home, config);
  };
  const renames = notedRenames(home);
  return { ...past, editions: past.editions.map((edition) => renames.reduce(follow, edition)) };
}

function editionOf(files: Edition["files"], ids: string[], home: Home, { variables }: Config): Edition {
  const placed = files.map((file) => ({ ...file, folder: home.config }));
  return { files, ids: [...ids], table: buildTable(placed, variables) };
}

/** The id of any element, since `<feed>` may be what is misspelt. */
const ID = /(?<=\sid\s*=\s*["'])[^"']+/g;

/**
 * Leaves each edition the feeds that are neither `taken` from the current files nor removed. A feed has been removed if
 * no file names it, and no mistake could hide it in the file where it last stood.
 */
function stillNeeded(editions: Edition[], taken: Set<string>, config: Config, { mistakes }: Table): Edition[] {
  const named = new Set(config.files.flatMap(({ text }) => withoutComments(text).match(ID) ?? []));
  const faulty = [...new Set(mistakes.map(({ place }) => place.file))];
  const hiding = faulty.filter((name) => mayHideIds(name, config));
  return editions.map((edition) => {
    const files = new Map(edition.table.feeds.map(({ id, place }) => [id, place.file]));
    const mayBeHidden = (id: string) => hiding.some((name) => name === (files.get(id) ?? name));
    return { ...edition, ids: edition.ids.filter((id) => !taken.has(id) && (named.has(id) || mayBeHidden(id))) };
  });
}

function mayHideIds(name: string, { files, unreadable }: Config): boolean {
  const file = files.find((each) => each.name === name);
  if (!file) return unreadable.some(({ place }) => place.file === name);
  const root = parseXml(file.text);
  if ("message" in root || childrenNamed(root, "each").length > 0) return true;
  return childrenNamed(root, "feed").some(({ attributes }) => valueProblem("id", attributes.id ?? ""));
}

function feedsOf({ ids, table }: Edition): Feed[] {
  const given = new Set(ids);
  return table.feeds.filter(({ id }) => given.has(id));
}

function isUnguardedChange(server: Server | undefined, before: Server | undefined): boolean {
  return server !== undefined && !server.token && !isDeepStrictEqual(server, before);
}

const serverTags = ({ files }: Pick<Edition, "files">) =>
  files.flatMap(({ text }) => withoutComments(text).match(SERVER_TAG) ?? []);

const isPrivate = (feed: Feed) => feed.isPrivate;

const siteOf = (table: Table): Site => ({ address: addressOf(table), token: table.server?.token });

/** Keeps the XML as it was typed, so that it holds nothing from .env, and any release can read it. Callers take turns. */
export function remember(home: Home, { past }: RunningTable): void {
  const editions = past.editions.map(({ files, ids }) => ({
    files: files.map(({ name, text }) => ({ name, text })),
    ids,
  }));
  writeWhole(join(home.data, FILE), JSON.stringify({ ...past, editions }), { mode: 0o600, flush: true });
}

function recall(home: Home, config: Config): Past | undefined {
  const path = join(home.data, FILE);
  if (!existsSync(path)) return undefined;
  try {
    const { editions, hasPrivate = true }: Past = JSON.parse(readFileSync(path, "utf8"));
    return { editions: editions.map(({ files, ids }) => editionOf(files, ids, home, config)), hasPrivate };
  } catch (error) {
    log(`${path} cannot be read (${messageOf(error)}), so a feed with a mistake waits until that is mended.`);
    return undefined;
  }
}
