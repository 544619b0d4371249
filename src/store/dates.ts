/** An item's pubDate. Once it is published, only an edit that reads another date moves it. */
import { versionOf } from "../base/hash.ts";
import type { Source } from "../model/index.ts";
import { patternsOfKind } from "../model/patterns.ts";
import type { Database } from "./database.ts";
import type { StoredItem } from "./history.ts";
import type { ItemRow } from "./rows.ts";
import { sourceState, type Visit } from "./sources.ts";

/** The first of the dates that does not lie ahead. */
export function pastOf(dates: (string | undefined)[], now: number): number | undefined {
  return dates.map((date) => Date.parse(date ?? "")).find((time) => time <= now);
}

/** For a date that an item's link or a script gives. */
export function redate(db: Database, item: number, date: string | undefined, now: number, isEdit: boolean): void {
  const time = pastOf([date], now);
  if (time !== undefined)
    db.run("UPDATE items SET date = ? WHERE id = ? AND (state IN ('waiting', 'new') OR ?)", time, item, Number(isEdit));
}

/** Stands for the patterns that read a source's dates. */
export function datingOf({ patterns }: Source): string {
  return versionOf(patternsOfKind(patterns, "field").filter(({ name }) => name === "date"));
}

/** For a row that edited patterns give. If it has lost its date, it falls back by its `place` in the list. */
export function correctDate({ db, feed, source, now }: Visit, known: StoredItem, row: ItemRow, place: number): void {
  const { item, document, stated } = row;
  const stored = db.get<{ had: string | null; followed: string | null; arrived: number }>(
    "SELECT fields ->> 'date' AS had, followed ->> '$.fields.date' AS followed, arrived FROM items WHERE id = ?",
    known.id,
  );
  const isFromLink = Date.parse(stored?.followed ?? "") === known.date;
  if (known.source !== source.key || known.mail !== (document.mail?.key ?? null) || (isFromLink && item.follow)) return;
  const own = pastOf([item.fields.date], now);
  if (!isFromLink && (stated ? stated === known.stated : !stored?.had && !item.fields.date)) return;
  // On a page, "2 days ago" is another time at each reading.
  const isRelative = !document.mail && !isFromLink && !stated && !known.stated && stored?.had && own !== undefined;
  if (isRelative && [undefined, datingOf(source)].includes(sourceState(db, feed.id, source.key)?.dating)) return;
  const date = own ?? pastOf([document.mail?.date], now) ?? (stored?.arrived || now) - place * 1000;
  db.run("UPDATE items SET date = ? WHERE id = ?", date, known.id);
}
