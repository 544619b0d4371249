/** Loads items for the rules, and saves their verdicts. */

import { WATCH_AFTER } from "../model/fields.ts";
import type { Feed, Fields, Stored, Verdict } from "../model/index.ts";
import type { Database } from "./database.ts";
import { withMeasure } from "./enclosures.ts";
import { revise } from "./feeds.ts";
import { addJob, endJob, hasListeners } from "./jobs.ts";
import { anchorOf } from "./mails.ts";
import { isDuplicate, releaseDuplicates } from "./merge.ts";

/** Edited rules must see every item again. */
export function adoptRules(db: Database, feed: string, rules: string): void {
  db.transaction(() => {
    db.run("UPDATE items SET due = 1 WHERE feed = ? AND NOT due AND state != 'erased'", feed);
    db.run("UPDATE feeds SET rules = ? WHERE id = ?", rules, feed);
  });
}

type Columns = Record<"feed" | "guid" | "fields", string> &
  Record<"followed" | "mail" | "earlier" | "shown", string | null> & { origin: number | null };

/** A merge's rules see an item as its member shows it, with the field `feed`. */
export function storedItem(db: Database, item: number): Stored {
  const read = (id: number) =>
    db.get<Columns>("SELECT feed, guid, fields, followed, mail, earlier, origin, shown FROM items WHERE id = ?", id);
  const row = read(item);
  const original = row?.origin ? read(row.origin) : undefined;
  if (original) {
    const fields: Fields = JSON.parse(original.shown ?? "{}");
    return { fields: original.origin ? fields : { ...fields, feed: original.feed }, member: original.feed };
  }
  return {
    fields: { ...JSON.parse(row?.fields ?? "{}"), ...JSON.parse(row?.followed ?? "{}").fields },
    earlier: row?.earlier ? JSON.parse(row.earlier) : undefined,
    mail: row?.mail ?? undefined,
    anchor: row && anchorOf(db, { ...row, id: item }),
  };
}

export const DUPLICATE: Verdict = { dropped: { reason: "another member has brought it", places: [] } };

/** Also drops a merge's duplicates, and notes that in `verdicts`. Gives the number of new items that were admitted. */
export function saveVerdicts(db: Database, feed: Feed, verdicts: Map<number, Verdict>): number {
  let added = 0;
  for (const [item, verdict] of verdicts) {
    const before = db.value("SELECT state FROM items WHERE id = ? AND state IN ('new', 'admitted', 'dropped')", item);
    // It was hidden or erased while the rules ran.
    if (!before) continue;
    // Duplicates are checked after the rules, which may admit only one of the two.
    if (feed.members && verdict.shown && before !== "admitted" && isDuplicate(db, item)) verdicts.set(item, DUPLICATE);
    const { shown } = verdicts.get(item) ?? verdict;
    if (shown) {
      const fields = JSON.stringify(withMeasure(db, item, shown));
      db.run("UPDATE items SET state = 'admitted', due = 0, shown = ? WHERE id = ?", fields, item);
      if (before !== "admitted" && hasListeners(feed)) addJob(db, item, "announce");
      if (before === "new") added++;
    } else {
      // What an edited rule lets in later is no news.
      db.run("UPDATE items SET state = 'dropped', due = 0, shown = NULL, is_news = 0 WHERE id = ?", item);
      if (before === "admitted") endJob(db, item, "announce");
      if (before === "admitted" && feed.members) releaseDuplicates(db, item);
    }
  }
  if (verdicts.size > 0) revise(db, feed.id);
  return added;
}

const OF_WATCH = `SELECT earlier.id FROM items AS earlier JOIN items AS own USING (feed, source)
  WHERE own.id = ? AND earlier.id < own.id`;
const OF_ROW = `WITH RECURSIVE chain (id) AS (
    SELECT earlier ->> 'item' FROM items WHERE id = ?
    UNION SELECT earlier ->> 'item' FROM items JOIN chain USING (id)
  ) SELECT id FROM chain`;

/**
 * What `falls` and `rises` compare with: each field in the last admitted item of the same watch or row, else in the
 * first.
 */
export function baselineOf(db: Database, item: number, { fields, earlier }: Stored, names: string[]): Fields {
  if (!earlier && !(WATCH_AFTER in fields)) return {};
  const earlierValue = (name: string) =>
    db.value<string>(
      `SELECT fields ->> ? AS value FROM items WHERE id IN (${earlier ? OF_ROW : OF_WATCH}) AND value NOT NULL
       ORDER BY iif(shown IS NULL, 0, id) DESC, id LIMIT 1`,
      ...[name, item],
    ) ?? earlier?.fields[name];
  return Object.fromEntries(names.map((name) => [name, earlierValue(name)]));
}

/** Whether the feed has items, of which none has the field. */
export function lacksField(db: Database, feed: string, name: string): boolean {
  const has = (condition: string, ...values: string[]) =>
    db.has(`SELECT 1 FROM items WHERE feed = ? AND state != 'erased' AND ${condition}`, feed, ...values);
  return has("1") && !has("coalesce(fields ->> ?, followed -> 'fields' ->> ?) NOT NULL", name, name);
}
