/** What an edit of the patterns does to stored items: it withdraws rows, corrects dates, and adds or removes a `<follow>`. */

import { versionOf } from "../base/hash.ts";
import { firstPast } from "../base/time.ts";
import { mentionsIn } from "../html/mentions.ts";
import { isWebUrl } from "../html/url.ts";
import type { ItemRow } from "../identity/rows.ts";
import type { Extracted, Feed, Follow, Pattern, Source, SourceState } from "../model/index.ts";
import { patternsOfKind } from "../model/patterns.ts";
import { MASK } from "../secrets/mask.ts";
import { type Database, IN_LIST, list } from "./database.ts";
import { followedOf, STOP_WAITING } from "./follow.ts";
import { hide, IS_LIVE, show } from "./hiding.ts";
import type { StoredItem } from "./history.ts";
import { addJob } from "./jobs.ts";
import { saveSourceState, sourceState, type Visit } from "./sources.ts";
import { itemsInFile } from "./window.ts";

/** A hash of the patterns that select rows, without those that read their fields. */
export function selectionOf(patterns: readonly Pattern[]): string {
  const selecting = (some: readonly Pattern[]): unknown[] =>
    some.flatMap(({ kind, matcher, children }) =>
      kind === "field" || kind === "follow" ? [] : [[kind, matcher, selecting(children)]],
    );
  return versionOf(selecting(patterns));
}

const listOf = ({ key, patterns }: Source) => `${key} ${selectionOf(patterns)}`;
const IS_ON_NO_PAGE = "NOT EXISTS (SELECT 1 FROM rows WHERE item = items.id)";

/**
 * After an edit: withdraws the items of `last` that the page still has but the patterns no longer give. Returns their
 * number.
 */
export function withdraw(
  { db, feed, source, now }: Visit,
  last: readonly StoredItem[],
  page: Extracted,
  before: SourceState | undefined,
  isUnchanged: boolean,
): number {
  // If the old patterns had stopped matching, the page has changed, and their items were not wrong.
  const isSameList = before?.selection === selectionOf(source.patterns);
  const isOtherList = page.text !== undefined && !isSameList && !before?.isFailing;
  const wrong = isUnchanged ? last : isOtherList ? last.filter(mentionsIn(page.text ?? "", page.addresses[0])) : [];
  const by = page.mail ? undefined : `${source.key} ${isSameList ? before.version : before?.selection}`;
  const condition = `id ${IN_LIST} AND ${IS_ON_NO_PAGE}`;
  return hide(db, feed.id, { state: "withdrawn", by, now }, condition, list(wrong.map(({ id }) => id))).length;
}

/** Shows withdrawn items again if the feed has returned to the address or the patterns that gave them. */
export function undoWithdrawals(db: Database, { id, sources }: Feed): void {
  const settings = sources.flatMap((source) => [source.key, listOf(source), `${source.key} ${source.version}`]);
  show(db, id, `state = 'withdrawn' AND hidden_by ${IN_LIST}`, list(settings));
}

/** The items from these sources that are not hidden. */
export function liveItemsOf(db: Database, feed: string, sources: readonly Source[]): number[] {
  const keys = list(sources.map(({ key }) => key));
  return db.column(`SELECT id FROM items WHERE feed = ? AND source ${IN_LIST} AND ${IS_LIVE}`, feed, keys);
}

/** On the user's request: withdraws the items from a feed's `earlier` sources, unless its pages still show them. */
export function withdrawEarlier(db: Database, feed: Feed, earlier: readonly Source[], now: number): number {
  const current = list(feed.sources.map(({ key, version }) => key + version));
  const condition = `feed = ? AND source = ? AND NOT EXISTS (SELECT 1 FROM rows JOIN documents ON documents.id = document
    WHERE item = items.id AND documents.source || version ${IN_LIST})`;
  const hideAllOf = (source: Source) =>
    hide(db, feed.id, { state: "withdrawn", by: listOf(source), now }, condition, feed.id, source.key, current);
  return db.transaction(() => earlier.flatMap(hideAllOf).length);
}

/**
 * Records which unedited sources fail. An edit that follows a failure is a fix for a changed page, and hides nothing.
 */
export function noteFailing(db: Database, { id, sources }: Feed, failing: ReadonlySet<string>): void {
  for (const { key, version } of sources) {
    const state = sourceState(db, id, key);
    if (state?.version === version && Boolean(state.isFailing) !== failing.has(key))
      saveSourceState(db, id, key, { ...state, isFailing: failing.has(key) || undefined });
  }
}

/** A hash of the patterns that read a source's dates. */
export function datingOf({ patterns }: Source): string {
  return versionOf(patternsOfKind(patterns, "field").filter(({ name }) => name === "date"));
}

/**
 * Corrects an item's pubDate if edited patterns read another date. Without a date, its `place` in the list keeps the
 * order.
 */
export function correctDate({ db, feed, source, now }: Visit, known: StoredItem, row: ItemRow, place: number): void {
  const { item, document, stated } = row;
  const stored = db.get<{ had: string | null; followed: string | null; arrived: number }>(
    "SELECT fields ->> 'date' AS had, followed ->> '$.fields.date' AS followed, arrived FROM items WHERE id = ?",
    known.id,
  );
  const isFromLink = Date.parse(stored?.followed ?? "") === known.date;
  if (known.source !== source.key || known.mail !== (document.mail?.key ?? null) || (isFromLink && item.follow)) return;
  const own = firstPast([item.fields.date], now);
  if (!isFromLink && (stated ? stated === known.stated : !stored?.had && !item.fields.date)) return;
  // On a page, "2 days ago" is another time at each reading.
  const isRelative = !document.mail && !isFromLink && !stated && !known.stated && stored?.had && own !== undefined;
  if (isRelative && [undefined, datingOf(source)].includes(sourceState(db, feed.id, source.key)?.dating)) return;
  const date = own ?? firstPast([document.mail?.date], now) ?? (stored?.arrived || now) - place * 1000;
  db.run("UPDATE items SET date = ? WHERE id = ?", date, known.id);
}

/** Applies an added, edited or removed `<follow>` to a stored item. */
export function setFollow(db: Database, item: number, follow: Follow | undefined): void {
  const isPending = db.run("DELETE FROM jobs WHERE item = ? AND kind = 'follow'", item).changes > 0;
  const { version } = followedOf(db, item);
  if (!follow)
    db.run(
      `UPDATE items SET followed = NULL, ${STOP_WAITING} WHERE id = ? AND (followed NOT NULL OR state = 'waiting')`,
      item,
    );
  else if (isPending || version !== versionOf(follow.pattern)) addJob(db, item, "follow", follow);
}

/** After an edit of a source's patterns, does the same for its items that have left the page. */
export function adoptFollow({ db, feed, source, now }: Visit): void {
  const [pattern, other] = patternsOfKind(source.patterns, "follow");
  // We do not store which <item> an item came from, so with several there is no telling which <follow> applies.
  if (other || (pattern && patternsOfKind(source.patterns, "item").length > 1)) return;
  const reached = pattern
    ? `mail IS NULL AND (item NOT NULL OR id ${IN_LIST})`
    : "(item NOT NULL OR followed NOT NULL)";
  const rows = db.all<{ id: number; url: string | undefined }>(
    `SELECT id, coalesce(task ->> 'url', fields ->> 'link') AS url FROM items LEFT JOIN jobs ON item = id AND kind = 'follow'
     WHERE items.feed = ? AND source = ? AND ${reached}`,
    ...[feed.id, source.key, ...(pattern ? [list(itemsInFile(db, feed, now))] : [])],
  );
  for (const { id, url } of rows) {
    if (!pattern) setFollow(db, id, undefined);
    // A link whose secret is masked leads nowhere.
    else if (isWebUrl(url) && !url.includes(MASK)) setFollow(db, id, { url, pattern });
  }
}
