/** The earlier values that `falls` and `rises` compare with. */
import { WATCH_AFTER } from "../model/fields.ts";
import type { Fields, Stored } from "../model/index.ts";
import type { Database } from "./database.ts";

const OF_WATCH = `SELECT earlier.id FROM items AS earlier JOIN items AS own USING (feed, source)
  WHERE own.id = ? AND earlier.id < own.id`;
const OF_ROW = `WITH RECURSIVE chain (id) AS (
    SELECT earlier ->> 'item' FROM items WHERE id = ?
    UNION SELECT earlier ->> 'item' FROM items JOIN chain USING (id)
  ) SELECT id FROM chain`;

/** Each field as it was in the last admitted item of the same watch or row, or else in the first that had it. */
export function baselineOf(db: Database, item: number, { fields, earlier }: Stored, names: string[]): Fields {
  if (!earlier && !(WATCH_AFTER in fields)) return {};
  const earlierValue = (name: string) =>
    db.column<string>(
      `SELECT fields ->> ? AS value FROM items WHERE id IN (${earlier ? OF_ROW : OF_WATCH}) AND value NOT NULL
       ORDER BY iif(shown IS NULL, 0, id) DESC, id LIMIT 1`,
      ...[name, item],
    )[0] ?? earlier?.fields[name];
  return Object.fromEntries(names.map((name) => [name, earlierValue(name)]));
}

/** Whether the feed has items, of which none has the field. */
export function lacksField(db: Database, feed: string, name: string): boolean {
  const has = (condition: string, ...values: string[]) =>
    !!db.get(`SELECT 1 FROM items WHERE feed = ? AND state != 'erased' AND ${condition}`, feed, ...values);
  return has("1") && !has("coalesce(fields ->> ?, followed -> 'fields' ->> ?) NOT NULL", name, name);
}
