import type { Feed, Source, SourceState } from "../model/index.ts";
import type { Database } from "./database.ts";

/** One refresh of one source. */
export interface Visit {
  db: Database;
  feed: Feed;
  source: Source;
  run: number;
  now: number;
}

export function sourceState(db: Database, feed: string, source: string): SourceState | undefined {
  const [state] = db.column<string>("SELECT state FROM sources WHERE feed = ? AND key = ?", feed, source);
  return state === undefined ? undefined : JSON.parse(state);
}

export function saveSourceState(db: Database, feed: string, source: string, state: SourceState): void {
  db.run("INSERT OR REPLACE INTO sources VALUES (?, ?, ?)", feed, source, JSON.stringify(state));
}

/** The cover or language that a source of these feeds has shown. A podcast's goes before a page's. */
export function shownAmong(db: Database, feeds: readonly string[], what: "cover" | "language"): string | undefined {
  return db.column<string>(
    `SELECT state ->> '$.channel.${what}' AS shown FROM sources WHERE feed IN (SELECT value FROM json_each(?)) AND shown NOT NULL
     ORDER BY state ->> '$.channel.category' IS NULL, feed, key LIMIT 1`,
    JSON.stringify(feeds),
  )[0];
}
