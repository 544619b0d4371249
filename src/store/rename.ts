/** Gives all that is stored of a feed another id. Its GUIDs are stored too, and so stay. */
import type { Database } from "./database.ts";
import { feedState, storedCount } from "./feeds.ts";

const OF_FEED = "SELECT id FROM items WHERE feed = ?";

export function idsWithItems(db: Database): string[] {
  return db.column("SELECT id FROM feeds WHERE EXISTS (SELECT 1 FROM items WHERE feed = feeds.id)");
}

/** The sources that the feed has ever read, each with its last version. */
export function storedSources(db: Database, id: string): { key: string; version: string }[] {
  return db.all("SELECT key, state ->> 'version' AS version FROM sources WHERE feed = ?", id);
}

/** Whether there is anything to move, and the new id has no items of its own. */
export function mayMove(db: Database, from: string, to: string): boolean {
  return Boolean(feedState(db, from)?.runs) && storedCount(db, to) === 0;
}

export function mergesHolding(db: Database, member: string): string[] {
  return db.column(`SELECT DISTINCT feed FROM items WHERE origin IN (${OF_FEED})`, member);
}

/** The caller holds the locks of both ids, and has asked `mayMove`. */
export function moveFeed(db: Database, from: string, to: string): void {
  db.transaction(() => {
    db.run("DELETE FROM feeds WHERE id = ?", to);
    // Verdicts hold the addresses of mail pages and attachments, so the rules must see every item again.
    db.run("UPDATE feeds SET id = ?, rules = NULL, published = NULL, next_run = 0 WHERE id = ?", to, from);
    db.run(`UPDATE items SET due = 1 WHERE origin IN (${OF_FEED})`, to);
    // A feed of several senders has its id for a title.
    db.run(
      "UPDATE sources SET state = json_set(state, '$.channel.title', ?) WHERE feed = ? AND state ->> '$.channel.title' = ?",
      ...[to, to, from],
    );
    // An incident's subject is a word, the feed's id and perhaps a source. One that was reported is not reported again.
    db.run(
      "UPDATE OR REPLACE incidents SET subject = rtrim(replace(subject || ' ', ?, ?)) WHERE instr(subject || ' ', ?)",
      ...[` ${from} `, ` ${to} `, ` ${from} `],
    );
  });
}
