/**
 * Keeps the search index in step with the log. It runs after refreshes, since indexing many feeds at once is cheaper.
 */

import { textOfCleaned } from "../html/text.ts";
import { termsOf } from "../html/words.ts";
import { withoutOurWords } from "../model/fields.ts";
import type { Fields } from "../model/index.ts";
import { type Database, IN_LIST } from "./database.ts";

/** A batch ends at either limit, so that it holds up neither the server nor another writer. */
const [MOST_ITEMS, MOST_CHARACTERS] = [300, 300_000];

/** Terms that no text can produce. Every item has its feed's term, and all except a merge's copies have ORIGINAL. */
export const ORIGINAL = "§";
export const feedTerm = (number: number) => `§${number}`;

const NOT_WORDS = /^(?:description|link|image|date|id|feed|duration|enclosure.*|itunes-.*|podcast-.*)$/;

const ANY_UNINDEXED = `SELECT 1 FROM log WHERE seq > (SELECT indexed_to FROM upkeep)
  UNION ALL SELECT 1 FROM ranks WHERE item IS NULL LIMIT 1`;

interface Admitted {
  id: number;
  number: number;
  date: number;
  origin: number | null;
  shown: string;
}

/** Indexes one batch of what has changed, and says whether there may be more. */
export function indexSome(db: Database): boolean {
  if (!db.has(ANY_UNINDEXED)) return false;
  db.transaction(() => {
    const admitted = takeBatch(db);
    // FTS5 writes a new segment whenever a rowid is lower than the one before.
    const gone = db.column<number>(`SELECT rank FROM ranks WHERE item IS NULL ORDER BY rank LIMIT ${MOST_ITEMS}`);
    for (const rank of gone) db.run("DELETE FROM ranks WHERE rank = ?", rank);
    const ranked = admitted
      .sort((a, b) => a.date - b.date || a.id - b.id)
      .map((item) => [addRank(db, item), termsOfItem(item)] as const);
    for (const rank of gone) db.run("DELETE FROM search WHERE rowid = ?", BigInt(rank));
    for (const [rank, terms] of ranked) db.run("INSERT INTO search (rowid, terms) VALUES (?, ?)", BigInt(rank), terms);
  });
  return db.has(ANY_UNINDEXED);
}

/** Takes the next items from the log, marks their old index entries for deletion, and gives those that are admitted. */
function takeBatch(db: Database): Admitted[] {
  const log = db.all<{ seq: number; item: number }>(
    `SELECT seq, item FROM log WHERE seq > (SELECT indexed_to FROM upkeep) ORDER BY seq LIMIT ${MOST_ITEMS}`,
  );
  const admitted: Admitted[] = [];
  let [characters, taken] = [0, 0];
  for (const { item } of log) {
    const row = db.get<Admitted>(
      "SELECT items.id, number, date, origin, items.shown FROM items JOIN feeds ON feeds.id = feed WHERE items.id = ? AND state = 'admitted'",
      item,
    );
    if (row) admitted.push(row);
    taken++;
    characters += row?.shown.length ?? 0;
    if (characters > MOST_CHARACTERS) break;
  }
  const items = log.slice(0, taken).map(({ item }) => item);
  db.run(`UPDATE ranks SET item = NULL WHERE item ${IN_LIST}`, items);
  db.run("UPDATE upkeep SET indexed_to = coalesce(?, indexed_to)", log[taken - 1]?.seq);
  return admitted;
}

/**
 * An item's rowid in the index: the next free millisecond in the second of its date, or in the next second if that is
 * full.
 */
function addRank(db: Database, { id, date }: Admitted): number {
  for (let second = Math.floor(date / 1000) * 1000; ; second += 1000) {
    const sql = "SELECT max(rank) FROM ranks WHERE rank BETWEEN ? AND ?";
    const rank = (db.value<number | null>(sql, second, second + 999) ?? second - 1) + 1;
    if (rank === second + 1000) continue;
    db.run("INSERT INTO ranks (rank, item) VALUES (?, ?)", rank, id);
    return rank;
  }
}

function termsOfItem({ number, origin, shown }: Admitted): string {
  const fields: Fields = JSON.parse(shown);
  let text = textOfCleaned(withoutOurWords(fields.description ?? ""));
  for (const name in fields) if (!NOT_WORDS.test(name)) text += ` ${fields[name]}`;
  return `${feedTerm(number)} ${origin ? "" : ORIGINAL} ${termsOf(text)}`;
}

/** Until this rewrites the index, the terms of a deleted item are only marked as such. */
export function compactIndex(db: Database): void {
  while (indexSome(db));
  db.run("INSERT INTO search (search) VALUES ('optimize')");
}
