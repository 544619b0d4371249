import { chmodSync, closeSync, mkdirSync, openSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { messageOf } from "../base/errors.ts";
import { FORMAT, migrate } from "./migrations.ts";

export const DATABASE_FILE = "infoscraper.db";

type Scalar = string | number | bigint | Uint8Array | null | undefined;
export type Value = Scalar | readonly (string | number)[] | Record<string, string | number>;

/** For SQL, with an array as its parameter. */
export const IN_LIST = "IN (SELECT value FROM json_each(?))";
const bound = (values: Value[]) => values.map((value) => (Array.isArray(value) ? JSON.stringify(value) : value));

/** An empty database of the present format. A preview needs one at each keystroke, and a copy is quicker than migrating. */
let blank: Buffer | undefined;

/** An open SQLite database, with its statements prepared once. */
export class Database {
  readonly #sqlite: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();
  readonly #transaction: Sqlite.Transaction<(work: () => unknown) => unknown>;

  /** Opens the database of a data folder or, without one, a database that lasts until it is closed. */
  constructor(folder?: string) {
    const path = folder ? join(folder, DATABASE_FILE) : ":memory:";
    const Connection = loadSqlite();
    try {
      if (folder) {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        makePrivate(path);
      }
      this.#sqlite = new Connection(folder ? path : (blank ?? path), { timeout: 30_000 });
      this.#transaction = this.#sqlite.transaction((work) => work());
      this.#migrate();
      if (!folder) blank ??= this.#sqlite.serialize();
    } catch (error) {
      throw new Error(`${path} cannot be used: ${messageOf(error)}`);
    }
  }

  #migrate(): void {
    const version = () => this.#sqlite.pragma("user_version", { simple: true }) as number;
    if (version() > FORMAT) {
      const formats = `format ${version()}; this one reads up to ${FORMAT}`;
      this.close();
      throw new Error(`a newer InfoScraper wrote it (${formats}). Upgrade InfoScraper.`);
    }
    this.#sqlite.pragma("journal_mode = WAL");
    this.#sqlite.pragma("synchronous = NORMAL");
    this.#sqlite.pragma("foreign_keys = ON");
    this.#sqlite.pragma("cache_size = -2000");
    // Another process may migrate it while this one waits for the lock.
    if (version() < FORMAT) this.transaction(() => version() < FORMAT && migrate(this.#sqlite, version()));
  }

  #prepare(sql: string, isOneColumn = false): Sqlite.Statement {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement.reader ? statement.pluck(isOneColumn) : statement;
  }

  run(sql: string, ...values: Value[]): Sqlite.RunResult {
    return this.#prepare(sql).run(...bound(values));
  }

  get<Result>(sql: string, ...values: Value[]): Result | undefined {
    return this.#prepare(sql).get(...bound(values)) as Result | undefined;
  }

  /** Whether the query gives any row. */
  has(sql: string, ...values: Value[]): boolean {
    return this.get(sql, ...values) !== undefined;
  }

  all<Result>(sql: string, ...values: Value[]): Result[] {
    return this.#prepare(sql).all(...bound(values)) as Result[];
  }

  /** The first column of each row. */
  column<Cell>(sql: string, ...values: Value[]): Cell[] {
    return this.#prepare(sql, true).all(...bound(values)) as Cell[];
  }

  /** The first column of the first row. */
  value<Cell>(sql: string, ...values: Value[]): Cell | undefined {
    return (this.#prepare(sql, true).get(...bound(values)) ?? undefined) as Cell | undefined;
  }

  /** The same, parsed as JSON. */
  json<Parsed>(sql: string, ...values: Value[]): Parsed | undefined {
    const text = this.value<string>(sql, ...values);
    return text === undefined ? undefined : JSON.parse(text);
  }

  /** Reads a row that every database has, and throws if it cannot. */
  isReadable(): boolean {
    return this.has("SELECT 1 FROM upkeep");
  }

  /** Runs the work in a transaction that holds the write lock from its start. */
  transaction<Result>(work: () => Result): Result {
    return this.#transaction.immediate(work) as Result;
  }

  close(): void {
    this.#sqlite.close();
  }
}

/** SQLite, or a restore from a backup, would leave the file readable by everyone. */
function makePrivate(path: string): void {
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  // An existing file is not opened: closing it would drop this process's locks on it.
  if (mode === undefined) closeSync(openSync(path, "a", 0o600));
  else if (mode & 0o077) chmodSync(path, 0o600);
}

let isLoaded = false;

/**
 * better-sqlite3 loads its native part on first use. Opening a database in memory tells a broken build from a broken
 * file.
 */
export function loadSqlite(): typeof Sqlite {
  try {
    if (!isLoaded) new Sqlite(":memory:").close();
  } catch (error) {
    const folder = dirname(createRequire(import.meta.url).resolve("better-sqlite3/package.json"));
    // Unlike `npm rebuild`, this needs no permission under npm 12, and works for a clone, a project and a global
    // install.
    throw new Error(`better-sqlite3 ${faultOf(messageOf(error))}. Build it with: npm run install --prefix "${folder}"`);
  }
  isLoaded = true;
  return Sqlite;
}

function faultOf(message: string): string {
  if (message.includes("Could not locate the bindings")) return "was installed without its compiled part";
  if (/NODE_MODULE_VERSION|did not self-register|undefined symbol/.test(message))
    return `was compiled for another Node.js than this one, ${process.version}`;
  return `cannot load its compiled part (${message})`;
}
