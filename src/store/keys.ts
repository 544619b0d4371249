/** The keys by which an item is found again after it has left its page. They are stored: how one is made never changes. */
import { hashOf } from "../base/hash.ts";
import { steadyId, withoutTokens } from "../identity/tokens.ts";
import type { Row } from "../model/index.ts";
import type { Database } from "./database.ts";

export const keyOf = {
  id: (source: string, id: string) => hashOf("id", source, id),
  mail: (mail: string) => hashOf("mail", mail),
  link: (link: string) => hashOf("link", link),
  /** A story's link, from one sender. */
  story: (sender: string, link: string) => hashOf("story", sender.toLowerCase(), link),
  exact: (content: string) => hashOf("content", content),
  title: (source: string, title: string) => hashOf("title", source, title),
};

export function keysOf(
  { givenId, link, title, exact, mail }: Row,
  source: string,
  tokens: readonly string[],
): string[] {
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

export function dropKeys(db: Database, feed: string, item: number, keys: readonly string[]): void {
  for (const key of keys) db.run("DELETE FROM keys WHERE feed = ? AND key = ? AND item = ?", feed, key, item);
}
