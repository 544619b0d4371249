/** What an edit of the table takes back: the rows that its patterns no longer give, a wrong list, a wrong address. */
import { versionOf } from "../base/hash.ts";
import { memo } from "../base/memo.ts";
import { DAY } from "../base/time.ts";
import { mentionsIn } from "../html/mentions.ts";
import type { Feed, Pattern } from "../model/index.ts";
import type { Database } from "./database.ts";
import type { Known } from "./history.ts";
import type { Circumstances, Recognised } from "./identity.ts";
import type { Sighting } from "./sightings.ts";
import { saveSourceState, sourceState, type Visit } from "./sources.ts";
import { bringBack, listsOf, setAside, withdraw } from "./withdrawal.ts";

/** An address that has brought news for this long was no mistake. */
const PROVEN = 30 * DAY;

/** Stands for the patterns that say which rows are items, without those that say what is read of them. */
export function selectionOf(patterns: readonly Pattern[]): string {
  const selecting = (some: readonly Pattern[]): unknown[] =>
    some.flatMap(({ kind, matcher, children }) =>
      kind === "field" || kind === "follow" ? [] : [[kind, matcher, selecting(children)]],
    );
  return versionOf(selecting(patterns));
}

const isSameList = (shared: number, before: number, now: number) => shared * 2 >= Math.min(before, now);

export interface Correction {
  /** The patterns have left a list that is still on the page for another. */
  isOtherList: boolean;
  /** To be called once the rows are stored. */
  apply(): void;
}

/** Of a source's pages, when its patterns select other rows than they did before. */
export function correctionOf(
  { db, feed, source }: Visit,
  rows: readonly Sighting[],
  { last, pairs, isUnchanged }: Circumstances & Recognised,
): Correction | undefined {
  const page = rows[0]?.document;
  if (page?.text === undefined || rows[0]?.item.watch) return undefined;
  const [before, selection] = [sourceState(db, feed.id, source.key), selectionOf(source.patterns)];
  if (!before || before.selection === selection) return undefined;

  const paired = [...pairs.values()];
  const given = new Set(paired.map(({ id }) => id));
  const mentions = memo((text: string) => mentionsIn(text, page.addresses[0]));
  const isPassedOver = (known: Known) => !given.has(known.id) && mentions(page.text ?? "")(known);
  // Patterns that had stopped matching were not wrong: their list has gone.
  const dropped = before.isFailing
    ? []
    : last.filter((known) => (isUnchanged ? !given.has(known.id) : isPassedOver(known)));
  const live = paired.filter(({ withdrawn }) => withdrawn !== 1).length;
  const isOtherList = dropped.length * 2 > last.length && !isSameList(live, last.length, rows.length);
  const own = `${source.key} ${selection}`;
  const resumed = listsOf(db, paired, rows.length / 2).filter((list) => list !== own);
  return {
    isOtherList,
    apply() {
      if (isOtherList) setAside(db, feed, source.key, `${source.key} ${before.selection}`);
      else withdraw(db, feed.id, dropped);
      bringBack(db, feed.id, own);
      for (const list of resumed) withdraw(db, feed.id, bringBack(db, feed.id, list).filter(isPassedOver));
    },
  };
}

/**
 * Once the sources that have joined a feed are read, withdraws the items of those that they replace, unless they are the
 * same list at a new address. `failing` holds the keys of the sources that have just failed.
 */
export function settleSources(db: Database, feed: Feed, failing: ReadonlySet<string>, now: number): void {
  const keys = feed.sources.flatMap(({ kind, key }) => (kind === "web" || kind === "file" ? key : []));
  const [settled] = db.column<string | null>("SELECT sources FROM feeds WHERE id = ?", feed.id);
  if (settled === JSON.stringify(keys)) return;
  const earlier: string[] = settled ? JSON.parse(settled) : keys;
  const joined = keys.filter((key) => !earlier.includes(key));
  if (joined.some((key) => failing.has(key) || !sourceState(db, feed.id, key))) return;
  db.transaction(() => {
    const shown = joined.flatMap((key) => shownAt(db, feed.id, key));
    for (const key of joined.length > 0 ? earlier.filter((each) => !keys.includes(each)) : [])
      if (wasWrong(db, feed.id, key, shown, now)) setAside(db, feed, key, key);
    for (const key of joined) bringBack(db, feed.id, key);
    db.run("UPDATE feeds SET sources = ? WHERE id = ?", JSON.stringify(keys), feed.id);
  });
}

type Shown = { id: number; title: string };

function shownAt(db: Database, feed: string, source: string): Shown[] {
  return db.all(
    `SELECT items.id, title FROM documents JOIN sightings ON document = documents.id JOIN items ON items.id = item
     WHERE documents.feed = ? AND documents.source = ?`,
    ...[feed, source],
  );
}

function wasWrong(db: Database, feed: string, source: string, shown: readonly Shown[], now: number): boolean {
  const last = shownAt(db, feed, source);
  const names = new Set(shown.flatMap(({ id, title }) => [id, title || id]));
  const shared = last.filter(({ id, title }) => names.has(id) || names.has(title)).length;
  const sql = "SELECT 1 FROM items WHERE feed = ? AND source = ? AND arrived BETWEEN 1 AND ?";
  const isProven = db.get(sql, feed, source, now - PROVEN);
  return !isProven && !sourceState(db, feed, source)?.isFailing && !isSameList(shared, last.length, shown.length);
}

/** Notes whether each source fails as it was last read, which tells a page that has changed from a slip in an edit. */
export function noteFailing(db: Database, { id, sources }: Feed, failing: ReadonlySet<string>): void {
  for (const { key, recipe } of sources) {
    const state = sourceState(db, id, key);
    if (state?.recipe === recipe && Boolean(state.isFailing) !== failing.has(key))
      saveSourceState(db, id, key, { ...state, isFailing: failing.has(key) || undefined });
  }
}
