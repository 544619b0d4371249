/** Writes a row as a new item, or over the one that it is. */

import { hashOf } from "../base/hash.ts";
import type { Earlier, Fields, Traits } from "../model/index.ts";
import type { Database } from "./database.ts";
import { setFollow } from "./follow.ts";
import { show } from "./hiding.ts";
import { type StoredItem, sealed } from "./history.ts";
import { addJob } from "./jobs.ts";
import { addKeys, dropKeys, keyOf, keysOf } from "./keys.ts";
import { mayBeNews } from "./news.ts";
import type { ItemRow } from "./rows.ts";
import type { Visit } from "./sources.ts";

/** What holds for all the rows of a reading. */
export interface Writing {
  tokens: readonly string[];
  shared: ReadonlySet<unknown>;
  isLone?: boolean;
  /** Why the same rows may now give other fields. */
  cause?: "edited" | "repaired" | "upgraded";
}

export const toTraits = (
  { givenId, link, title, exact, content, words, stated, edition }: Traits,
  isShared?: boolean,
) => JSON.stringify({ givenId, link, title, exact, content, words, stated, edition, isShared: isShared || undefined });

export function insert(
  { db, feed, source }: Visit,
  row: ItemRow,
  place: { run: number; arrived: number; date: number; isNews: boolean; earlier?: Earlier },
  { isLone, shared, tokens }: Writing,
): number {
  const { item, document, givenId, link } = row;
  const first =
    (givenId && keyOf.id(source.key, givenId)) ??
    (item.whole ? keyOf.mail(document.key) : link && !isLone ? keyOf.link(link) : keyOf.exact(row.exact));
  // Several items can begin with one key, as a price's changes do. Their GUIDs also rest on what tells them apart.
  // A watch may say the same for years, and must find a free GUID at once.
  let guid = item.watch ? hashOf(feed.id, source.key, place.run, place.date) : hashOf(feed.id, first);
  while (db.get("SELECT 1 FROM items WHERE feed = ? AND guid = ?", feed.id, guid))
    guid = hashOf(guid, row.edition, row.stated);
  const earlier = place.earlier && JSON.stringify({ ...place.earlier, page: document.extraction.channel.link });
  const { lastInsertRowid } = db.run(
    `INSERT INTO items (feed, guid, source, mail, run, arrived, date, state, is_news, traits, earlier, fields)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[feed.id, guid, source.key, document.mail?.key, place.run, place.arrived, place.date],
    ...[
      item.follow ? "waiting" : "new",
      Number(place.isNews),
      toTraits(row, shared.has(row)),
      earlier,
      JSON.stringify(item.fields),
    ],
  );
  const id = Number(lastInsertRowid);
  if (item.follow) addJob(db, id, "follow", item.follow);
  if (!item.watch) addKeys(db, feed.id, id, keysOf(row, source.key, tokens));
  return id;
}

/** Only the source or mail that brought an item edits it: two that word it differently would take turns for ever. */
export function update(
  { db, feed, source, now }: Visit,
  known: StoredItem,
  row: ItemRow,
  { cause, shared, tokens }: Writing,
): void {
  const mail = row.mail?.key ?? null;
  const isHidden = known.state === "withdrawn" || (known.state === "screened" && known.mail !== mail);
  const isOrphan = isHidden || (known.source !== source.key && !known.isForeign);
  if (!isOrphan && (known.isForeign || known.mail !== mail)) {
    if (mail) addKeys(db, feed.id, known.id, keysOf(row, source.key, tokens));
    return;
  }
  const isShared = shared.has(row) || (!!known.isShared && cause !== "edited");
  const isSame = known.edition === row.edition && known.stated === row.stated && known.givenId === row.givenId;
  if (isSame && !isOrphan && !cause && isShared === !!known.isShared) return;

  // Its earlier links stay known. After an edit all keys do, so that undoing it finds the item.
  const keys = keysOf(row, source.key, tokens);
  const stale = cause || isOrphan ? [] : [keyOf.exact(known.exact), keyOf.title(source.key, known.title)];
  dropKeys(
    db,
    feed.id,
    known.id,
    stale.filter((key) => !keys.includes(key)),
  );
  addKeys(db, feed.id, known.id, keys);
  if (known.state === "erased") {
    const traits = toTraits({ ...row, title: sealed(row.title), words: sealed(row.words) }, isShared);
    db.run("UPDATE items SET source = ?, traits = ? WHERE id = ?", source.key, traits, known.id);
    return;
  }
  if (!cause && !isOrphan && known.edition !== row.edition) mayBeNews(db, feed, known.id, now);
  if (cause === "edited" || known.source !== source.key) setFollow(db, known.id, row.item.follow);
  if (isHidden) show(db, feed.id, "id = ?", known.id);
  db.run(
    "UPDATE items SET source = ?, mail = ?, traits = ?, fields = ?, due = 1 WHERE id = ?",
    ...[source.key, mail, toTraits(row, isShared), JSON.stringify(row.item.fields), known.id],
  );
}

export function extractedFields(db: Database, item: number): Fields {
  return JSON.parse(db.column<string>("SELECT fields FROM items WHERE id = ?", item)[0] ?? "{}");
}

/** What the fields that the feed watches were, of those that have changed. */
export function changedFields(
  { db, feed, source }: Visit,
  known: StoredItem,
  row: ItemRow,
  { cause }: Writing,
): Earlier | undefined {
  if (feed.changes.length === 0 || known.source !== source.key) return undefined;
  const { fields, named, absoluteDate } = row.item;
  const last = extractedFields(db, known.id);
  const differs = (name: string) => JSON.stringify(last[name]) !== JSON.stringify(fields[name]);
  // What a new release infers from the same words is no change of the page's.
  const isOurs = (name: string) => cause === "upgraded" && !named.includes(name) && known.content === row.content;
  const changed = feed.changes.filter(
    (name) => differs(name) && !isOurs(name) && (name === "date" ? absoluteDate : known.edition !== row.edition),
  );
  const earlier = Object.fromEntries(changed.map((name) => [name, last[name] ?? ""]));
  return changed.length > 0 ? { fields: earlier, item: known.id } : undefined;
}
