/**
 * Migrates a database of any released format to the present one. Formats 1 to 4 only added columns and tables, so an
 * older one is first extended to format 4, and then copied. Each format has a fixture in test/fixtures/databases.
 */
import type Sqlite from "better-sqlite3";
import { SCHEMA } from "./schema.ts";

export const FORMAT = 5;

const added = (table: string, ...columns: string[]) =>
  columns.map((column) => `ALTER TABLE ${table} ADD COLUMN ${column};`).join("");

/** What formats 2, 3 and 4 added, as far as the copy reads it. */
const ADDITIONS = [
  `${added("items", "given_id TEXT", "link TEXT", "title TEXT", "content TEXT", "words TEXT")}
   UPDATE items SET given_id = iif(has_id, fields ->> 'id', NULL), link = iif(has_link, fields ->> 'link', NULL);
   ${added("sightings", "place INTEGER DEFAULT 0")}
   ${added("documents", "approach TEXT", "release TEXT")}
   ${added("feeds", "set_back INTEGER")}
   ${added("mails", "headers TEXT", "cleaning INTEGER DEFAULT 0")}
   CREATE TABLE deliveries (feed, key, delivery);
   CREATE TABLE parts (id, feed, value, name, title, shown, published);
   CREATE TABLE part_items (part, run, date, item);`,
  `${added("items", "earlier TEXT", "is_news INTEGER DEFAULT 0", "told TEXT DEFAULT ''", "origin INTEGER")}
   CREATE TABLE item_log (seq INTEGER PRIMARY KEY AUTOINCREMENT, item);
   INSERT INTO item_log (item) SELECT id FROM items WHERE admitted ORDER BY id;
   CREATE TABLE enclosures (item INTEGER PRIMARY KEY, url, length, type, tries_left);`,
  `${added("feeds", "failing_since INTEGER")}
   ${added("items", "withdrawn_with TEXT", "left_at INTEGER", "expired INTEGER DEFAULT 0")}
   CREATE TABLE expired_mails (feed, key, remains);`,
];

const copy = (table: string, columns: string, rest = "") =>
  `INSERT INTO ${table} (${columns}) SELECT ${columns} FROM old_${table} ${rest};`;
const IS_ITEM = "item IN (SELECT id FROM items)";

/** What an edit had withdrawn stays hidden, and is not erased. The search index is built anew, and the old tables' traces are wiped. */
const FROM_FORMAT_4 = `
  ${copy("feeds", "id, version, rules, runs, revision, published, shown, title, last_run, last_new, next_run, set_back, failures, failing_since, error")}
  INSERT INTO sources (feed, key, state)
    SELECT feed, key, json_patch(json_remove(state, '$.recipe', '$.approach'),
      json_object('version', state ->> 'recipe', 'patternsVersion', state ->> 'approach')) FROM old_sources;
  INSERT INTO items (id, feed, guid, source, mail, origin, run, arrived, date, state, due, is_news, left_at, hidden_by,
    traits, measure, earlier, fields, followed, shown)
  SELECT id, feed, guid, source, mail, origin, run, arrived, date,
    CASE WHEN expired THEN 'erased' WHEN withdrawn = 1 THEN 'withdrawn' WHEN withdrawn = 2 THEN 'screened'
      WHEN withdrawn = 3 OR admitted = 0 THEN 'dropped' WHEN follow NOT NULL THEN 'waiting'
      WHEN admitted AND shown NOT NULL THEN 'admitted' ELSE 'new' END,
    due OR admitted IS NULL, is_news, left_at, iif(withdrawn = 1, withdrawn_with, NULL),
    json_object('givenId', given_id, 'link', link, 'title', title, 'exact', content, 'content', content, 'words', words,
      'stated', stated, 'edition', print, 'isShared', json(iif(shares_link, 'true', 'false'))),
    (SELECT json_object('url', url, 'length', length, 'type', type) FROM old_enclosures WHERE item = id AND tries_left = 0),
    earlier, fields,
    iif(followed NOT NULL, json_object('fields', json_remove(followed, '$."<follow>"'), 'version', followed ->> '$."<follow>".version'), NULL),
    iif(withdrawn = 2, NULL, shown)
  FROM old_items;
  INSERT INTO jobs (item, kind, feed, failures, task)
    SELECT id, 'follow', feed, follow_failures, coalesce(follow, followed -> '$."<follow>".again') AS task FROM old_items WHERE task NOT NULL
    UNION ALL SELECT id, 'measure', feed, 3 - tries_left, json_object('url', url) FROM (SELECT item AS id, url, tries_left FROM old_enclosures) JOIN items USING (id) WHERE tries_left > 0
    UNION ALL SELECT id, 'announce', feed, 0, json_object('told', told) FROM old_items WHERE unannounced AND admitted
    UNION ALL SELECT id, 'upgrade', feed, 0, '{}' FROM old_items WHERE content IS NULL OR origin NOT NULL;
  ${copy("keys", "feed, key, item")}
  INSERT INTO documents (id, feed, source, key, hash, version, patterns_version, release, run, arrived)
    SELECT id, feed, source, key, hash, recipe, approach, release, run, arrived FROM old_documents;
  INSERT INTO rows SELECT document, item, place FROM old_sightings WHERE ${IS_ITEM} AND document IN (SELECT id FROM documents);
  INSERT INTO mails (feed, key, published, cleaning, delivery, headers, page)
    SELECT feed, key, published, cleaning, delivery, headers, page FROM old_mails LEFT JOIN old_deliveries USING (feed, key) ORDER BY old_mails.rowid;
  INSERT OR IGNORE INTO mails (feed, key, remains) SELECT feed, key, remains FROM old_expired_mails;
  ${copy("attachments", "feed, mail, file, content", "WHERE (feed, mail) IN (SELECT feed, key FROM mails)")}
  ${copy("parts", "id, feed, value, name, title, shown, published")}
  INSERT INTO entries SELECT part, run, date, item FROM old_part_items WHERE ${IS_ITEM} AND part IN (SELECT id FROM parts);
  INSERT INTO log SELECT seq, item, number FROM (SELECT seq, item FROM old_item_log) JOIN items ON items.id = item JOIN feeds ON feeds.id = feed;
  ${copy("notices", "id, date, title, text, code")}
  ${copy("incidents", "subject, causes")}
  UPDATE upkeep SET erasures = 1;
  DELETE FROM sqlite_sequence WHERE name IN ('items', 'log', 'notices');
  UPDATE sqlite_sequence SET name = replace(replace(name, 'old_item_log', 'log'), 'old_', '') WHERE name IN ('old_items', 'old_item_log', 'old_notices');
`;

/** The caller holds a transaction. A database of format 0 is a new one. */
export function migrate(sqlite: Sqlite.Database, format: number): void {
  const named = (type: string) =>
    sqlite.prepare("SELECT name FROM sqlite_schema WHERE type = ? AND name NOT LIKE 'sqlite%'").pluck().all(type);
  for (const type of ["trigger", "index"]) for (const name of named(type)) sqlite.exec(`DROP ${type} ${name}`);
  if (format > 0) sqlite.exec(`${ADDITIONS.slice(format - 1).join("")} DROP TABLE IF EXISTS search_terms;`);
  const tables = named("table");
  for (const name of tables) sqlite.exec(`ALTER TABLE ${name} RENAME TO old_${name}`);
  sqlite.exec(SCHEMA);
  if (format > 0) sqlite.exec(`PRAGMA defer_foreign_keys = ON; ${FROM_FORMAT_4}`);
  for (const name of tables) sqlite.exec(`DROP TABLE old_${name}`);
  sqlite.pragma(`user_version = ${FORMAT}`);
}
