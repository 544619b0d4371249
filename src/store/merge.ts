/** A merge's items. Each stands for an item that a member admits, and follows it through `item_log`. */
import { hashOf } from "../base/hash.ts";
import type { Entry, Fields, Stored } from "../model/index.ts";
import type { Database } from "./database.ts";
import { revise } from "./feeds.ts";
import { hasListeners, mayBeNews } from "./news.ts";
import { saveSourceState, sourceState, type Visit } from "./sources.ts";
import { BURST } from "./window.ts";

const BATCH = 2000;
/** In `withdrawn`: another member has brought the same link. */
const TWIN = 3;

interface Logged {
  seq: number;
  item: number;
  feed: string;
}

/** Takes in one batch of what has happened to the members' items, and says whether there may be more. */
export function takeIn(visit: Visit): boolean {
  const { db, feed, source } = visit;
  const members = feed.members ?? new Map();
  return db.transaction(() => {
    const before = sourceState(db, feed.id, source.key)?.merged;
    const hash = hashOf([...members.keys()]);
    const [latest = 0] = db.column<number>("SELECT coalesce(max(seq), 0) FROM item_log");
    // With other members the log is read again, and what it held already is an import.
    const importedTo = before ? Math.max(before.seq, before.importedTo) : latest;
    const from = before?.members === hash ? before : { members: hash, seq: 0, importedTo };
    if (from !== before) leaveFormerMembers(visit);

    const log = db.all<Logged>(
      "SELECT seq, item, feed FROM item_log WHERE seq > ? ORDER BY seq LIMIT ?",
      from.seq,
      BATCH,
    );
    // Items of one date are ordered by when they were stored.
    for (const row of log.toSorted((a, b) => a.item - b.item))
      if (members.has(row.feed)) follow(visit, row, row.seq <= from.importedTo);
    const merged = { ...from, seq: log.at(-1)?.seq ?? from.seq };
    saveSourceState(db, feed.id, source.key, {
      recipe: source.recipe,
      approach: "",
      channel: {},
      imported: true,
      merged,
    });
    return log.length === BATCH;
  });
}

function leaveFormerMembers({ db, feed }: Visit): void {
  const gone = db.column<number>(
    "SELECT id FROM items WHERE feed = ? AND origin NOT NULL AND withdrawn != 1 AND member NOT IN (SELECT value FROM json_each(?))",
    ...[feed.id, JSON.stringify([...(feed.members?.keys() ?? [])])],
  );
  for (const id of gone) withdrawCopy(db, feed.id, id);
}

function follow({ db, feed, source, run, now }: Visit, { item, seq, feed: member }: Logged, isImport: boolean): void {
  const original = db.get<{ guid: string; date: number; link: string | null; arrived: number; isNews: number }>(
    "SELECT guid, date, link, arrived, is_news AS isNews FROM items WHERE id = ? AND admitted AND NOT withdrawn",
    item,
  );
  const copy = db.get<{ id: number; seq: number; withdrawn: number }>(
    "SELECT id, origin_seq AS seq, withdrawn FROM items INDEXED BY items_by_origin WHERE origin = ? AND feed = ?",
    ...[item, feed.id],
  );
  if (!original) {
    if (copy && copy.withdrawn !== 1) withdrawCopy(db, feed.id, copy.id);
  } else if (!copy) {
    const isRecent = !isImport && original.arrived > now - BURST;
    db.run(
      `INSERT INTO items (feed, guid, source, origin, origin_seq, member, run, arrived, date, link, unannounced, is_news,
         shares_link, print, content, fields) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, '', '', '{}')`,
      ...[feed.id, hashOf(feed.id, original.guid), source.key, item, seq, member],
      // An import takes its place by date, below all that has arrived since.
      ...[isRecent ? run : 0, isRecent ? now : 0, original.date, original.link],
      ...[Number(hasListeners(feed)), Number(isRecent && original.isNews === 1)],
    );
  } else if (copy.seq !== seq || copy.withdrawn === 1) {
    if (!isImport) mayBeNews(db, feed, copy.id, now);
    db.run(
      "UPDATE items SET origin_seq = ?, link = ?, date = ?, due = 1, admitted = iif(withdrawn, NULL, admitted), withdrawn = 0 WHERE id = ?",
      ...[seq, original.link, original.date, copy.id],
    );
  }
}

/** It is kept, so that it is no news if it comes back. */
function withdrawCopy(db: Database, feed: string, id: number): void {
  db.run("UPDATE items SET withdrawn = 1, shown = NULL, admitted = 0, is_news = 0 WHERE id = ?", id);
  releaseTwins(db, id);
  revise(db, feed);
}

const SAME_LINK = "items INDEXED BY items_merged_by_link WHERE origin NOT NULL AND feed = ? AND link = ?";

/**
 * Hides an item that the rules have just admitted if another member has brought its link, and says whether it did. That
 * comes after the rules, which may admit only one of the two. One member's several items with one link stay several.
 */
export function hideTwin(db: Database, id: number): boolean {
  const { feed, link, member } = identityOf(db, id);
  if (!member) return false;
  const others = db.all<{ member: string; withdrawn: number }>(
    `SELECT member, withdrawn FROM ${SAME_LINK} AND (admitted OR expired) AND id != ?`,
    ...[feed, link, id],
  );
  const isTwin =
    others.filter((each) => each.member === member).length < others.filter((each) => !each.withdrawn).length;
  if (isTwin)
    db.run(`UPDATE items SET withdrawn = ${TWIN}, shown = NULL, unannounced = 0, is_news = 0 WHERE id = ?`, id);
  return isTwin;
}

/** Has the rules see again those that an item hid, now that it has left. */
export function releaseTwins(db: Database, id: number): void {
  const { feed, link } = identityOf(db, id);
  db.run(
    `UPDATE items SET withdrawn = 0, due = 1, admitted = NULL WHERE id IN (SELECT id FROM ${SAME_LINK} AND withdrawn = ${TWIN})`,
    ...[feed, link],
  );
}

function identityOf(db: Database, id: number) {
  return db.get("SELECT feed, link, member FROM items WHERE id = ?", id) as Record<"feed" | "member" | "link", string>;
}

/** A member's item as a merge's rules see it: as the member shows it, with the field `feed`. */
export function asMerged(db: Database, origin: number): Stored {
  const row = db.get<{ feed: string; shown: string | null; origin: number | null }>(
    "SELECT feed, shown, origin FROM items WHERE id = ?",
    origin,
  );
  const fields: Fields = JSON.parse(row?.shown ?? "{}");
  return { fields: row?.origin ? fields : { ...fields, feed: row?.feed }, member: row?.feed };
}

/** The members' latest items, for a preview. */
export function latestOfMembers(db: Database, members: Iterable<string>, most: number) {
  const rows = db.all<Omit<Entry, "fields"> & { id: number; link: string | null }>(
    `SELECT id, guid, date, link FROM items WHERE feed IN (SELECT value FROM json_each(?)) AND admitted AND NOT withdrawn
     ORDER BY date DESC, id DESC LIMIT ?`,
    ...[JSON.stringify([...members]), most],
  );
  return rows.map(({ id, link, ...entry }) => ({ entry, link, item: asMerged(db, id) }));
}
