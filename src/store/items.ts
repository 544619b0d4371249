/** Writes a row as a new item, or updates the item that it was paired with. */

import { hashOf } from "../base/hash.ts";
import type { Earlier, Fields, Known, Row, Traits } from "../model/index.ts";
import type { Database } from "./database.ts";
import { setFollow } from "./follow.ts";
import { show } from "./hiding.ts";
import { addKeys, keyOf, keysOf, sealed } from "./history.ts";
import { addJob, markIfNews } from "./jobs.ts";
import type { Visit } from "./sources.ts";

/** What holds for all the rows of a reading. */
export interface Writing extends Visit {
  tokens: readonly string[];
  shared: ReadonlySet<unknown>;
  isLone?: boolean;
  /** Why the same rows may give other fields than last time. */
  cause?: "edited" | "repaired" | "upgraded";
}

/** Where a new item goes in its feed, and whether it is pushed. */
export interface Arrival {
  run: number;
  arrived: number;
  isNews: boolean;
}

/** The `traits` column: only those, of all that a row has. */
export function toTraits(traits: Traits, shared?: boolean): string {
  const { givenId, link, title, exact, content, words, stated, edition, cache } = traits;
  return JSON.stringify({
    givenId,
    link,
    title,
    exact,
    content,
    words,
    stated,
    edition,
    cache,
    isShared: shared || undefined,
  });
}

export function insert(writing: Writing, row: Row, place: Arrival & { date: number; earlier?: Earlier }): number {
  const { db, feed, source, isLone, shared, tokens } = writing;
  const { item, document, givenId, link } = row;
  const first =
    (givenId && keyOf.id(source.key, givenId)) ??
    (item.whole ? keyOf.mail(document.key) : link && !isLone ? keyOf.link(link) : keyOf.exact(row.exact));
  // Several items can have the same first key, as a price's changes do, so the hash is repeated until the GUID is free.
  // A watch may say the same for years, so its GUID is made of the time.
  let guid = item.watch ? hashOf(feed.id, source.key, place.run, place.date) : hashOf(feed.id, first);
  while (db.has("SELECT 1 FROM items WHERE feed = ? AND guid = ?", feed.id, guid))
    guid = hashOf(guid, row.edition, row.stated);
  const earlier = place.earlier && JSON.stringify({ ...place.earlier, page: document.extraction.channel.link });
  const [state, isNews] = [item.follow ? "waiting" : "new", place.isNews && item.watch !== "first"];
  const { lastInsertRowid } = db.run(
    `INSERT INTO items (feed, guid, source, mail, run, arrived, date, state, is_news, traits, earlier, fields)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[feed.id, guid, source.key, document.mail?.key, place.run, place.arrived, place.date, state, Number(isNews)],
    ...[toTraits(row, shared.has(row)), earlier, JSON.stringify(item.fields)],
  );
  const id = Number(lastInsertRowid);
  if (item.follow) addJob(db, id, "follow", item.follow);
  if (!item.watch) addKeys(db, feed.id, id, keysOf(row, source.key, tokens));
  return id;
}

/**
 * Only the source or mail that an item came from updates it. Two that word it differently would take turns for ever.
 */
export function update({ db, feed, source, now, cause, shared, tokens }: Writing, known: Known, row: Row): void {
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

  // Old links stay keys. After an edit all old keys do, so that undoing the edit finds the item.
  const keys = keysOf(row, source.key, tokens);
  const stale = cause || isOrphan ? [] : [keyOf.exact(known.exact), keyOf.title(source.key, known.title)];
  for (const key of stale.filter((key) => !keys.includes(key)))
    db.run("DELETE FROM keys WHERE feed = ? AND key = ? AND item = ?", feed.id, key, known.id);
  addKeys(db, feed.id, known.id, keys);
  if (known.state === "erased") {
    const traits = toTraits({ ...row, title: sealed(row.title), words: sealed(row.words) }, isShared);
    db.run("UPDATE items SET source = ?, traits = ? WHERE id = ?", source.key, traits, known.id);
    return;
  }
  if (!cause && !isOrphan && known.edition !== row.edition) markIfNews(db, feed, known.id, now);
  if (cause === "edited" || known.source !== source.key) setFollow(db, known.id, row.item.follow);
  if (isHidden) show(db, feed.id, "id = ?", known.id);
  db.run(
    "UPDATE items SET source = ?, mail = ?, traits = ?, fields = ?, due = 1 WHERE id = ?",
    ...[source.key, mail, toTraits(row, isShared), JSON.stringify(row.item.fields), known.id],
  );
}

export function extractedFields(db: Database, item: number): Fields {
  return db.json("SELECT fields FROM items WHERE id = ?", item) ?? {};
}

/** The old values of the fields in `changes` that differ now, if any do. */
export function changedFields({ db, feed, source, cause }: Writing, known: Known, row: Row): Earlier | undefined {
  if (feed.changes.length === 0 || known.source !== source.key) return undefined;
  const { fields, named, absoluteDate } = row.item;
  const last = extractedFields(db, known.id);
  const differs = (name: string) => JSON.stringify(last[name]) !== JSON.stringify(fields[name]);
  // If a new release infers another value from the same words, the page has not changed.
  const isOurs = (name: string) => cause === "upgraded" && !named.includes(name) && known.content === row.content;
  const changed = feed.changes.filter(
    (name) => differs(name) && !isOurs(name) && (name === "date" ? absoluteDate : known.edition !== row.edition),
  );
  const earlier = Object.fromEntries(changed.map((name) => [name, last[name] ?? ""]));
  return changed.length > 0 ? { fields: earlier, item: known.id } : undefined;
}
