import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type Sqlite from "better-sqlite3";
import { codeOf } from "../base/errors.ts";
import { loadSqlite } from "./database.ts";

/** The daemon holds it while it runs. No feed can have this id. */
export const DAEMON_LOCK = "_daemon";

/**
 * Runs the work while no other process, and no other task of this one, holds the same name.
 * The lock is SQLite's on an empty file, so the system frees it the instant that its holder dies.
 */
export async function withLock<Result>(
  data: string,
  name: string,
  work: () => Result | Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const Connection = loadSqlite();
  mkdirSync(join(data, "locks"), { recursive: true, mode: 0o700 });
  const file = new Connection(join(data, "locks", name), { timeout: 0 });
  try {
    while (!tryLock(file)) await sleep(50, undefined, { signal });
    return await work();
  } finally {
    file.close();
  }
}

function tryLock(file: Sqlite.Database): boolean {
  try {
    file.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    if (codeOf(error) === "SQLITE_BUSY") return false;
    throw error;
  }
}
