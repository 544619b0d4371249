import type { DatedNotice, Notice } from "../model/index.ts";
import { STATUS } from "../model/sources.ts";
import { type Database, IN_LIST } from "./database.ts";

/** status.xml shows this many. */
const SHOWN = 200;

export function addNotice(db: Database, { title, text, code }: Notice, now: number): void {
  const sql = "INSERT INTO notices (date, title, text, code) VALUES (?, ?, ?, ?)";
  const id = Number(db.run(sql, now, title, text, code).lastInsertRowid);
  // A merge of `status` deletes an item when its notice is erased, so with such a merge old notices must stay.
  db.run("DELETE FROM notices WHERE id <= ? AND NOT EXISTS (SELECT 1 FROM sources WHERE key = ?)", id - SHOWN, STATUS);
}

/** Newest first: those that status.xml shows, or else all `after` an id. */
export function latestNotices(db: Database, after?: number): DatedNotice[] {
  const [now, ids] = [Date.now(), "SELECT id FROM notices WHERE id > ? ORDER BY id DESC LIMIT ?"];
  const range = after === undefined ? [0, SHOWN] : [after, -1];
  // The clock may have been set back since.
  db.run(`UPDATE notices SET date = ? WHERE date > ? AND id IN (${ids})`, now, now, ...range);
  return db.all(`SELECT id, date, title, text, code FROM notices WHERE id IN (${ids}) ORDER BY id DESC`, ...range);
}

/** Adds `onset` when a lasting problem has a new cause, and `recovery` when its last has gone. Says whether it added one. */
export function trackIncident(db: Database, subject: string, causes: string[], onset: Notice, recovery: Notice) {
  const reported = () => db.json<string[]>("SELECT causes FROM incidents WHERE subject = ?", subject) ?? [];
  if (causes.length === 0 && reported().length === 0) return false;
  return db.transaction(() => {
    const before = reported();
    const hasNewCause = causes.some((cause) => !before.includes(cause));
    const notice = hasNewCause ? onset : causes.length === 0 && before.length > 0 && recovery;
    if (notice) addNotice(db, notice, Date.now());
    if (causes.length === 0) db.run("DELETE FROM incidents WHERE subject = ?", subject);
    else db.run("INSERT OR REPLACE INTO incidents VALUES (?, ?)", subject, JSON.stringify(causes));
    return Boolean(notice);
  });
}

/** A notice may name a mail by its subject. */
export function dropNoticesOfMails(db: Database, feed: string, keys: readonly string[]): void {
  db.run(
    `WITH named (words) AS MATERIALIZED (
       SELECT 'mail "' || (page ->> 'title') || '"' FROM mails WHERE feed = ? AND key ${IN_LIST}
     ) DELETE FROM notices WHERE EXISTS (SELECT 1 FROM named WHERE instr(notices.text, words))`,
    ...[feed, keys],
  );
}

/** A feed's notices begin with its id, and may quote its items. */
export function dropNoticesOfFeed(db: Database, feed: string): void {
  db.run("DELETE FROM notices WHERE instr(title, ?) = 1", `${feed} `);
}

/** Differs after a notice has come or gone. */
export const noticesStamp = (db: Database) =>
  db.value<string>("SELECT count(*) || ' ' || coalesce(max(id), 0) FROM notices");
