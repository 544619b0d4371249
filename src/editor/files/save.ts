/** Writes a table's file, and never over what the user has not seen. */
import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { hashBytes } from "../../base/hash.ts";
import type { Home } from "../../base/home.ts";
import { writeWhole } from "../../base/write-file.ts";
import { decodeTable, readConfig, readTable, tableFileNames, takenIds } from "../../definition/folder.ts";
import { readRunningTable } from "../../definition/last-good.ts";
import { looseFeeds } from "../../definition/loose.ts";
import { type Rename, withRename } from "../../definition/renames.ts";
import { addressOf } from "../../definition/server.ts";
import { valueProblem } from "../../definition/values.ts";
import { writeSchema } from "../../definition/write.ts";
import type { Place, Table } from "../../model/index.ts";
import { peekAtDatabase } from "../../refresh/open-database.ts";
import { finishRenames, renameFeeds } from "../../refresh/renames.ts";
import type { Database } from "../../store/database.ts";
import { liveItemsOf } from "../../store/edits.ts";
import { feedState, storedCount } from "../../store/feeds.ts";
import { feedsIn, focusOf } from "../draft.ts";
import { Refusal } from "../refusal.ts";
import { type Earlier, replacedIn } from "./earlier.ts";
import { encodeAs, encodeLike } from "./encoding.ts";
import { checkIds } from "./ids.ts";
import { openFile } from "./open.ts";
import type { FileApi, Renamed, Saved, Saving } from "./protocol.ts";
import { rewrite } from "./rewrite.ts";

const HAS_MISTAKE =
  "The file has a mistake. Until it is mended, a feed that it affects keeps its last good definition, if it has one.";

/** How long a rename waits for its feed's refresh to end. */
const PATIENCE = 30_000;

export async function saveFile(home: Home, file: Saving, earlier: Earlier): Promise<ReturnType<FileApi["save"]>> {
  const db = peekAtDatabase(home);
  const patience = AbortSignal.timeout(PATIENCE);
  try {
    await finishRenames({ home, db }, patience);
    const name = nameFor(home, file);
    const found = checkIds(home, db, { ...file, name });
    const described = (rename: Rename) => describe(home, db, { ...file, name }, rename);
    const unsure = found.find(
      ({ from, to, isSure }) => !isSure && file.answers?.[to] === undefined && storedCount(db, from) > 0,
    );
    if (unsure) return { unsure: described(unsure) };

    const renames = found.flatMap(({ isSure, ...rename }) => (isSure || file.answers?.[rename.to] ? rename : []));
    const renamed = renames.map(described);
    const text = renames.reduce(withRename, file.text);
    const write = () => {
      // The wait for a refresh may have been long.
      nameFor(home, file);
      return writeAll(home, name, text, renames);
    };
    const idAfter = (id: string) => renames.find(({ from }) => from === id)?.to ?? id;
    const before = new Map(readRunningTable(home).feeds.map(({ id, sources }) => [idAfter(id), sources]));
    const isStored = renames.length > 0 && existsSync(home.data);
    const bytes = isStored ? await renameFeeds({ home, db }, renames, write, patience) : write();
    const table = readTable(home);
    const withEarlier: string[] = [];
    for (const feed of table.feeds.filter(({ place }) => place.file === `config/${name}`)) {
      const sources = replacedIn(feed, before.get(feed.id));
      if (sources.length === 0 || liveItemsOf(db, feed.id, sources).length === 0) continue;
      earlier.set(feed.id, sources);
      withEarlier.push(feed.id);
    }
    const outcome = outcomeOf(table, { ...file, name });
    const isServed = (feedState(db, outcome.feed ?? "")?.shown ?? 0) > 0;
    return { name, text, version: hashBytes(bytes), renamed, withEarlier, isServed, ...outcome };
  } catch (error) {
    if (!(error instanceof Error && error.name === "AbortError")) throw error;
    throw new Refusal(503, "A feed cannot be renamed while it is being refreshed. Save again in a moment.");
  } finally {
    db.close();
  }
}

/** The name under which the file may be written. */
function nameFor(home: Home, { name, text, version, anew }: Saving): string {
  if (version === undefined) return newName(home, text);
  if (anew) {
    if (!/^[^./\\][^/\\]*\.xml$/i.test(name)) throw new Refusal(400, `${name} cannot be the name of a table.`);
    if (isThere(home, name)) throw new Refusal(409, `config/${name} is there again, so nothing was saved.`);
  } else if (!tableFileNames(home).includes(name))
    throw new Refusal(404, `config/${name} was renamed or deleted since it was opened here, so nothing was saved.`);
  else if (openFile(home, name).version !== version)
    throw new Refusal(409, `config/${name} has changed since it was opened here, so nothing was saved.`);
  return name;
}

function newName(home: Home, text: string): string {
  const id = feedsIn(text)[0]?.attributes.id ?? "";
  if (valueProblem("id", id))
    throw new Refusal(400, "A new file is named after its feed's id. Mend the mistake first, then save.");
  if (takenIds(home).has(id) || isThere(home, `${id}.xml`))
    throw new Refusal(400, `"${id}" is taken, and stays as it is. Give this feed another id.`);
  return `${id}.xml`;
}

/** A link counts, even one that leads nowhere. */
function isThere(home: Home, name: string): boolean {
  return lstatSync(join(home.config, name), { throwIfNoEntry: false }) !== undefined;
}

/** Writes the file, and then the others in which a merge takes in a renamed feed. */
function writeAll(home: Home, name: string, text: string, renames: Rename[]): Buffer {
  const bytes = isThere(home, name)
    ? rewrite(home, name, (before) => encodeLike(before, text))
    : writeFirst(home, name, text);
  const follow = (other: string) => renames.reduce(withRename, other);
  for (const other of renames.length > 0 ? readConfig(home).files : []) {
    if (follow(other.text) === other.text) continue;
    try {
      rewrite(home, other.name.slice("config/".length), (before) => encodeAs(before, follow(decodeTable(before))));
    } catch {
      // Its merge now has a mistake, which is reported, and runs on its last good definition under the new id.
    }
  }
  return bytes;
}

function writeFirst(home: Home, name: string, text: string): Buffer {
  const bytes = encodeLike(Buffer.alloc(0), text);
  writeSchema(home);
  writeWhole(join(home.config, name), bytes, { flush: true });
  return bytes;
}

function describe(home: Home, db: Database, draft: Saving, rename: Rename): Renamed {
  const merges = readConfig(home, draft).files.flatMap(({ text }) => {
    const after = looseFeeds(withRename(text, rename));
    return looseFeeds(text).filter(({ sources }, index) => String(sources) !== String(after[index]?.sources));
  });
  const { from, to } = rename;
  const folder = readRunningTable(home).address;
  return { from, to, items: storedCount(db, from), folder, merges: merges.map(({ id }) => id) };
}

function outcomeOf(table: Table, file: Saving): Pick<Saved, "feed" | "warning" | "address"> {
  const isHere = ({ place }: { place: Place }) => place.file === `config/${file.name}`;
  // The page may know the feed by an id that has just been retyped.
  const feed = focusOf(feedsIn(file.text), file).element?.attributes.id;
  const runs = table.feeds.some((each) => isHere(each) && each.id === feed);
  const [mistake] = table.mistakes.filter(({ key }) => key === `<feed id="${feed}">`);
  const ofTwin = mistake && `"${feed}" is in the table twice. Remove one of the two, or give it another id.`;
  return {
    feed,
    warning: ofTwin ?? (table.mistakes.some(isHere) ? HAS_MISTAKE : undefined),
    address: runs ? `${addressOf(table)}${feed}.xml` : undefined,
  };
}
