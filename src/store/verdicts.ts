/** What the rules are shown of an item, and what they make of it. */
import type { Feed, Fields, Stored, Verdict } from "../model/index.ts";
import type { Database } from "./database.ts";
import { withMeasure } from "./enclosures.ts";
import { revise } from "./feeds.ts";
import { addJob, endJob } from "./jobs.ts";
import { anchorOf } from "./mails.ts";
import { isTwin, releaseTwins } from "./merge.ts";
import { hasListeners } from "./news.ts";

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

export const TWIN: Verdict = { dropped: { reason: "another member has brought it", places: [] } };

/** Drops a merge's twins too, in `verdicts`. Gives the number of items that the rules had never seen, and now let in. */
export function saveVerdicts(db: Database, feed: Feed, verdicts: Map<number, Verdict>): number {
  let added = 0;
  for (const [item, verdict] of verdicts) {
    const [before] = db.column<string>(
      "SELECT state FROM items WHERE id = ? AND state IN ('new', 'admitted', 'dropped')",
      item,
    );
    // It was hidden or erased while the rules ran.
    if (!before) continue;
    // That comes after the rules, which may admit only one of the two.
    if (feed.members && verdict.shown && before !== "admitted" && isTwin(db, item)) verdicts.set(item, TWIN);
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
      if (before === "admitted" && feed.members) releaseTwins(db, item);
    }
  }
  if (verdicts.size > 0) revise(db, feed.id);
  return added;
}
