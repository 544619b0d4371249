/** Copies part of the database into an empty one, so that an edited definition can be tried on it. */
import { join } from "node:path";
import { sizeOf } from "../base/write-file.ts";
import type { Feed } from "../model/index.ts";
import { DATABASE_FILE, Database, IN_LIST, type Value } from "./database.ts";
import { feedState } from "./feeds.ts";
import { IS_HIDDEN } from "./hiding.ts";
import { BURST, MAY_BE_ADMITTED } from "./window.ts";

const MOST_OLDER = 500;

type Copy = (table: string, condition: string, ...values: Value[]) => number;

function copyFrom(db: Database, folder: string, work: (copy: Copy) => void): void {
  const path = join(folder, DATABASE_FILE);
  if (!sizeOf(path)) return;
  // Opening it brings it to the present format.
  new Database(folder).close();
  // A part of the rows is copied, without all that they refer to.
  db.run("PRAGMA foreign_keys = OFF");
  db.run("ATTACH ? AS stored", path);
  // It is not a `transaction`, which would wait for the daemon's lock.
  db.run("BEGIN");
  work(
    (table, condition, ...values) =>
      db.run(`INSERT OR IGNORE INTO main.${table} SELECT * FROM stored.${table} WHERE ${condition}`, ...values).changes,
  );
  db.run("COMMIT");
  db.run("DETACH stored");
}

/** Copies the state of a feed's sources, the items that are or may come in its file, and the `mail` with that key. */
export function copyLatest(db: Database, folder: string, { id, keep }: Feed, mail: string | undefined): void {
  copyFrom(db, folder, (copy) => {
    copy("feeds", "id = ?", id);
    const most = Math.min(Math.max(keep, feedState(db, id)?.shown ?? 0), MOST_OLDER);
    copy("sources", "feed = ?", id);
    copy("documents", "feed = ? AND (key GLOB 'page *' OR key = ?)", id, mail);
    copy("mails", "feed = ? AND key = ?", id, mail);
    copy("rows", "document IN (SELECT id FROM main.documents)");
    copy("items", "id IN (SELECT item FROM main.rows)");
    copy("items", `feed = ? AND ${MAY_BE_ADMITTED} ORDER BY run DESC, date DESC, id DESC LIMIT ?`, id, 2 * most);
    copy("items", "feed = ? AND state = 'dropped' ORDER BY id DESC LIMIT ?", id, most);
    copy("items", "feed = ? AND arrived > ? ORDER BY arrived DESC LIMIT ?", id, Date.now() - BURST, MOST_OLDER);
    copy("items", `feed = ? AND ${IS_HIDDEN} ORDER BY id DESC LIMIT ?`, id, 2 * most);
    copy("jobs", "feed = ? AND kind IN ('follow', 'upgrade') AND +item IN (SELECT id FROM main.items)", id);
    copy("keys", "feed = ? AND +item IN (SELECT id FROM main.items)", id);
  });
}

/** Copies the latest items of a merge's members, and gives their number. */
export function copyMembers(db: Database, folder: string, { members }: Feed, most: number): number {
  const ids = [...(members?.keys() ?? [])];
  let count = 0;
  copyFrom(db, folder, (copy) => {
    // The merge itself is here already, and must not have a member's number.
    db.run("UPDATE main.feeds SET number = 0");
    copy("feeds", `id ${IN_LIST}`, ids);
    count = copy("items", `feed ${IN_LIST} AND state = 'admitted' ORDER BY date DESC, id DESC LIMIT ?`, ids, most);
    copy("log", "item IN (SELECT id FROM main.items)");
  });
  return count;
}
