/** Erases items that have been hidden long enough. Their traces stay in the database's files until `wipeTraces`. */
import type { Feed } from "../model/index.ts";
import { type Database, IN_LIST, list } from "./database.ts";
import { deleteItems } from "./feeds.ts";
import { sealed } from "./history.ts";
import { mailPage } from "./mails.ts";
import { dropNoticesOfMails } from "./notices.ts";
import { dropEmptyParts } from "./parts.ts";
import { remainsOf } from "./reused-id.ts";
import { noteErasure } from "./wipe.ts";

/** The mails that have no items left once these are erased. Notices that name them are deleted. */
function mailsLeftEmpty(db: Database, feed: string, items: string): string[] {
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
  for (const key of mailsLeftEmpty(db, feed, list(ids))) {
    const page = mailPage(db, feed, key);
    const remains = JSON.stringify(page && remainsOf(page));
    db.run("DELETE FROM mails WHERE feed = ? AND key = ?", feed, key);
    db.run("INSERT INTO mails (feed, key, remains) VALUES (?, ?, ?)", feed, key, remains);
  }
  const items = db.all<{ id: number; title: string | null; words: string | null }>(
    `WITH RECURSIVE gone (id) AS (SELECT value FROM json_each(?) UNION SELECT items.id FROM gone JOIN items ON origin = gone.id)
     SELECT id, traits ->> 'title' AS title, traits ->> 'words' AS words FROM gone JOIN items USING (id)`,
    list(ids),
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
    ...[id, list(ids)],
  );
  const all = list([...ids, ...stories]);
  const mails = list(mailsLeftEmpty(db, id, all));
  deleteItems(db, id, `id ${IN_LIST}`, all);
  for (const table of ["documents", "mails"])
    db.run(`DELETE FROM ${table} WHERE feed = ? AND key ${IN_LIST}`, id, mails);
  // A source that comes back then reads all again.
  db.run(`DELETE FROM sources WHERE feed = ? AND key NOT ${IN_LIST}`, id, list(sources.map(({ key }) => key)));
  // A notice may name a sender by the address of its part.
  db.run(
    `DELETE FROM notices WHERE EXISTS (SELECT 1 FROM parts WHERE feed = ? AND instr(text, '/' || feed || '/by/' || name || '.xml')
     AND NOT EXISTS (SELECT 1 FROM entries WHERE part = parts.id))`,
    id,
  );
  dropEmptyParts(db, id);
}
