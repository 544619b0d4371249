/** Writes a config file, and never over what the user has not seen. */
import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { hashBytes } from "../../base/hash.ts";
import type { Home } from "../../base/home.ts";
import { writeWhole } from "../../base/write-file.ts";
import { readTable, savedText, tableFileNames, takenIds } from "../../definition/folder.ts";
import { readRunningTable } from "../../definition/last-good.ts";
import { type Rename, withRename } from "../../definition/renames.ts";
import { addressOf } from "../../definition/server.ts";
import { valueProblem } from "../../definition/values.ts";
import { writeSchema } from "../../definition/write.ts";
import type { Place } from "../../model/index.ts";
import { peekAtDatabase } from "../../refresh/open-database.ts";
import { finishRenames, renameFeeds } from "../../refresh/renames.ts";
import { liveItemsOf } from "../../store/edits.ts";
import { feedState, storedCount } from "../../store/feeds.ts";
import { feedsWritten, focusOf } from "../draft.ts";
import { type Draft, Refusal, type Renamed, type Saved } from "../protocol.ts";
import type { Tools } from "../samples.ts";
import { replacedIn } from "./earlier.ts";
import { checkIds } from "./ids.ts";
import { openFile } from "./open.ts";
import { encode, rewrite } from "./rewrite.ts";

/** How long a rename waits for its feed's refresh to end. */
const PATIENCE = 30_000;

interface Saving extends Draft {
  /** Write the file under its name, although it has gone since it was opened. */
  anew?: boolean;
  /** For each new id of which the server was unsure: whether it is a rename. */
  answers?: Record<string, boolean>;
}

export async function saveFile(file: Saving, { home, earlier }: Tools): Promise<Saved | { unsure: Renamed }> {
  const db = peekAtDatabase(home);
  const patience = AbortSignal.timeout(PATIENCE);
  try {
    await finishRenames({ home, db }, patience);
    const name = nameFor(home, file);
    const before = readRunningTable(home);
    const found = checkIds(home, db, { ...file, name });
    const described = ({ from, to }: Rename) => ({
      from,
      to,
      items: storedCount(db, from),
      oldAddress: `${before.address}${from}.xml`,
    });
    const unsure = found.find(
      ({ from, to, isSure }) => !isSure && file.answers?.[to] === undefined && storedCount(db, from) > 0,
    );
    if (unsure) return { unsure: described(unsure) };

    const renames = found.flatMap(({ isSure, ...rename }) => (isSure || file.answers?.[rename.to] ? rename : []));
    const renamed = renames.map(described);
    const text = renames.reduce(withRename, file.text);
    const write = () => {
      // The file may have changed during the wait for a refresh.
      nameFor(home, file);
      return writeAll(home, name, text, renames);
    };
    const isStored = renames.length > 0 && existsSync(home.data);
    const version = hashBytes(isStored ? await renameFeeds({ home, db }, renames, write, patience) : write());

    const table = readTable(home);
    const isHere = ({ place }: { place: Place }) => place.file === `config/${name}`;
    const idAfter = (id: string) => renames.find(({ from }) => from === id)?.to ?? id;
    const oldSources = new Map(before.feeds.map(({ id, sources }) => [idAfter(id), sources]));
    const withEarlier: string[] = [];
    for (const feed of table.feeds.filter(isHere)) {
      const sources = replacedIn(feed, oldSources.get(feed.id));
      if (sources.length === 0 || liveItemsOf(db, feed.id, sources).length === 0) continue;
      earlier.set(feed.id, sources);
      withEarlier.push(feed.id);
    }
    // The page may know the feed by an id that has just been retyped.
    const feed = focusOf(feedsWritten(file.text), file).element?.attributes.id;
    const runs = table.feeds.some((each) => isHere(each) && each.id === feed);
    const address = runs ? `${addressOf(table)}${feed}.xml` : undefined;
    const isServed = (feedState(db, feed ?? "")?.shown ?? 0) > 0;
    const hasMistake = table.mistakes.some(isHere);
    return { name, text, version, renamed, withEarlier, feed, address, isServed, hasMistake };
  } catch (error) {
    if (!(error instanceof Error && error.name === "AbortError")) throw error;
    throw new Refusal("A feed cannot be renamed while it is being refreshed. Save again in a moment.", 503);
  } finally {
    db.close();
  }
}

/** The name under which the file may be written. */
function nameFor(home: Home, { name, text, version, anew }: Saving): string {
  if (version === undefined) return newName(home, text);
  if (anew && !/^[^./\\][^/\\]*\.xml$/i.test(name)) throw new Refusal(`${name} cannot be the name of a config file.`);
  if (anew ? isThere(home, name) : openFile({ name }, { home }).version !== version)
    throw new Refusal(`config/${name} has changed since it was opened here, so nothing was saved.`, 409);
  return name;
}

function newName(home: Home, text: string): string {
  const id = feedsWritten(text)[0]?.attributes.id ?? "";
  if (valueProblem("id", id))
    throw new Refusal("A new file is named after its feed's id. Mend the mistake first, then save.");
  if (takenIds(home).has(id) || isThere(home, `${id}.xml`))
    throw new Refusal(`"${id}" is taken, and stays as it is. Give this feed another id.`);
  return `${id}.xml`;
}

/** A link counts, even one that leads nowhere. */
function isThere(home: Home, name: string): boolean {
  return lstatSync(join(home.config, name), { throwIfNoEntry: false }) !== undefined;
}

/** Writes the file, and then the others in which a merge takes in a renamed feed. */
function writeAll(home: Home, name: string, text: string, renames: Rename[]): Uint8Array {
  const bytes = isThere(home, name) ? rewrite(home, name, text) : writeFirst(home, name, text);
  for (const other of renames.length > 0 ? tableFileNames(home) : []) {
    try {
      const old = savedText(home, other) ?? "";
      const followed = renames.reduce(withRename, old);
      if (followed !== old) rewrite(home, other, followed);
    } catch {
      // Its merge now has a mistake, which is reported, and runs on its last good definition under the new id.
    }
  }
  return bytes;
}

function writeFirst(home: Home, name: string, text: string): Uint8Array {
  const bytes = encode(text);
  writeSchema(home);
  writeWhole(join(home.config, name), bytes, { flush: true });
  return bytes;
}
