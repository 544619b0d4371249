/** Refuses a missing or empty database while feeds/ has files, which would be overwritten without their items. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../base/home.ts";
import { sizeOf } from "../base/write-file.ts";
import { DATABASE_FILE, Database } from "../store/database.ts";
import { hasFeeds } from "../store/feeds.ts";

export function openDatabase(home: Home): Database {
  // In this order, since another process on a fresh home fills the database before it publishes.
  const published = publishedFeed(home.feeds);
  if (!published) return new Database(home.data);

  const path = join(home.data, DATABASE_FILE);
  const size = sizeOf(path);
  // Opening an empty file would delete the write-ahead log beside it.
  const db = size ? new Database(home.data) : undefined;
  if (db && hasFeeds(db)) return db;
  db?.close();
  throw new Error(
    `${path} is ${size === undefined ? "missing" : "empty"}, but feeds/${published} was published from it, and would lose its items. ` +
      "Restore data/ from a backup or, to start afresh, move feeds/ away.",
  );
}

/** For a command that stores nothing: it leaves no data/ behind in a home that has never run. */
export function peekAtDatabase(home: Home): Database {
  return existsSync(home.data) || publishedFeed(home.feeds) ? openDatabase(home) : new Database();
}

export function readDatabase<Result>(home: Home, read: (db: Database) => Result): Result {
  const db = peekAtDatabase(home);
  try {
    return read(db);
  } finally {
    db.close();
  }
}

/** The name of any one feed that InfoScraper published in the folder. */
function publishedFeed(folder: string): string | undefined {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.find((name) => name.endsWith(".xml") && name !== "status.xml" && isPublished(folder, name));
}

/** A user's own file lacks our generator or, if it is a copy or came from the library, a link to itself. */
function isPublished(folder: string, name: string): boolean {
  try {
    const text = readFileSync(join(folder, name), "utf8");
    return text.includes("<generator>InfoScraper</generator>") && text.includes(`/${name}" rel="self"`);
  } catch {
    // Such as a folder of that name.
    return false;
  }
}
