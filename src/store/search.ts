/** The admitted items that hold some words, newest first. */
import { pairsOf, type Word, wordsIn } from "../html/words.ts";
import type { Fields, Found, Query } from "../model/index.ts";
import type { Database } from "./database.ts";
import { feedTerm, ORIGINAL } from "./search-index.ts";

const COLUMNS = "items.feed, coalesce(feeds.title, items.feed) AS feedTitle, guid, date, items.shown";
const WITH_FEED = "CROSS JOIN feeds ON feeds.id = items.feed";
const IS_ADMITTED = "state = 'admitted'";

type Hit = Omit<Found, "fields"> & { shown: string };
const toFound = ({ shown, ...row }: Hit): Found => ({ ...row, fields: JSON.parse(shown) as Fields });

/** At most so many items. Where there are more, `older` is the `before` that gives the next. */
export function search(db: Database, query: Query, most: number): { items: Found[]; older?: number } {
  const match = matchOf(db, query);
  const rows = match
    ? db.all<Hit & { rank: number }>(
        `SELECT ranks.rank, ${COLUMNS} FROM search
         CROSS JOIN ranks ON ranks.rank = search.rowid CROSS JOIN items ON items.id = item ${WITH_FEED}
         WHERE search MATCH ? AND search.rowid < ? AND ${IS_ADMITTED} ORDER BY search.rowid DESC LIMIT ?`,
        ...[match, BigInt(query.before ?? Number.MAX_SAFE_INTEGER), most + 1],
      )
    : [];
  const items = rows.slice(0, most).map(({ rank, ...row }) => toFound(row));
  return { items, older: rows.length > most ? rows[most - 1]?.rank : undefined };
}

/** The query in FTS5's syntax, unless nothing can meet it. A word holds only letters, digits or one symbol. */
function matchOf(db: Database, { text, feed, isPublishedOnly }: Query): string | undefined {
  const words = wordsIn(text);
  const number = feed === undefined ? undefined : db.column<number>("SELECT number FROM feeds WHERE id = ?", feed)[0];
  if ((text.trim() && words.length === 0) || (feed !== undefined && number === undefined)) return undefined;
  const all = [...words.map(phraseOf), number === undefined ? ORIGINAL : feedTerm(number)].join(" AND ");
  const hidden = isPublishedOnly
    ? db.column<number>("SELECT number FROM feeds INDEXED BY feeds_unpublished WHERE published IS NULL AND runs > 0")
    : [];
  return hidden.length > 0 ? `(${all}) NOT (${hidden.map(feedTerm).join(" OR ")})` : all;
}

function phraseOf({ text, place }: Word): string {
  return place === "anywhere" ? `"${pairsOf(text)}"` : `"${text}"${place === "start" ? "*" : ""}`;
}

export function foundItem(db: Database, feed: string, guid: string): Found | undefined {
  const sql = `SELECT ${COLUMNS} FROM items ${WITH_FEED} WHERE items.feed = ? AND guid = ? AND ${IS_ADMITTED}`;
  return db.all<Hit>(sql, feed, guid).map(toFound)[0];
}
