import type { Notice } from "../model/index.ts";
import { type Database, IN_LIST, list } from "./database.ts";

const KEPT = 200;

export function addNotice(db: Database, { title, text, code }: Notice, now: number): void {
  const { lastInsertRowid } = db.run(
    "INSERT INTO notices (date, title, text, code) VALUES (?, ?, ?, ?)",
    now,
    title,
    text,
    code,
  );
  db.run("DELETE FROM notices WHERE id <= ?", Number(lastInsertRowid) - KEPT);
}

export function latestNotices(db: Database): (Notice & { id: number; date: number })[] {
  // Under a clock that has since been set back.
  db.run("UPDATE notices SET date = ? WHERE date > ?", Date.now(), Date.now());
  return db.all("SELECT id, date, title, text, code FROM notices ORDER BY id DESC");
}

/**
 * Keeps track of a lasting trouble. `onset` is told when it has a cause that has not been told yet, and `recovery` when
 * its last cause has gone. Says whether anything was told.
 */
export function trackIncident(
  db: Database,
  subject: string,
  causes: string[],
  notices: { onset: Notice; recovery: Notice },
  now: number,
): boolean {
  const told = (): string[] =>
    JSON.parse(db.column<string>("SELECT causes FROM incidents WHERE subject = ?", subject)[0] ?? "[]");
  if (causes.length === 0 && told().length === 0) return false;
  return db.transaction(() => {
    const before = told();
    const notice = causes.some((cause) => !before.includes(cause))
      ? notices.onset
      : causes.length === 0 && before.length > 0 && notices.recovery;
    if (notice) addNotice(db, notice, now);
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
    ...[feed, list(keys)],
  );
}

/** A feed's notices begin with its id, and may quote its items. */
export function dropNoticesOfFeed(db: Database, feed: string): void {
  db.run("DELETE FROM notices WHERE instr(title, ?) = 1", `${feed} `);
}

/** Differs after a notice has come or gone. */
export const noticesStamp = (db: Database) =>
  db.column<string>("SELECT count(*) || ' ' || coalesce(max(id), 0) FROM notices")[0];
