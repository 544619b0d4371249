/** Writes a table's file, and never over what the user has not seen. */
import { chmodSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { hashBytes } from "../../base/hash.ts";
import type { Home } from "../../base/home.ts";
import { writeWhole } from "../../base/write-file.ts";
import { readTable, tableFileNames, takenIds } from "../../definition/folder.ts";
import { addressOf } from "../../definition/server.ts";
import { valueProblem } from "../../definition/values.ts";
import { writeSchema } from "../../definition/write.ts";
import type { Place } from "../../model/index.ts";
import { feedsIn, focusOf } from "../draft.ts";
import { Refusal } from "../refusal.ts";
import { encodeLike } from "./encoding.ts";
import { allFeeds } from "./open.ts";
import type { Saved, Saving, TableFile } from "./protocol.ts";

const HAS_MISTAKE =
  "The file has a mistake. Until it is mended, a feed that it affects keeps its last good definition, if it has one.";

export function saveFile(home: Home, file: Saving): Saved {
  const { name, bytes } = write(home, file);
  const table = readTable(home);
  const isHere = ({ place }: { place: Place }) => place.file === `config/${name}`;
  // The page may know the feed by an id that has just been retyped.
  const feed = focusOf(feedsIn(file.text), file).element?.attributes.id;
  const runs = table.feeds.some((each) => isHere(each) && each.id === feed);
  const ofMistake = table.mistakes.some(isHere) ? HAS_MISTAKE : undefined;
  return {
    name,
    version: hashBytes(bytes),
    feed,
    warning: warningOfTwin(home, name, feed) ?? ofMistake,
    address: runs ? `${addressOf(table)}${feed}.xml` : undefined,
  };
}

function warningOfTwin(home: Home, name: string, feed: string | undefined): string | undefined {
  const twin = allFeeds(home).find(({ file, element }) => file !== name && element.attributes.id === feed);
  return twin && `"${feed}" is in config/${twin.file} too. Remove one of the two, or give it another id.`;
}

function write(home: Home, file: Saving): { name: string; bytes: Buffer } {
  if (file.version === undefined) return writeNew(home, file.text);
  return file.anew ? writeAnew(home, file) : writeOver(home, file);
}

/** Brings back a file that was renamed or deleted while it was open. */
function writeAnew(home: Home, { name, text }: TableFile) {
  if (!/^[^./\\][^/\\]*\.xml$/i.test(name)) throw new Refusal(400, `${name} cannot be the name of a table.`);
  if (isThere(home, name)) throw new Refusal(409, `config/${name} is there again, so nothing was saved.`);
  return writeFirst(home, name, text);
}

function writeNew(home: Home, text: string) {
  const id = feedsIn(text)[0]?.attributes.id ?? "";
  if (valueProblem("id", id))
    throw new Refusal(400, "A new file is named after its feed's id. Mend the mistake first, then save.");
  const name = `${id}.xml`;
  if (takenIds(home).has(id) || isThere(home, name))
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
  if (hashBytes(before) !== version)
    throw new Refusal(409, `config/${name} has changed since it was opened here, so nothing was saved.`);
  const bytes = encodeLike(before, text);
  const { mode } = statSync(path);
  if (writeWhole(path, bytes, { mode, flush: true })) chmodSync(path, mode);
  return { name, bytes };
}

/** A link counts, even one that leads nowhere. */
function isThere(home: Home, name: string): boolean {
  return lstatSync(join(home.config, name), { throwIfNoEntry: false }) !== undefined;
}
