/** The table's files, which are all that the editor reads for its page or writes. */
import { chmodSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeTable, readTable, readTableFile, tableFileNames, takenIds } from "../definition/folder.ts";
import { withPlainLineEnds } from "../definition/lines.ts";
import { addressOf } from "../definition/server.ts";
import { valueProblem } from "../definition/values.ts";
import { elementOf, freeId, literal, nameOf, tableOf, writeSchema } from "../definition/write.ts";
import type { XmlElement } from "../definition/xml.ts";
import { digestBytes } from "../digest.ts";
import type { Home } from "../home.ts";
import { isWebUrl } from "../html/url.ts";
import type { Place } from "../model.ts";
import { writeWhole } from "../write-file.ts";
import { feedsIn, focusOf, sourcesIn } from "./draft.ts";
import { encodeLike } from "./encoding.ts";
import type { Opened, Overview, Saved, Saving, TableFile } from "./protocol.ts";
import { Refusal } from "./refusal.ts";

const HAS_MISTAKE =
  "The file has a mistake. A feed that it affects keeps its last good definition only while the daemon keeps running: " +
  "after a restart, it is not refreshed until the mistake is mended.";

export function overviewOf(home: Home): Overview {
  const { mistakes } = readTable(home);
  const files = tableFileNames(home).map((name) => ({
    name,
    mistakes: mistakes.filter(({ place }) => place.file === `config/${name}`).length,
    feeds: feedsOf(home, name).map((feed) => ({ id: feed.attributes.id ?? "", about: about(feed) })),
  }));
  return { folder: home.config, files };
}

function feedsOf(home: Home, name: string): XmlElement[] {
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

function about(feed: XmlElement): string {
  const { url, path, from, list, subject, to, folder } = sourcesIn(feed)[0]?.attributes ?? {};
  return (
    feed.attributes.title ??
    path ??
    url?.replace(/^.*?\/\/(?:[^/]*@)?/, "") ??
    from ??
    list ??
    subject ??
    to ??
    folder ??
    ""
  );
}

export function openFile(home: Home, name: string, id?: string): Opened {
  if (!tableFileNames(home).includes(name)) throw new Refusal(404, `config/ has no table named ${name}.`);
  const bytes = readFileSync(join(home.config, name));
  const text = withPlainLineEnds(decodeTable(bytes));
  const feeds = feedsIn(text);
  const feed = feeds.find(({ attributes }) => attributes.id === id) ?? feeds[0];
  return { name, text, version: digestBytes(bytes), cursor: feed?.start ?? 0 };
}

/** A file for a new feed. Nothing is written until it is saved. */
export function createFile(home: Home, typed: string): Opened {
  const url = typed.includes("://") ? typed.trim() : `https://${typed.trim()}`;
  if (!isWebUrl(url) || !URL.canParse(url))
    throw new Refusal(400, `"${typed}" is not a web address. One looks like https://example.org/news/.`);
  const id = freeId(nameOf(url), takenIds(home));
  const text = tableOf([elementOf("feed", { id }, [elementOf("web", { url: literal(url, true) })])]);
  return { name: `${id}.xml`, text, cursor: text.indexOf("<web"), twin: feedReading(home, url) };
}

function feedReading(home: Home, url: string): Opened["twin"] {
  const pageOf = (address = "") => URL.parse(address)?.href.replace(/^https?:|\/?(?:#.*)?$/g, "");
  const found = allFeeds(home).find(({ element }) =>
    sourcesIn(element).some(({ attributes }) => pageOf(attributes.url) === pageOf(url)),
  );
  return found && { file: found.file, feed: found.element.attributes.id ?? "" };
}

export function saveFile(home: Home, file: Saving): Saved {
  const { name, bytes } =
    file.version === undefined ? writeNew(home, file.text) : file.anew ? writeAnew(home, file) : writeOver(home, file);
  const table = readTable(home);
  const isHere = ({ place }: { place: Place }) => place.file === `config/${name}`;
  // The page may know the feed by an id that has just been retyped.
  const feed = focusOf(feedsIn(file.text), file).element?.attributes.id;
  const runs = table.feeds.some((each) => isHere(each) && each.id === feed);
  const twice = allFeeds(home).find((other) => other.file !== name && other.element.attributes.id === feed);
  const warning = twice
    ? `"${feed}" is in config/${twice.file} too. Remove one of the two, or give it another id.`
    : table.mistakes.some(isHere)
      ? HAS_MISTAKE
      : undefined;
  return {
    name,
    version: digestBytes(bytes),
    feed,
    warning,
    address: runs ? `${addressOf(table)}${feed}.xml` : undefined,
  };
}

/** Brings back a file that was renamed or deleted while it was open. */
function writeAnew(home: Home, { name, text }: TableFile) {
  if (!/^[^./\\][^/\\]*\.xml$/i.test(name)) throw new Refusal(400, `${name} cannot be the name of a table.`);
  if (lstatSync(join(home.config, name), { throwIfNoEntry: false }))
    throw new Refusal(409, `config/${name} is there again, so nothing was saved.`);
  return writeFirst(home, name, text);
}

function writeNew(home: Home, text: string) {
  const id = feedsIn(text)[0]?.attributes.id ?? "";
  if (valueProblem("id", id))
    throw new Refusal(400, "A new file is named after its feed's id. Mend the mistake first, then save.");
  const name = `${id}.xml`;
  if (takenIds(home).has(id) || lstatSync(join(home.config, name), { throwIfNoEntry: false }))
    throw new Refusal(400, `"${id}" is taken, and stays as it is. Give this feed another id.`);
  return writeFirst(home, name, text);
}

function writeFirst(home: Home, name: string, text: string) {
  const bytes = encodeLike(Buffer.alloc(0), text);
  writeSchema(home);
  writeWhole(join(home.config, name), bytes, { flush: true });
  return { name, bytes };
}

function writeOver(home: Home, { name, text, version }: TableFile) {
  if (!tableFileNames(home).includes(name))
    throw new Refusal(404, `config/${name} was renamed or deleted since it was opened here, so nothing was saved.`);
  // Renaming over a link would replace the link.
  const path = realpathSync(join(home.config, name));
  const before = readFileSync(path);
  if (digestBytes(before) !== version)
    throw new Refusal(409, `config/${name} has changed since it was opened here, so nothing was saved.`);
  const bytes = encodeLike(before, text);
  const { mode } = statSync(path);
  if (writeWhole(path, bytes, { mode, flush: true })) chmodSync(path, mode);
  return { name, bytes };
}
