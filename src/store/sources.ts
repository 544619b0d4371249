import type { Feed, Source, SourceState } from "../model/index.ts";
import { type Database, IN_LIST } from "./database.ts";

/** One refresh of one source. */
export interface Visit {
  db: Database;
  feed: Feed;
  source: Source;
  run: number;
  now: number;
}

export function sourceState(db: Database, feed: string, source: string): SourceState | undefined {
  return db.json("SELECT state FROM sources WHERE feed = ? AND key = ?", feed, source);
}

export function saveSourceState(db: Database, feed: string, source: string, state: SourceState): void {
  db.run("INSERT OR REPLACE INTO sources VALUES (?, ?, ?)", feed, source, JSON.stringify(state));
}

/** The cover or language of a source of these feeds. A podcast's is preferred to a page's. */
export function shownAmong(db: Database, feeds: readonly string[], what: "cover" | "language"): string | undefined {
  return db.value(
    `SELECT state ->> '$.channel.${what}' AS shown FROM sources WHERE feed ${IN_LIST} AND shown NOT NULL
     ORDER BY state ->> '$.channel.category' IS NULL, feed, key LIMIT 1`,
    feeds,
  );
}
