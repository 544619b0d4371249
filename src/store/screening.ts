/** Keeps stored mails out of a feed by how they were delivered. */
import type { Delivery, Feed, Passed } from "../model/index.ts";
import { type Database, IN_LIST } from "./database.ts";
import { hide, IS_LIVE, show } from "./hiding.ts";

/** Fills in the routing headers of those among these mails that were stored without them. */
export function addDeliveries(db: Database, feed: string, mails: readonly (Delivery & Passed)[]): void {
  const sql = "UPDATE mails SET delivery = ? WHERE feed = ? AND key = ? AND delivery IS NULL AND page NOT NULL";
  db.transaction(() => {
    for (const { key, ...delivery } of mails) db.run(sql, JSON.stringify(delivery), feed, key);
  });
}

export function markUnscreened(db: Database, feed: string): void {
  db.run("UPDATE feeds SET screened = NULL WHERE id = ?", feed);
}

/** A saved mail, and one whose headers were not stored, has only its key. */
export type Delivered = { key: string } & (Delivery | Partial<Record<keyof Delivery, undefined>>);

/**
 * The feed's mails, oldest first, or nothing if neither they nor its definition have changed since they were screened.
 */
export function unscreenedMails(db: Database, { id, version }: Feed): Delivered[] | undefined {
  if (db.has("SELECT 1 FROM feeds WHERE id = ? AND screened = ?", id, version)) return undefined;
  const rows = db.all<{ key: string; delivery: string | null }>(
    "SELECT key, delivery FROM mails WHERE feed = ? AND page NOT NULL ORDER BY rowid",
    id,
  );
  return rows.map(({ key, delivery }) => ({ ...JSON.parse(delivery ?? "{}"), key }));
}

const IS_UNPUBLISHED =
  "NOT EXISTS (SELECT 1 FROM items AS own WHERE own.feed = items.feed AND own.mail = items.mail AND own.shown NOT NULL)";

/**
 * Hides the mails that meet no condition (`unmet`) and those that seem to be no newsletter (`unlisted`), and shows all
 * others. The latter is a guess, so it hides nothing that was published, and erases nothing. Gives the keys of the
 * newly hidden mails.
 */
export function screen(db: Database, { id, version }: Feed, unmet: string[], unlisted: string[], now: number) {
  const keysOf = (items: { mail: string | null }[]) => new Set(items.map(({ mail }) => mail));
  return db.transaction(() => {
    const isKeptOut = `mail ${IN_LIST} OR mail ${IN_LIST} AND hidden_on IS NULL`;
    show(db, id, `state = 'screened' AND NOT (${isKeptOut})`, unmet, unlisted);
    db.run("UPDATE feeds SET screened = ? WHERE id = ?", version, id);
    const among = `feed = ? AND mail ${IN_LIST}`;
    return {
      unmet: keysOf(hide(db, id, { state: "screened", now }, among, id, unmet)),
      unlisted: keysOf(
        hide(db, id, { state: "screened" }, `${among} AND ${IS_LIVE} AND ${IS_UNPUBLISHED}`, id, unlisted),
      ),
    };
  });
}
