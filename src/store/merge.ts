/** A merge's items. Each stands for an item that a member admits, and follows it through the log. */

import { hashOf } from "../base/hash.ts";
import { textOf } from "../identity/likeness.ts";
import type { Entry, Traits } from "../model/index.ts";
import { STATUS } from "../model/sources.ts";
import { type Database, IN_LIST, list } from "./database.ts";
import { revise } from "./feeds.ts";
import { addKeys, keyOf } from "./keys.ts";
import { mayBeNews } from "./news.ts";
import { saveSourceState, sourceState, type Visit } from "./sources.ts";
import { BURST } from "./window.ts";

const BATCH = 2000;

/** Takes in one batch of what has happened to the members' items, and says whether there may be more. */
export function takeIn(visit: Visit): boolean {
  const { db, feed, source } = visit;
  const members = [...(feed.members?.keys() ?? [])];
  return db.transaction(() => {
    const before = sourceState(db, feed.id, source.key)?.merged;
    const [latest = 0] = db.column<number>("SELECT coalesce(max(seq), 0) FROM log");
    // With other members the log is read again, and what it held already is an import.
    const importedTo = before ? Math.max(before.seq, before.importedTo) : latest;
    const from = before?.members === hashOf(members) ? before : { members: hashOf(members), seq: 0, importedTo };
    const sql = `SELECT copy.id FROM items AS copy JOIN items AS original ON original.id = copy.origin
      WHERE copy.feed = ? AND copy.state NOT IN ('withdrawn', 'erased') AND original.feed NOT ${IN_LIST}`;
    for (const id of from === before ? [] : db.column<number>(sql, feed.id, list(members)))
      withdrawCopy(db, feed.id, id);

    const log = db.all<{ seq: number; item: number; member: string }>(
      `SELECT seq, item, id AS member FROM log CROSS JOIN feeds ON number = feed WHERE seq > ? ORDER BY seq LIMIT ${BATCH}`,
      from.seq,
    );
    // Items of one date are ordered by when they were stored.
    for (const { seq, item, member } of log.toSorted((a, b) => a.item - b.item))
      if (feed.members?.has(member)) follow(visit, item, seq <= from.importedTo);
    const merged = { ...from, seq: log.at(-1)?.seq ?? from.seq };
    saveSourceState(db, feed.id, source.key, {
      version: source.version,
      patternsVersion: "",
      channel: {},
      imported: true,
      merged,
    });
    return log.length === BATCH;
  });
}

/** Notices are items of the merge's own. Those from before it named them are an import, and one that was erased goes. */
export function takeInNotices({ db, feed, source, run, now }: Visit, notices: (Entry & { id: number })[]): void {
  db.transaction(() => {
    const last = sourceState(db, feed.id, STATUS)?.merged?.seq;
    const isNews = last !== undefined;
    for (const { id, guid, date, fields } of notices.filter(({ id }) => id > (last ?? 0)).reverse())
      db.run(
        `INSERT OR IGNORE INTO items (feed, guid, source, run, arrived, date, state, is_news, traits, fields)
         VALUES (?, ?, ?, ?, ?, ?, 'new', ?, json_object('notice', ?), ?)`,
        ...[feed.id, hashOf(feed.id, guid), source.key, isNews ? run : 0, isNews ? now : 0, date, Number(isNews), id],
        JSON.stringify({ ...fields, feed: STATUS }),
      );
    const gone = `DELETE FROM items WHERE feed = ? AND origin IS NULL AND traits ->> 'notice' NOT IN (SELECT id FROM notices)`;
    if (db.run(gone, feed.id).changes > 0) revise(db, feed.id);
    const merged = { members: STATUS, importedTo: 0, seq: Math.max(last ?? 0, notices[0]?.id ?? 0) };
    saveSourceState(db, feed.id, STATUS, { version: "", patternsVersion: "", channel: {}, imported: true, merged });
  });
}

function follow({ db, feed, source, run, now }: Visit, item: number, isImport: boolean): void {
  const original = db.get<{ guid: string; date: number; arrived: number; isNews: number }>(
    "SELECT guid, date, arrived, is_news AS isNews FROM items WHERE id = ? AND state = 'admitted'",
    item,
  );
  const copy = db.get<{ id: number; state: string }>(
    "SELECT id, state FROM items INDEXED BY items_by_origin WHERE origin = ? AND feed = ?",
    ...[item, feed.id],
  );
  if (copy?.state === "erased") return;
  if (!original) {
    if (copy && copy.state !== "withdrawn") withdrawCopy(db, feed.id, copy.id);
  } else if (!copy) {
    const isRecent = !isImport && original.arrived > now - BURST;
    const { lastInsertRowid } = db.run(
      "INSERT INTO items (feed, guid, source, origin, run, arrived, date, state, is_news) VALUES (?, ?, ?, ?, ?, ?, ?, 'new', ?)",
      ...[feed.id, hashOf(feed.id, original.guid), source.key, item],
      // An import takes its place by date, below all that has arrived since.
      ...[isRecent ? run : 0, isRecent ? now : 0, original.date, Number(isRecent && original.isNews === 1)],
    );
    noteTwinKeys(db, feed.id, Number(lastInsertRowid));
  } else if (!isImport || copy.state === "withdrawn") {
    if (!isImport) mayBeNews(db, feed, copy.id, now);
    db.run(
      "UPDATE items SET date = ?, due = 1, state = iif(state = 'withdrawn', 'dropped', state) WHERE id = ?",
      original.date,
      copy.id,
    );
    noteTwinKeys(db, feed.id, copy.id);
  }
}

/** It is kept, so that it is no news if it comes back. */
function withdrawCopy(db: Database, feed: string, id: number): void {
  db.run(
    "UPDATE items SET state = 'withdrawn', shown = NULL, is_news = 0, hidden_on = NULL, hidden_by = NULL WHERE id = ?",
    id,
  );
  releaseTwins(db, id);
  revise(db, feed);
}

/** Two members' items are twins if they have one link, or one title, date and text. */
export function noteTwinKeys(db: Database, feed: string, copy: number): void {
  const [stored] = db.column<string>(
    "SELECT traits FROM items WHERE id = (SELECT origin FROM items WHERE id = ?)",
    copy,
  );
  const traits: Partial<Traits> & { twins?: string[] } = JSON.parse(stored ?? "{}");
  const { link, title, words, stated } = traits;
  const story =
    stated && words && textOf(traits as Traits) && hashOf("twin", title, stated.slice(0, 10), textOf(traits as Traits));
  const twins = traits.twins ?? [link && keyOf.link(link), story].flatMap((key) => key || []);
  db.run("UPDATE items SET traits = ? WHERE id = ?", JSON.stringify({ twins }), copy);
  addKeys(db, feed, copy, twins);
}

const TWINS = `SELECT DISTINCT keys.item FROM items AS one, json_each(one.traits, '$.twins') CROSS JOIN keys
  WHERE one.id = @item AND keys.feed = one.feed AND keys.key = value AND keys.item != one.id`;

/** Whether another member has brought it already. One member's several items with one link stay several. */
export function isTwin(db: Database, item: number): boolean {
  // What `retain` has taken from the merge or from a member was brought all the same.
  const others = db.all<{ id: number; state: string; isOwn: number; wasBrought: number }>(
    `SELECT copy.id, copy.state, copy.state IN ('admitted', 'expired', 'erased') OR original.state = 'expired' AS wasBrought,
       original.feed = (SELECT feed FROM items WHERE id = (SELECT origin FROM items WHERE id = @item)) AS isOwn
     FROM items AS copy CROSS JOIN items AS original ON original.id = copy.origin WHERE copy.id IN (${TWINS})`,
    { item },
  );
  const own = others.filter(({ id, state, isOwn }) => isOwn && (id < item || state === "admitted"));
  return own.length < others.filter(({ wasBrought }) => wasBrought).length;
}

/** Has the rules see again those that an item kept out, now that it has left. */
export function releaseTwins(db: Database, item: number): void {
  db.run(`UPDATE items SET due = 1 WHERE state = 'dropped' AND id IN (${TWINS})`, { item });
}
