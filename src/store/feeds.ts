import { MINUTE } from "../base/time.ts";
import type { Database } from "./database.ts";

export interface FeedState {
  id: string;
  version: string | null;
  rules: string | null;
  runs: number;
  revision: number;
  published: string | null;
  shown: number;
  title: string | null;
  lastRun: number | null;
  lastNew: number | null;
  nextRun: number;
  failures: number;
  error: string | null;
  failingSince: number | null;
  /** When the clock was last found to be behind the run before. */
  setBack: number | null;
}

const COLUMNS = `id, version, rules, runs, revision, published, shown, title, failures, error,
  last_run AS lastRun, last_new AS lastNew, next_run AS nextRun, set_back AS setBack, failing_since AS failingSince`;

export function feedState(db: Database, id: string): FeedState | undefined {
  return db.get(`SELECT ${COLUMNS} FROM feeds WHERE id = ?`, id);
}

/** Counts a new refresh, and gives the feed's state. It also notes if the clock has gone back. */
export function beginRun(db: Database, id: string, now: number): FeedState {
  return db.get(
    `INSERT INTO feeds (id, runs) VALUES (?, 1)
     ON CONFLICT DO UPDATE SET runs = runs + 1, set_back = iif(last_run > ?, ?, set_back), last_new = min(last_new, ?)
     RETURNING ${COLUMNS}`,
    ...[id, now, now, now],
  ) as FeedState;
}

export function endRun(db: Database, state: FeedState): void {
  const { id, version, lastRun, lastNew, nextRun, failures, error, failingSince } = state;
  db.run(
    "UPDATE feeds SET version = ?, last_run = ?, last_new = ?, next_run = ?, failures = ?, error = ?, failing_since = ? WHERE id = ?",
    ...[version, lastRun, lastNew, nextRun, failures, error, failingSince, id],
  );
}

/** Makes the feeds that are new or edited due at once. */
export function enrol(db: Database, feeds: readonly { id: string; version: string }[]): void {
  const sql = `INSERT INTO feeds (id) VALUES (?)
    ON CONFLICT DO UPDATE SET next_run = 0 WHERE version IS NOT ? OR (published IS NULL AND failures = 0)`;
  db.transaction(() => {
    for (const { id, version } of feeds) db.run(sql, id, version);
  });
}

/** A feed that last ran in the future is due as well: the clock was set back, and its next run may be years away. */
export function dueFeeds(db: Database, now: number): string[] {
  const sql = "SELECT id FROM feeds WHERE next_run <= ? UNION ALL SELECT id FROM feeds WHERE last_run > ?";
  return db.column(sql, now, now + MINUTE);
}

export function nextDue(db: Database, after: number): number | undefined {
  return db.value<number>("SELECT next_run FROM feeds WHERE next_run > ? ORDER BY next_run LIMIT 1", after);
}

export function revise(db: Database, id: string): void {
  db.run("UPDATE feeds SET revision = revision + 1 WHERE id = ?", id);
}

export function markPublished(db: Database, id: string, published: string, shown: number, title: string): void {
  db.run("UPDATE feeds SET published = ?, shown = ?, title = ? WHERE id = ?", published, shown, title, id);
}

export function markUnpublished(db: Database, id: string): void {
  db.run("UPDATE feeds SET published = NULL, shown = 0 WHERE id = ?", id);
}

export function publishedFeeds(db: Database): string[] {
  return db.column("SELECT id FROM feeds WHERE published IS NOT NULL");
}

export function storedCount(db: Database, id: string): number {
  return db.value<number>("SELECT count(*) FROM items WHERE feed = ?", id) ?? 0;
}

/** The bytes that an item takes besides its text, for keys and indexes: 1.5 to 3.2 KB in the benchmarks. */
const BYTES_BESIDE = 2000;

/** By feed, about how many bytes of the database it takes. `octet_length` reads no text. */
export function storedBytes(db: Database): Map<string, number> {
  const bytes = (...columns: string[]) => columns.map((name) => `ifnull(octet_length(${name}), 0)`).join(" + ");
  const rows = db.all<{ feed: string; bytes: number }>(
    `SELECT feed, sum(bytes) AS bytes FROM (
       SELECT feed, ${bytes("traits", "fields", "followed", "shown")} + ${BYTES_BESIDE} AS bytes FROM items
       UNION ALL SELECT feed, ${bytes("page")} FROM mails UNION ALL SELECT feed, ${bytes("content")} FROM attachments
     ) GROUP BY feed`,
  );
  return new Map(rows.map(({ feed, bytes }) => [feed, bytes]));
}

export const hasFeeds = (db: Database) => db.has("SELECT 1 FROM feeds");
