/** What a feed has seen: every item by its keys, and the items that each document showed last time. */
import { hashOf } from "../base/hash.ts";
import type { Feed, History, Known, KnownItem, Traits } from "../model/index.ts";
import type { Database } from "./database.ts";
import { keyOf } from "./keys.ts";
import type { Visit } from "./sources.ts";

export interface StoredItem extends Known {
  source: string;
  mail: string | null;
  state: string;
}

const COLUMNS = "items.id, items.source, mail, date, state, traits";
type Columns = Omit<StoredItem, keyof Traits> & { traits: string };

/** Of the items that have a key, so many are looked at. */
const MOST_FOUND = 20;

/** Of an erased item's title and words only hashes are left. No title or words begin with a space. */
export const sealed = (text: string) => (text === "" || text.startsWith(" #") ? text : ` #${hashOf(text)}`);

/** `rows` give an erased item its title and words again where one has them, so that it compares as it did. */
export function historyOf(
  { db, feed, source }: Visit,
  documents: readonly number[],
  rows: readonly Traits[],
  tokens: readonly string[],
) {
  let texts: Map<string, string> | undefined;
  const others = new Set(feed.sources.flatMap(({ key }) => (key === source.key ? [] : key)));
  const toItem = ({ traits, ...columns }: Columns): StoredItem => {
    const item = Object.assign(JSON.parse(traits), columns, { isForeign: others.has(columns.source) });
    if (item.state !== "erased") return item;
    texts ??= new Map(rows.flatMap(({ title, words }) => [title, words].map((text) => [sealed(text), text] as const)));
    return { ...item, title: texts.get(item.title) ?? item.title, words: texts.get(item.words) ?? item.words };
  };
  const shown = documents.flatMap((document) =>
    db.all<Columns>(
      `SELECT ${COLUMNS} FROM rows JOIN items ON id = item WHERE document = ? ORDER BY place, item DESC`,
      document,
    ),
  );
  const find: History["find"] = (kind, first = "", second = "") => {
    const key = kind === "id" || kind === "title" ? keyOf[kind](source.key, first) : keyOf[kind](first, second);
    const sql = `SELECT ${COLUMNS} FROM keys JOIN items ON id = item WHERE keys.feed = ? AND key = ? ORDER BY item DESC LIMIT ${MOST_FOUND}`;
    return db.all<Columns>(sql, feed.id, key).map(toItem);
  };
  return { last: [...new Map(shown.map((each) => [each.id, each])).values()].map(toItem), find, tokens };
}

const ROWS = "documents JOIN rows ON document = documents.id JOIN items ON items.id = item";

/** The items that one of a source's pages last showed. */
export function knownItemsOf(db: Database, feed: string, source: string, page: string): KnownItem[] {
  return db.all(
    `SELECT iif(state = 'erased', '', traits ->> 'title') AS title, coalesce(traits ->> 'link', '') AS link FROM ${ROWS}
     WHERE documents.feed = ? AND documents.source = ? AND key = ? ORDER BY place`,
    ...[feed, source, page],
  );
}

export function itemsOfDocument(db: Database, { id }: Feed, key: string): number[] {
  return db.column(`SELECT item FROM ${ROWS} WHERE documents.feed = ? AND key = ? ORDER BY place`, id, key);
}
