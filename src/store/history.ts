/** What a feed has seen: every item by its keys, and the items that each document showed last time. */
import { hashOf } from "../base/hash.ts";
import { memo } from "../base/memo.ts";
import { steadyId, withoutTokens } from "../identity/tokens.ts";
import type { Feed, History, Known, KnownItem, Row, Traits } from "../model/index.ts";
import type { Database } from "./database.ts";
import type { Visit } from "./sources.ts";

/** The keys by which an item is found after it has left its page. They are stored, so never change how one is made. */
export const keyOf = {
  id: (source: string, id: string) => hashOf("id", source, id),
  mail: (mail: string) => hashOf("mail", mail),
  link: (link: string) => hashOf("link", link),
  /** A story's link, from one sender. */
  story: (sender: string, link: string) => hashOf("story", sender.toLowerCase(), link),
  exact: (content: string) => hashOf("content", content),
  title: (source: string, title: string) => hashOf("title", source, title),
};

/** The hash that replaces an erased item's title or words. The leading space marks it, since no real text has one. */
export const sealed = (text: string) => (text === "" || text.startsWith(" #") ? text : ` #${hashOf(text)}`);

const COLUMNS = "items.id, items.source, mail, date, state, traits";
type Columns = Omit<Known, keyof Traits> & { traits: string };

/** The latest items with a key. There can be hundreds, as where all rows share one link. */
const BY_KEY = `SELECT ${COLUMNS} FROM keys JOIN items ON id = item WHERE keys.feed = ? AND key = ? ORDER BY item DESC LIMIT 20`;

/** An erased item gets its title and words back from a row with the same hashes, so that it compares as before. */
export function historyOf({ db, feed, source }: Visit, documents: number[], rows: Traits[], tokens: string[]) {
  let texts: Map<string, string> | undefined;
  const others = new Set(feed.sources.flatMap(({ key }) => (key === source.key ? [] : key)));
  const toItem = ({ traits, ...columns }: Columns): Known => {
    const item = Object.assign(JSON.parse(traits), columns, { isForeign: others.has(columns.source) });
    if (item.state !== "erased") return item;
    texts ??= new Map(rows.flatMap(({ title, words }) => [title, words].map((text) => [sealed(text), text] as const)));
    return { ...item, title: texts.get(item.title) ?? item.title, words: texts.get(item.words) ?? item.words };
  };
  const sql = `SELECT ${COLUMNS} FROM rows JOIN items ON id = item WHERE document = ? ORDER BY place, item DESC`;
  const shown = documents.flatMap((document) => db.all<Columns>(sql, document));
  // Several rules ask for the same key.
  const itemsWith = memo((key: string) => db.all<Columns>(BY_KEY, feed.id, key).map(toItem));
  const find: History["find"] = (kind, first = "", second = "") => {
    const key = kind === "id" || kind === "title" ? keyOf[kind](source.key, first) : keyOf[kind](first, second);
    return itemsWith(key);
  };
  return { last: [...new Map(shown.map((each) => [each.id, each])).values()].map(toItem), find, tokens };
}

const ROWS = "documents JOIN rows ON document = documents.id JOIN items ON items.id = item";

/** The items that one of a source's pages last showed. */
export function knownItemsOf(db: Database, feed: string, source: string, page: string): KnownItem[] {
  const rows = db.all<{ state: string; traits: string; description: string | null }>(
    `SELECT state, traits, fields ->> 'description' AS description FROM ${ROWS}
     WHERE documents.feed = ? AND documents.source = ? AND key = ? ORDER BY place`,
    ...[feed, source, page],
  );
  return rows.map(({ state, traits, description }) => {
    const { title, link, exact, content: hash, words, cache }: Traits = JSON.parse(traits);
    if (state === "erased" || !cache) return { title: state === "erased" ? "" : title, link: link ?? "" };
    const content = { exact, hash, words, edition: cache.edition, showsDate: cache.showsDate };
    return { title, link: link ?? "", cached: { key: cache.key, content, description: description ?? undefined } };
  });
}

export function itemsOfDocument(db: Database, { id }: Feed, key: string): number[] {
  return db.column(`SELECT item FROM ${ROWS} WHERE documents.feed = ? AND key = ? ORDER BY place`, id, key);
}

export function keysOf(row: Traits & Pick<Row, "mail">, source: string, tokens: readonly string[]): string[] {
  const { givenId, link, title, exact, mail } = row;
  const ids = [...new Set(givenId ? [givenId, steadyId(givenId, tokens)] : [])].map((id) => keyOf.id(source, id));
  if (mail?.isWhole) return [keyOf.mail(mail.key), ...ids];
  const links = link
    ? [keyOf.link(withoutTokens(link, tokens)), ...(mail ? [keyOf.story(mail.sender, link)] : [])]
    : [];
  return [...ids, ...links, ...(title ? [keyOf.title(source, title)] : []), keyOf.exact(exact)];
}

export function addKeys(db: Database, feed: string, item: number, keys: readonly string[]): void {
  for (const key of keys) db.run("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)", feed, key, item);
}
