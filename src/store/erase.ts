/** Erases hidden items whose days to undo are over. Their traces stay until they are wiped. */
import type { Feed } from "../model/index.ts";
import { type Database, IN_LIST, list } from "./database.ts";
import { leaveMerges } from "./feeds.ts";
import { sealed } from "./history.ts";
import { mailPage } from "./mails.ts";
import { dropNoticesOfMails } from "./notices.ts";
import { dropEmptyParts } from "./parts.ts";
import { remainsOf } from "./reused-id.ts";
import { noteErasure } from "./wipe.ts";

/** The mails that brought or showed these items, and that have no other but erased ones. */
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

/** What `retain` hid loses its text, in merges too, and a mail its page and files. Enough stays to know them when they are read again. */
export function eraseText(db: Database, feed: string, ids: readonly number[]): void {
  for (const key of mailsLeftEmpty(db, feed, list(ids))) {
    const page = mailPage(db, feed, key);
    db.run("DELETE FROM mails WHERE feed = ? AND key = ?", feed, key);
    db.run(
      "INSERT INTO mails (feed, key, remains) VALUES (?, ?, ?)",
      feed,
      key,
      JSON.stringify(page && remainsOf(page)),
    );
  }
  const items = db.all<{ id: number; title: string | null; words: string | null }>(
    `WITH RECURSIVE gone (id) AS (SELECT value FROM json_each(?) UNION SELECT items.id FROM gone JOIN items ON origin = gone.id)
     SELECT id, traits ->> 'title' AS title, traits ->> 'words' AS words FROM gone JOIN items USING (id)`,
    list(ids),
  );
  for (const { id, title, words } of items) {
    // Without its date, a feed that watches dates would take it for changed.
    db.run(
      `UPDATE items SET state = 'erased', traits = json_set(traits, '$.title', ?, '$.words', ?), fields = json_object('date', fields ->> 'date'),
         (shown, followed, earlier, measure, hidden_on, hidden_by, due) = (NULL, NULL, NULL, NULL, NULL, NULL, 0) WHERE id = ?`,
      ...[sealed(title ?? ""), sealed(words ?? ""), id],
    );
    for (const table of ["entries", "jobs"]) db.run(`DELETE FROM ${table} WHERE item = ?`, id);
  }
  noteErasure(db);
}

/** What an edit hid is forgotten, so that it comes as new if a later edit asks for it again. */
export function forgetItems(db: Database, { id, sources }: Feed, ids: readonly number[]): void {
  const items = list(ids);
  const sql = `SELECT mail FROM items WHERE id ${IN_LIST} AND state = 'screened'`;
  const screened = list(db.column(sql, items));
  // A mail's stories that were withdrawn or erased go with it.
  const all = list([
    ...ids,
    ...db.column<number>(`SELECT id FROM items WHERE feed = ? AND mail ${IN_LIST}`, id, screened),
  ]);
  const mails = list(mailsLeftEmpty(db, id, all));
  leaveMerges(db, `id ${IN_LIST}`, all);
  db.run(`DELETE FROM keys WHERE feed = ? AND item ${IN_LIST}`, id, all);
  db.run(`DELETE FROM items WHERE id ${IN_LIST}`, all);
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
  noteErasure(db);
}
