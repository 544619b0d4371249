import { memo } from "../base/memo.ts";
import type { Entry, Feed } from "../model/index.ts";
import type { Database } from "./database.ts";
import { anchorOf, hasMails, mailPage, storiesOfMail } from "./mails.ts";

type Item = Parameters<typeof anchorOf>[1];

/** Gives each entry the mail that it came from, if any, also through a merge of merges. */
export function withMails(db: Database, feed: Feed, entries: Entry[]): Entry[] {
  if (!feed.members && !hasMails(db, feed.id)) return entries;
  const mailAt = memo((path: string) => {
    const [id = "", key = ""] = path.split("/");
    const page = mailPage(db, id, key);
    const places = new Map(storiesOfMail(db, id, key).map(({ anchor }, place) => [anchor, place]));
    return page && { path, title: page.title, author: page.author, places };
  });
  return entries.map((entry) => {
    const item = db.get<Item>(
      `WITH RECURSIVE chain AS (
         SELECT id, feed, guid, mail, origin FROM items WHERE feed = ? AND guid = ?
         UNION SELECT items.id, items.feed, items.guid, items.mail, items.origin FROM chain JOIN items ON items.id = chain.origin
       ) SELECT id, feed, guid, mail FROM chain WHERE mail NOT NULL`,
      ...[feed.id, entry.guid],
    );
    const found = item && mailAt(`${item.feed}/${item.mail}`);
    if (!found) return entry;
    const { places, ...mail } = found;
    const anchor = anchorOf(db, item);
    return { ...entry, mail: anchor ? { ...mail, story: { anchor, place: places.get(anchor) ?? -1 } } : mail };
  });
}
