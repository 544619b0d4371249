/** Stored mail that must not be published. */
import type { Delivery, Feed } from "../model/index.ts";
import { type Database, IN_LIST, list } from "./database.ts";
import { hide, IS_LIVE, show } from "./hiding.ts";

/** A saved mail, and one whose headers were not stored, has only its key. */
export type Delivered = { key: string } & (Delivery | Partial<Record<keyof Delivery, undefined>>);

/** The feed's mails, oldest first, unless they have been screened as they are under this version of it. */
export function unscreenedMails(db: Database, { id, version }: Feed): Delivered[] | undefined {
  if (db.get("SELECT 1 FROM feeds WHERE id = ? AND screened = ?", id, version)) return undefined;
  const rows = db.all<{ key: string; delivery: string | null }>(
    "SELECT key, delivery FROM mails WHERE feed = ? AND page NOT NULL ORDER BY rowid",
    id,
  );
  return rows.map(({ key, delivery }) => ({ ...JSON.parse(delivery ?? "{}"), key }));
}

const IS_UNPUBLISHED =
  "NOT EXISTS (SELECT 1 FROM items AS own WHERE own.feed = items.feed AND own.mail = items.mail AND own.shown NOT NULL)";

/**
 * Hides the mails that meet no condition, and those that only seem to be `unlisted`, and shows all others. That guess
 * takes back nothing that was published, and erases nothing. Gives the keys of each kind for which this is new.
 */
export function screen(db: Database, { id, version }: Feed, unmet: string[], unlisted: string[], now: number) {
  const keysOf = (items: { mail: string | null }[]) => new Set(items.map(({ mail }) => mail));
  return db.transaction(() => {
    const isKeptOut = `mail ${IN_LIST} OR mail ${IN_LIST} AND hidden_on IS NULL`;
    show(db, id, `state = 'screened' AND NOT (${isKeptOut})`, list(unmet), list(unlisted));
    db.run("UPDATE feeds SET screened = ? WHERE id = ?", version, id);
    const among = `feed = ? AND mail ${IN_LIST}`;
    return {
      unmet: keysOf(hide(db, id, { state: "screened", now }, among, id, list(unmet))),
      unlisted: keysOf(
        hide(db, id, { state: "screened" }, `${among} AND ${IS_LIVE} AND ${IS_UNPUBLISHED}`, id, list(unlisted)),
      ),
    };
  });
}
