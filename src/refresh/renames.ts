/** Moves a feed's stored items when its id changes. */
import type { Home } from "../base/home.ts";
import { log } from "../base/log.ts";
import { readConfig, takenIds } from "../definition/folder.ts";
import { idsIn } from "../definition/ids.ts";
import { notedRenames, noteRenames, type Rename } from "../definition/renames.ts";
import type { Feed, Table } from "../model/index.ts";
import { removeFeed } from "../publish/feed.ts";
import { feedState, publishedFeeds } from "../store/feeds.ts";
import { withLock } from "../store/lock.ts";
import { idsWithItems, mayMove, mergesHolding, moveFeed, storedSources } from "../store/rename.ts";
import { readDatabase } from "./open-database.ts";
import type { Services } from "./services.ts";

type Storage = Pick<Services, "home" | "db">;

const idsOnDisk = (home: Home) => idsIn(readConfig(home).files);

/**
 * The ids that a new feed cannot have: those in the config, and those of removed feeds whose items are still stored.
 */
export function idsInUse(home: Home): Set<string> {
  return new Set([...takenIds(home), ...readDatabase(home, idsWithItems)]);
}

/**
 * Renames feeds while none of them is being refreshed. `write` puts the new ids into the config. If it throws, or the
 * process is killed, `finishRenames` goes by what the config then says.
 */
export function renameFeeds<Result>(
  storage: Storage,
  renames: readonly Rename[],
  write: () => Result,
  signal?: AbortSignal,
): Promise<Result> {
  const { home, db } = storage;
  const ids = renames.flatMap(({ from, to }) => [from, to]);
  const work = () => {
    db.transaction(() => noteRenames(home, ids, renames));
    try {
      return write();
    } finally {
      for (const rename of renames) finish(storage, rename);
    }
  };
  return withLocks(storage, ids, work, signal);
}

/** Completes the renames that were cut short, and forgets those whose old id is in the config again. */
export async function finishRenames(storage: Storage, signal?: AbortSignal): Promise<void> {
  const { home, db } = storage;
  const noted = notedRenames(home);
  const ids = noted.length > 0 ? idsOnDisk(home) : new Set();
  for (const rename of noted) {
    const { from, to } = rename;
    if (ids.has(from) || mayMove(db, from, to))
      await withLocks(storage, [from, to], () => finish(storage, rename), signal);
  }
}

/** Call it after reading the config, before any feed runs. It also detects a rename that was typed in a text editor. */
export async function followRenames(table: Table, storage: Storage, signal?: AbortSignal): Promise<void> {
  await finishRenames(storage, signal);
  const renames = typedRenames(table, storage);
  if (renames.length > 0) await renameFeeds(storage, renames, () => {}, signal);
}

/** Whether a definition predates a rename of its feed or a member. Running it would start the old id afresh. */
export function isOutdated(home: Home, { id, members }: Feed): boolean {
  const former = notedRenames(home).filter(({ from }) => from === id || members?.has(from));
  const ids = former.length > 0 ? idsOnDisk(home) : new Set();
  return former.some(({ from }) => !ids.has(from));
}

function finish({ home, db }: Storage, { from, to }: Rename): void {
  const ids = idsOnDisk(home);
  if (ids.has(from)) db.transaction(() => noteRenames(home, [from], []));
  else if (ids.has(to) && mayMove(db, from, to)) {
    // First, since nothing knows of these files afterwards.
    removeFeed(home.feeds, from);
    moveFeed(db, from, to);
    log(`${from}: renamed to ${to}, so its address changes`);
  }
}

/** A rename is assumed where exactly one removed feed and one new feed have the same sources and patterns. */
function typedRenames({ feeds }: Table, { home, db }: Storage): Rename[] {
  const running = new Set(feeds.map(({ id }) => id));
  const missing = publishedFeeds(db).filter((id) => !running.has(id));
  if (missing.length === 0) return [];
  const onDisk = idsOnDisk(home);
  const readingOf = (sources: { key: string; version: string }[]) =>
    String(sources.map(({ key, version }) => key + version).sort());
  const gone = missing.filter((id) => !onDisk.has(id)).map((id) => ({ id, reading: readingOf(storedSources(db, id)) }));
  // The sources of any two merges look alike.
  const come = feeds
    .filter(({ id, members }) => !members && !feedState(db, id)?.runs)
    .map(({ id, sources }) => ({ id, reading: readingOf(sources) }));
  return gone.flatMap(({ id, reading }) => {
    const isAlike = (other: { reading: string }) => other.reading === reading;
    const [heir, rival] = come.filter(isAlike);
    return heir && !rival && gone.filter(isAlike).length === 1 ? { from: id, to: heir.id, isMerge: false } : [];
  });
}

/** Holds the locks of the feeds and of their merges, taken in one order so that two callers cannot wait for each other. */
function withLocks<Result>({ home, db }: Storage, ids: string[], work: () => Result, signal?: AbortSignal) {
  const locking = async ([name, ...rest]: string[]): Promise<Result> =>
    name ? withLock(home.data, name, () => locking(rest), signal) : work();
  return locking([...new Set([...ids, ...ids.flatMap((id) => mergesHolding(db, id))])].sort());
}
