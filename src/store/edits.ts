/** What an edit of the patterns takes back: the rows that the page still has, and that they no longer give. */
import { versionOf } from "../base/hash.ts";
import { mentionsIn } from "../html/mentions.ts";
import type { Feed, Gathered, Pattern, Source, SourceState } from "../model/index.ts";
import { type Database, IN_LIST, list } from "./database.ts";
import { hide, IS_LIVE, show } from "./hiding.ts";
import type { StoredItem } from "./history.ts";
import { saveSourceState, sourceState, type Visit } from "./sources.ts";

/** Stands for the patterns that say which rows are items, without those that say what is read of them. */
export function selectionOf(patterns: readonly Pattern[]): string {
  const selecting = (some: readonly Pattern[]): unknown[] =>
    some.flatMap(({ kind, matcher, children }) =>
      kind === "field" || kind === "follow" ? [] : [[kind, matcher, selecting(children)]],
    );
  return versionOf(selecting(patterns));
}

const listOf = ({ key, patterns }: Source) => `${key} ${selectionOf(patterns)}`;
const IS_ON_NO_PAGE = "NOT EXISTS (SELECT 1 FROM rows WHERE item = items.id)";

/** Once the rows of edited patterns are stored: withdraws those of `last` that the `page` passes over, and counts them. */
export function withdraw(
  { db, feed, source, now }: Visit,
  last: readonly StoredItem[],
  page: Gathered,
  before: SourceState | undefined,
  isUnchanged: boolean,
): number {
  // Patterns that had stopped matching were not wrong: their list has gone.
  const isSameList = before?.selection === selectionOf(source.patterns);
  const isOtherList = page.text !== undefined && !isSameList && !before?.isFailing;
  const wrong = isUnchanged ? last : isOtherList ? last.filter(mentionsIn(page.text ?? "", page.addresses[0])) : [];
  const by = page.mail ? undefined : `${source.key} ${isSameList ? before.version : before?.selection}`;
  const condition = `id ${IN_LIST} AND ${IS_ON_NO_PAGE}`;
  return hide(db, feed.id, { state: "withdrawn", by, now }, condition, list(wrong.map(({ id }) => id))).length;
}

/** Shows again what was withdrawn when the feed left a list, an address or a way of reading it, to which it has now returned. */
export function undoWithdrawals(db: Database, { id, sources }: Feed): void {
  show(
    db,
    id,
    `state = 'withdrawn' AND hidden_by ${IN_LIST}`,
    list(sources.flatMap((source) => [source.key, listOf(source), `${source.key} ${source.version}`])),
  );
}

/** The items that the sources have brought, less those that are hidden. */
export function liveItemsOf(db: Database, feed: string, sources: readonly Source[]): number[] {
  const keys = list(sources.map(({ key }) => key));
  return db.column(`SELECT id FROM items WHERE feed = ? AND source ${IN_LIST} AND ${IS_LIVE}`, feed, keys);
}

/** At the user's wish: withdraws what the feed's `earlier` sources brought, unless its pages as it now reads them show it. */
export function withdrawEarlier(db: Database, feed: Feed, earlier: readonly Source[], now: number): number {
  const isShown = `EXISTS (SELECT 1 FROM rows JOIN documents ON documents.id = document
    WHERE item = items.id AND documents.source || version ${IN_LIST})`;
  const current = list(feed.sources.map(({ key, version }) => key + version));
  const hideAllOf = (source: Source) =>
    hide(
      db,
      feed.id,
      { state: "withdrawn", by: listOf(source), now },
      `feed = ? AND source = ? AND NOT ${isShown}`,
      feed.id,
      source.key,
      current,
    );
  return db.transaction(() => earlier.flatMap(hideAllOf).length);
}

/** Notes whether each source fails as it was last read, which tells a page that has changed from a slip in an edit. */
export function noteFailing(db: Database, { id, sources }: Feed, failing: ReadonlySet<string>): void {
  for (const { key, version } of sources) {
    const state = sourceState(db, id, key);
    if (state?.version === version && Boolean(state.isFailing) !== failing.has(key))
      saveSourceState(db, id, key, { ...state, isFailing: failing.has(key) || undefined });
  }
}
