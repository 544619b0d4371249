/** Erases items and feeds. Their traces stay in the database's files until `wipeTraces`. */

import type { Feed } from "../model/index.ts";
import { type Database, IN_LIST, type Value } from "./database.ts";
import { feedState, revise, storedCount } from "./feeds.ts";
import { sealed } from "./history.ts";
import { mailPage } from "./mails.ts";
import { dropNoticesOfFeed, dropNoticesOfMails } from "./notices.ts";
import { dropEmptyParts } from "./parts.ts";
import { remainsOf } from "./reused-id.ts";
import { noteErasure } from "./wipe.ts";

/** The mails that have no items left once these are erased. Notices that name them are deleted. */
function mailsLeftEmpty(db: Database, feed: string, items: readonly number[]): string[] {
  const keys = db.column<string>(
    `SELECT key FROM mails WHERE feed = ? AND page NOT NULL AND key IN (
       SELECT mail FROM items WHERE id ${IN_LIST} UNION SELECT key FROM rows JOIN documents ON id = document WHERE item ${IN_LIST}
     ) AND NOT EXISTS (SELECT 1 FROM items WHERE feed = mails.feed AND mail = key AND state != 'erased' AND id NOT ${IN_LIST})`,
    ...[feed, items, items, items],
  );
  dropNoticesOfMails(db, feed, keys);
  return keys;
}

/**
 * Erases the text of expired items, in merges too, and their mails' pages and files. Hashes stay, so that they never
 * come again.
 */
export function eraseText(db: Database, feed: string, ids: readonly number[]): void {
  for (const key of mailsLeftEmpty(db, feed, ids)) {
    const page = mailPage(db, feed, key);
    const remains = JSON.stringify(page && remainsOf(page));
    db.run("DELETE FROM mails WHERE feed = ? AND key = ?", feed, key);
    db.run("INSERT INTO mails (feed, key, remains) VALUES (?, ?, ?)", feed, key, remains);
  }
  const items = db.all<{ id: number; title: string | null; words: string | null }>(
    `WITH RECURSIVE gone (id) AS (SELECT value FROM json_each(?) UNION SELECT items.id FROM gone JOIN items ON origin = gone.id)
     SELECT id, traits ->> 'title' AS title, traits ->> 'words' AS words FROM gone JOIN items USING (id)`,
    ids,
  );
  for (const { id, title, words } of items) {
    // The date stays, or a feed with changes="date" would take the item for changed.
    db.run(
      `UPDATE items SET state = 'erased', traits = json_set(traits, '$.title', ?, '$.words', ?), fields = json_object('date', fields ->> 'date'),
         (shown, followed, earlier, measure, hidden_on, hidden_by, due) = (NULL, NULL, NULL, NULL, NULL, NULL, 0) WHERE id = ?`,
      ...[sealed(title ?? ""), sealed(words ?? ""), id],
    );
    for (const table of ["entries", "jobs"]) db.run(`DELETE FROM ${table} WHERE item = ?`, id);
  }
  noteErasure(db);
}

/** Deletes items that an edit hid, so that they come as new if a later edit asks for them again. */
export function forgetItems(db: Database, { id, sources }: Feed, ids: readonly number[]): void {
  // A screened mail's stories that were withdrawn or erased go with it.
  const stories = db.column<number>(
    `SELECT id FROM items WHERE feed = ? AND mail IN (SELECT mail FROM items WHERE id ${IN_LIST} AND state = 'screened')`,
    ...[id, ids],
  );
  const all = [...ids, ...stories];
  const mails = mailsLeftEmpty(db, id, all);
  deleteItems(db, id, `id ${IN_LIST}`, all);
  for (const table of ["documents", "mails"])
    db.run(`DELETE FROM ${table} WHERE feed = ? AND key ${IN_LIST}`, id, mails);
  // A source that comes back then reads all again.
  const keys = sources.map(({ key }) => key);
  db.run(`DELETE FROM sources WHERE feed = ? AND key NOT ${IN_LIST}`, id, keys);
  // A notice may name a sender by the address of its part.
  db.run(
    `DELETE FROM notices WHERE EXISTS (SELECT 1 FROM parts WHERE feed = ? AND instr(text, '/' || feed || '/by/' || name || '.xml')
     AND NOT EXISTS (SELECT 1 FROM entries WHERE part = parts.id))`,
    id,
  );
  dropEmptyParts(db, id);
}

/** Deletes all that is stored of a feed, and gives the number of items that it had. */
export function forgetFeed(db: Database, id: string): number {
  return db.transaction(() => {
    const items = storedCount(db, id);
    const state = feedState(db, id);
    deleteItems(db, id, "1");
    db.run("DELETE FROM feeds WHERE id = ?", id);
    // Its files are still there, and are to be written again.
    const sql = "INSERT INTO feeds (id, runs, revision, published) VALUES (?, ?, ?, ?)";
    if (state) db.run(sql, id, state.runs, state.revision + 1, state.published);
    dropNoticesOfFeed(db, id);
    noteErasure(db);
    return items;
  });
}

/** Deletes the items of a feed that meet a condition, with their keys and their copies in merges. */
export function deleteItems(db: Database, feed: string, condition: string, ...values: Value[]): void {
  const feeds = db.all<{ id: string; items: string }>(
    `WITH RECURSIVE gone (id, feed) AS (
       SELECT id, feed FROM items WHERE feed = ? AND ${condition}
       UNION SELECT items.id, items.feed FROM gone JOIN items ON origin = gone.id
     ) SELECT feed AS id, json_group_array(id) AS items FROM gone GROUP BY feed`,
    ...[feed, ...values],
  );
  for (const { id, items } of feeds) {
    db.run(`DELETE FROM keys WHERE feed = ? AND item ${IN_LIST}`, id, items);
    db.run(`DELETE FROM items WHERE id ${IN_LIST}`, items);
    // A merge may have dropped another member's item as a duplicate of one of these.
    if (id !== feed) db.run("UPDATE items SET due = 1 WHERE feed = ? AND state = 'dropped'", id);
    revise(db, id);
    noteErasure(db);
  }
}
