/** What an edit of the patterns does to stored items: it withdraws rows, and corrects dates. */

import { versionOf } from "../base/hash.ts";
import { firstPast } from "../base/time.ts";
import { mentionsIn } from "../html/mentions.ts";
import type { Extracted, Feed, Known, Pattern, Row, Source } from "../model/index.ts";
import { patternsOfKind } from "../model/patterns.ts";
import { type Database, IN_LIST } from "./database.ts";
import { hide, IS_LIVE, show } from "./hiding.ts";
import { saveSourceState, sourceState, type Visit } from "./sources.ts";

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
export function withdraw({ db, feed, source, now }: Visit, last: Known[], page: Extracted, isUnchanged: boolean) {
  const before = sourceState(db, feed.id, source.key);
  // If the old patterns had stopped matching, the page has changed, and their items were not wrong.
  const isSameList = before?.selection === selectionOf(source.patterns);
  const isOtherList = page.text !== undefined && !isSameList && !before?.isFailing;
  const wrong = isUnchanged ? last : isOtherList ? last.filter(mentionsIn(page.text ?? "", page.addresses[0])) : [];
  const by = page.mail ? undefined : `${source.key} ${isSameList ? before.version : before?.selection}`;
  const ids = wrong.map(({ id }) => id);
  return hide(db, feed.id, { state: "withdrawn", by, now }, `id ${IN_LIST} AND ${IS_ON_NO_PAGE}`, ids).length;
}

/** Shows withdrawn items again if the feed has returned to the address or the patterns that gave them. */
export function undoWithdrawals(db: Database, { id, sources }: Feed): void {
  const settings = sources.flatMap((source) => [source.key, listOf(source), `${source.key} ${source.version}`]);
  show(db, id, `state = 'withdrawn' AND hidden_by ${IN_LIST}`, settings);
}

/** The items from these sources that are not hidden. */
export function liveItemsOf(db: Database, feed: string, sources: readonly Source[]): number[] {
  const keys = sources.map(({ key }) => key);
  return db.column(`SELECT id FROM items WHERE feed = ? AND source ${IN_LIST} AND ${IS_LIVE}`, feed, keys);
}

/** On the user's request: withdraws the items from a feed's `earlier` sources, unless its pages still show them. */
export function withdrawEarlier(db: Database, feed: Feed, earlier: readonly Source[], now: number): number {
  const current = feed.sources.map(({ key, version }) => key + version);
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
export function correctDate({ db, feed, source, now }: Visit, known: Known, row: Row, place: number): void {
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
