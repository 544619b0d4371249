/** Enough of a stored feed to try an edit on: what its sources have learnt, and the items that its file has or may get. */
import { join } from "node:path";
import { sizeOf } from "../base/write-file.ts";
import type { Feed } from "../model/index.ts";
import { DATABASE_FILE, Database } from "./database.ts";
import { feedState } from "./feeds.ts";
import { BURST } from "./window.ts";

const MOST_OLDER = 500;

/** Copies it into an empty database, with the `mail` of that key. */
export function copyLatest(db: Database, folder: string, { id, keep }: Feed, mail: string | undefined): void {
  const copy = (table: string, condition: string, ...values: (string | number | undefined)[]) =>
    db.run(`INSERT OR IGNORE INTO main.${table} SELECT * FROM stored.${table} WHERE ${condition}`, ...values);
  const latest = "ORDER BY run DESC, date DESC, id DESC LIMIT ?";
  const path = join(folder, DATABASE_FILE);
  if (!sizeOf(path)) return;
  // Opening it brings it to the present format.
  new Database(folder).close();
  db.run("ATTACH ? AS stored", path);
  // It is not a `transaction`, which would wait for the daemon's lock.
  db.run("BEGIN");
  copy("feeds", "id = ?", id);
  const most = Math.min(Math.max(keep, feedState(db, id)?.shown ?? 0), MOST_OLDER);
  copy("sources", "feed = ?", id);
  copy("documents", "feed = ? AND (key GLOB 'page *' OR key = ?)", id, mail);
  for (const table of ["mails", "deliveries"]) copy(table, "feed = ? AND key = ?", id, mail);
  copy("sightings", "document IN (SELECT id FROM main.documents)");
  copy("items", "id IN (SELECT item FROM main.sightings)");
  copy("items", `feed = ? AND (due OR admitted) AND NOT withdrawn AND follow IS NULL ${latest}`, id, 2 * most);
  copy("items", "feed = ? AND admitted = 0 AND NOT expired ORDER BY id DESC LIMIT ?", id, most);
  copy("items", "feed = ? AND arrived > ? ORDER BY arrived DESC LIMIT ?", id, Date.now() - BURST, MOST_OLDER);
  copy("items", "feed = ? AND arrived > 0 ORDER BY arrived LIMIT 1", id);
  copy("items", "feed = ? AND withdrawn = 1 ORDER BY id DESC LIMIT ?", id, 2 * most);
  copy("keys", "feed = ? AND +item IN (SELECT id FROM main.items)", id);
  db.run("COMMIT");
  db.run("DETACH stored");
}
