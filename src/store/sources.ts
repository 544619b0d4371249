import type { Example, Fields, SourceState } from "../model/index.ts";
import type { Database } from "./database.ts";

export function sourceState(db: Database, feed: string, source: string): SourceState | undefined {
  const [state] = db.column<string>("SELECT state FROM sources WHERE feed = ? AND key = ?", feed, source);
  return state === undefined ? undefined : JSON.parse(state);
}

export function saveSourceState(db: Database, feed: string, source: string, state: SourceState): void {
  db.run("INSERT OR REPLACE INTO sources VALUES (?, ?, ?)", feed, source, JSON.stringify(state));
}

/** The items that a source's documents last showed. */
export function examplesOf(db: Database, feed: string, source: string): Example[] {
  const rows = db.column<string>(
    `SELECT fields FROM items WHERE id IN (
       SELECT item FROM sightings JOIN documents ON documents.id = document WHERE feed = ? AND source = ?
     ) ORDER BY id DESC LIMIT 200`,
    feed,
    source,
  );
  return rows.map((row): Fields => JSON.parse(row)).map(({ title, link }) => ({ title, link }));
}
