/** Stored mail that must not be published: it is left out, which can be undone, or erased. */
import type { Delivery, Feed } from "../model/index.ts";
import type { Database } from "./database.ts";
import { noteErasure, wipeTraces } from "./erase.ts";
import { revise } from "./feeds.ts";
import { dropNoticesOfMails } from "./notices.ts";
import { dropEmptyParts } from "./parts.ts";

export interface Delivered extends Delivery {
  key: string;
}

/** The mails that came from a folder, unless they have been screened as they are under this version of the feed. */
export function deliveredMails(db: Database, feed: string, version: string): Delivered[] | undefined {
  if (db.get("SELECT 1 FROM feeds WHERE id = ? AND screened = ?", feed, version)) return undefined;
  const rows = db.all<{ key: string; delivery: string }>("SELECT key, delivery FROM deliveries WHERE feed = ?", feed);
  return rows.map(({ key, delivery }) => ({ ...JSON.parse(delivery), key }));
}

export function markUnscreened(db: Database, feed: string): void {
  db.run("UPDATE feeds SET screened = NULL WHERE id = ?", feed);
}

const LISTED = "IN (SELECT value FROM json_each(?))";
const keysOf = (mails: readonly Delivered[]) => JSON.stringify(mails.map(({ key }) => key));

/** Leaves out these mails' items and no others, and gives the keys of the mails for which that is new. */
export function leaveOut(db: Database, { id, version }: Feed, mails: readonly Delivered[]): Set<string> {
  return db.transaction(() => {
    const back = db.run(
      `UPDATE items SET withdrawn = 0 WHERE feed = ? AND withdrawn = 2 AND mail NOT ${LISTED}`,
      id,
      keysOf(mails),
    );
    const fresh = db.column<string>(
      `UPDATE items SET withdrawn = 2 WHERE feed = ? AND withdrawn = 0 AND mail ${LISTED} RETURNING mail`,
      ...[id, keysOf(mails)],
    );
    if (back.changes + fresh.length > 0) revise(db, id);
    db.run("UPDATE feeds SET screened = ? WHERE id = ?", version, id);
    return new Set(fresh);
  });
}

export function leftOutItems(db: Database, feed: string): number[] {
  return db.column("SELECT id FROM items WHERE feed = ? AND withdrawn = 2", feed);
}

/** Leaves no trace of the mails, in the database's free pages either. */
export function eraseMails(db: Database, { id, sources }: Feed, mails: readonly Delivered[]): void {
  const run = (sql: string) => db.run(sql, id, keysOf(mails));
  const items = `SELECT id FROM items WHERE feed = ? AND mail ${LISTED}`;
  db.transaction(() => {
    dropNoticesOfMails(
      db,
      id,
      mails.map(({ key }) => key),
    );
    db.run(`DELETE FROM keys WHERE feed = ? AND item IN (${items})`, id, id, keysOf(mails));
    for (const table of ["sightings", "part_items"]) run(`DELETE FROM ${table} WHERE item IN (${items})`);
    run(`DELETE FROM sightings WHERE document IN (SELECT id FROM documents WHERE feed = ? AND key ${LISTED})`);
    for (const table of ["items", "attachments"]) run(`DELETE FROM ${table} WHERE feed = ? AND mail ${LISTED}`);
    for (const table of ["documents", "mails", "deliveries"])
      run(`DELETE FROM ${table} WHERE feed = ? AND key ${LISTED}`);
    db.run(
      `DELETE FROM sources WHERE feed = ? AND key NOT ${LISTED}`,
      id,
      JSON.stringify(sources.map(({ key }) => key)),
    );
    // A notice may name a sender by the address of its part.
    db.run(
      `DELETE FROM notices WHERE EXISTS (SELECT 1 FROM parts WHERE feed = ? AND instr(text, '/' || feed || '/by/' || name || '.xml')
       AND NOT EXISTS (SELECT 1 FROM part_items WHERE part = parts.id))`,
      id,
    );
    dropEmptyParts(db, id);
    revise(db, id);
    noteErasure(db);
  });
  wipeTraces(db);
}
