/** The admitted items that hold some words, newest first. */

import { parseQuery, type Term } from "../html/query.ts";
import { firstPlaceOf, pairsOf, type Word } from "../html/words.ts";
import type { Hit, Query } from "../model/index.ts";
import type { Database } from "./database.ts";
import { feedTerm, ORIGINAL } from "./search-index.ts";

const COLUMNS = "items.feed, coalesce(feeds.title, items.feed) AS feedTitle, guid, date, items.shown";
const WITH_FEED = "CROSS JOIN feeds ON feeds.id = items.feed";
const IS_ADMITTED = "state = 'admitted'";

type Columns = Omit<Hit, "fields"> & { shown: string };
const toHit = ({ shown, ...row }: Columns): Hit => ({ ...row, fields: JSON.parse(shown) });

/** At most so many items. Where there are more, `older` is the `before` that gives the next. */
export function search(db: Database, query: Query, most: number): { items: Hit[]; older?: number } {
  const match = matchOf(db, query);
  const rows = match
    ? db.all<Columns & { rank: number }>(
        `SELECT ranks.rank, ${COLUMNS} FROM search
         CROSS JOIN ranks ON ranks.rank = search.rowid CROSS JOIN items ON items.id = item ${WITH_FEED}
         WHERE search MATCH ? AND search.rowid < ? AND ${IS_ADMITTED} ORDER BY search.rowid DESC LIMIT ?`,
        ...[match, BigInt(query.before ?? Number.MAX_SAFE_INTEGER), most + 1],
      )
    : [];
  const items = rows.slice(0, most).map(({ rank, ...row }) => toHit(row));
  return { items, older: rows.length > most ? rows[most - 1]?.rank : undefined };
}

/** The query in FTS5's syntax, unless nothing can meet it. A word holds only letters, digits or one symbol. */
function matchOf(db: Database, { text, feed, isPublishedOnly }: Query): string | undefined {
  const { wanted, unwanted } = parseQuery(text);
  const number = feed === undefined ? undefined : db.value<number>("SELECT number FROM feeds WHERE id = ?", feed);
  if ((text.trim() && wanted.length + unwanted.length === 0) || (feed !== undefined && number === undefined))
    return undefined;
  const all = [
    ...wanted.map((group) => `(${group.map(termOf).join(" OR ")})`),
    number === undefined ? ORIGINAL : feedTerm(number),
  ].join(" AND ");
  const hidden = isPublishedOnly
    ? db.column<number>("SELECT number FROM feeds INDEXED BY feeds_unpublished WHERE published IS NULL AND runs > 0")
    : [];
  const none = [...unwanted.map(termOf), ...hidden.map(feedTerm)];
  return none.length > 0 ? `(${all}) NOT (${none.join(" OR ")})` : all;
}

function termOf({ words, isPhrase }: Term): string {
  // The index has a mark after each run of an unspaced script.
  const joint = (at: number) => (!isPhrase ? " AND " : words[at - 1]?.place === "anywhere" ? " + ¶ + " : " + ");
  return `(${words.map((word, at) => (at > 0 ? joint(at) : "") + phraseOf(word)).join("")})`;
}

/** The first of the published feeds that have all the words in their title or id. */
export function feedsNamed(db: Database, words: Word[], most: number): { id: string; title: string }[] {
  const sql = "SELECT id, coalesce(title, id) AS title FROM feeds WHERE published NOT NULL ORDER BY id";
  return (words.length > 0 ? db.all<{ id: string; title: string }>(sql) : [])
    .filter(({ id, title }) => words.every((word) => firstPlaceOf([word], `${title} ${id}`) !== undefined))
    .slice(0, most);
}

function phraseOf({ text, place }: Word): string {
  return place === "anywhere" ? `"${pairsOf(text)}"` : `"${text}"${place === "start" ? "*" : ""}`;
}

export function foundItem(db: Database, feed: string, guid: string): Hit | undefined {
  const sql = `SELECT ${COLUMNS} FROM items ${WITH_FEED} WHERE items.feed = ? AND guid = ? AND ${IS_ADMITTED}`;
  return db.all<Columns>(sql, feed, guid).map(toHit)[0];
}
