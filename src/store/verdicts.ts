/** What the rules are shown of an item, and what they make of it. */
import type { Feed, Stored, Verdict } from "../model/index.ts";
import type { Database } from "./database.ts";
import { withMeasure } from "./enclosures.ts";
import { revise } from "./feeds.ts";
import { readFollowed } from "./followed.ts";
import { anchorOf } from "./mails.ts";
import { asMerged, hideTwin, releaseTwins } from "./merge.ts";

/** Edited rules must see every item again. */
export function adoptRules(db: Database, feed: string, rules: string): void {
  db.transaction(() => {
    db.run("UPDATE items SET due = 1 WHERE feed = ? AND NOT due AND NOT expired", feed);
    db.run("UPDATE feeds SET rules = ? WHERE id = ?", rules, feed);
  });
}

/** A mail keeps its page after its items have left the file, so an edited rule must reach those too. */
export function dueMailItems(db: Database, feed: string): number[] {
  return db.column(
    "SELECT id FROM items INDEXED BY items_due WHERE feed = ? AND due AND admitted = 1 AND mail > '' AND NOT withdrawn",
    feed,
  );
}

export function storedItem(db: Database, item: number): Stored {
  const row = db.get<
    Record<"feed" | "guid" | "fields", string> &
      Record<"followed" | "mail" | "earlier", string | null> & { origin: number | null }
  >("SELECT feed, guid, fields, followed, mail, earlier, origin FROM items WHERE id = ?", item);
  if (row?.origin) return asMerged(db, row.origin);
  return {
    fields: { ...JSON.parse(row?.fields ?? "{}"), ...readFollowed(row?.followed).fields },
    earlier: row?.earlier ? JSON.parse(row.earlier) : undefined,
    mail: row?.mail ?? undefined,
    anchor: row && anchorOf(db, { ...row, id: item }),
  };
}

/** Gives the number of items that the rules had never seen, and now let in. */
export function saveVerdicts(
  db: Database,
  { id: feed, members }: Feed,
  verdicts: ReadonlyMap<number, Verdict>,
): number {
  const unseen = db.column<number>(
    "SELECT id FROM items WHERE admitted IS NULL AND id IN (SELECT value FROM json_each(?))",
    JSON.stringify([...verdicts.keys()]),
  );
  const hidden = new Set<number>();
  for (const [item, { shown }] of verdicts) {
    const [admitted, fields] = shown ? [1, JSON.stringify(withMeasure(db, feed, item, shown))] : [0, null];
    // What an edited rule lets in later is no news.
    db.run(
      "UPDATE items SET due = 0, admitted = ?, shown = ?, is_news = is_news AND ? WHERE id = ?",
      ...[admitted, fields, admitted, item],
    );
    if (members && !shown) releaseTwins(db, item);
    else if (members && hideTwin(db, item)) hidden.add(item);
  }
  if (verdicts.size > 0) revise(db, feed);
  return unseen.filter((item) => verdicts.get(item)?.shown && !hidden.has(item)).length;
}
