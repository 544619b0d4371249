import { hashOf } from "../base/hash.ts";
import type { Fields, Source } from "../model/index.ts";
import { setFollow } from "./followed.ts";
import { addKeys, dropKeys, isShownTwice, type Known } from "./history.ts";
import type { Circumstances, Recognised } from "./identity.ts";
import { keyOf, keysOf } from "./keys.ts";
import { hasListeners, mayBeNews } from "./news.ts";
import type { Sighting } from "./sightings.ts";
import type { Visit } from "./sources.ts";

type Findings = Circumstances & Recognised;

/** What the fields that the feed watches were, of those that have changed. */
export function changedFields(
  { db, feed, source }: Visit,
  known: Known,
  row: Sighting,
  { reread, isUnchanged }: Findings,
): Fields | undefined {
  if (feed.changes.length === 0 || known.source !== source.key) return undefined;
  const { fields, named, absoluteDate } = row.item;
  const last: Fields = JSON.parse(db.column<string>("SELECT fields FROM items WHERE id = ?", known.id)[0] ?? "{}");
  const differs = (name: string) => JSON.stringify(last[name]) !== JSON.stringify(fields[name]);
  // What a new release infers from the same words is no change of the page's.
  const isOurs = (name: string) =>
    reread === "upgraded" && (isUnchanged || (!named.includes(name) && known.content === row.content));
  const changed = feed.changes.filter(
    (name) => differs(name) && !isOurs(name) && (name === "date" ? absoluteDate : known.print !== row.print),
  );
  return changed.length > 0 ? Object.fromEntries(changed.map((name) => [name, last[name] ?? ""])) : undefined;
}

const TRAITS = "given_id, link, title, content, words, stated, print";
const valuesOf = (row: Sighting) => [row.givenId, row.link, row.title, row.content, row.words, row.stated, row.print];

export function insert(
  { db, feed, source }: Visit,
  row: Sighting,
  place: { run: number; arrived: number; date: number; isNews: boolean; earlier?: Fields },
  { isLone, shared, tokens }: Findings,
): number {
  const { item, document, givenId, link } = row;
  const first =
    (givenId && keyOf.id(source.key, givenId)) ??
    (item.whole ? keyOf.mail(document.key) : link && !isLone ? keyOf.link(link) : keyOf.content(row.content));
  // Several items can begin with one key, as a price's changes do. Their GUIDs also rest on what tells them apart.
  // A watch may say the same for years, and must find a free GUID at once.
  let guid = item.watch ? hashOf(feed.id, source.key, place.run, place.date) : hashOf(feed.id, first);
  const earlier = place.earlier && { fields: place.earlier, page: document.extraction.channel.link };
  while (db.get("SELECT 1 FROM items WHERE feed = ? AND guid = ?", feed.id, guid))
    guid = hashOf(guid, row.print, row.stated);
  const { lastInsertRowid } = db.run(
    `INSERT INTO items (feed, guid, source, mail, run, arrived, date, shares_link, unannounced, is_news, earlier,
       follow, fields, ${TRAITS})
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[feed.id, guid, source.key, document.mail?.key, place.run, place.arrived, place.date, Number(shared.has(row))],
    ...[Number(hasListeners(feed)), Number(place.isNews), earlier && JSON.stringify(earlier)],
    ...[item.follow && JSON.stringify(item.follow), JSON.stringify(item.fields)],
    ...valuesOf(row),
  );
  if (!item.watch) addKeys(db, feed.id, Number(lastInsertRowid), keysOfRow(row, source, tokens));
  return Number(lastInsertRowid);
}

/** Only the source or mail that brought an item edits it: two that word it differently would take turns for ever. */
export function update(
  { db, feed, source, now }: Visit,
  known: Known,
  row: Sighting,
  findings: Pick<Findings, "reread" | "shared" | "tokens">,
): void {
  const { reread, shared, tokens } = findings;
  const mail = row.document.mail?.key ?? null;
  const isOrphan = known.withdrawn || !feed.sources.some(({ key }) => key === known.source);
  if (!isOrphan && (known.source !== source.key || known.mail !== mail)) {
    if (mail) addKeys(db, feed.id, known.id, keysOfRow(row, source, tokens));
    return;
  }

  const sharesLink = Number(shared.has(row) || (known.sharesLink === 1 && reread !== "edited"));
  const isSame = known.print === row.print && known.stated === row.stated && known.givenId === row.givenId;
  if (isSame && !isOrphan && !reread && sharesLink === known.sharesLink) return;
  const [before, after] = [keysOf(known, known.source, tokens), keysOfRow(row, source, tokens)];
  // Undoing an edit of the patterns brings the old keys back.
  const stale = reread || isOrphan ? [] : before.filter((key) => !after.includes(key));
  // Another source may still show the old link.
  const oldLink = known.link !== row.link && known.link && isShownTwice(db, known.id) && keyOf.link(known.link);
  const isLeftOut = known.withdrawn === 2 && known.mail === mail;
  dropKeys(
    db,
    feed.id,
    known.id,
    stale.filter((key) => key !== oldLink),
  );
  addKeys(db, feed.id, known.id, after);
  if (!reread && !isOrphan && known.print !== row.print) mayBeNews(db, feed, known.id, now);
  if (reread === "edited" || known.source !== source.key) setFollow(db, known.id, row.item.follow);
  db.run(
    `UPDATE items SET (source, mail, shares_link, fields, withdrawn, ${TRAITS}) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?), due = 1
     WHERE id = ?`,
    ...[source.key, mail, sharesLink, JSON.stringify(row.item.fields), isLeftOut ? 2 : 0, ...valuesOf(row), known.id],
  );
}

function keysOfRow(row: Sighting, source: Source, tokens: readonly string[]): string[] {
  const { item, link, givenId, document } = row;
  if (item.whole) return [keyOf.mail(document.key), ...(givenId ? [keyOf.id(source.key, givenId)] : [])];
  const story = document.mail && link ? [keyOf.story(document.mail.sender.address, link)] : [];
  return [...story, ...keysOf(row, source.key, tokens)];
}
