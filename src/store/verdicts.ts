/** What the rules are shown of an item, and what they make of it. */
import type { Stored, Verdict } from "../model/index.ts";
import type { Database } from "./database.ts";
import { revise } from "./feeds.ts";
import { readFollowed } from "./followed.ts";
import { anchorOf } from "./mails.ts";

/** Edited rules must see every item again. */
export function adoptRules(db: Database, feed: string, rules: string): void {
  db.transaction(() => {
    db.run("UPDATE items SET due = 1 WHERE feed = ? AND NOT due", feed);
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
  const row = db.get<{ feed: string; guid: string; fields: string; followed: string | null; mail: string | null }>(
    "SELECT feed, guid, fields, followed, mail FROM items WHERE id = ?",
    item,
  );
  return {
    fields: { ...JSON.parse(row?.fields ?? "{}"), ...readFollowed(row?.followed).fields },
    mail: row?.mail ?? undefined,
    anchor: row && anchorOf(db, { ...row, id: item }),
  };
}

/** Gives the number of items that the rules had never seen, and now let in. */
export function saveVerdicts(db: Database, feed: string, verdicts: ReadonlyMap<number, Verdict>): number {
  const unseen = db.column<number>(
    "SELECT id FROM items WHERE admitted IS NULL AND id IN (SELECT value FROM json_each(?))",
    JSON.stringify([...verdicts.keys()]),
  );
  for (const [item, { shown }] of verdicts) {
    const [admitted, fields] = shown ? [1, JSON.stringify(shown)] : [0, null];
    db.run("UPDATE items SET due = 0, admitted = ?, shown = ? WHERE id = ?", admitted, fields, item);
  }
  if (verdicts.size > 0) revise(db, feed);
  return unseen.filter((item) => verdicts.get(item)?.shown).length;
}

/** A date that turns up before an item is first published becomes its pubDate. */
export function redate(db: Database, item: number, date: string | undefined, now: number): void {
  const time = Date.parse(date ?? "");
  if (time <= now) db.run("UPDATE items SET date = ? WHERE id = ? AND admitted IS NULL", time, item);
}
