/**
 * A merge's items. Each is a copy that points to a member's admitted item, and is kept in step by the log of changes.
 */

import { hashOf } from "../base/hash.ts";
import { bodyOf } from "../identity/likeness.ts";
import type { DatedNotice, Entry, SourceState, Traits } from "../model/index.ts";
import { STATUS } from "../model/sources.ts";
import { type Database, IN_LIST } from "./database.ts";
import { deleteItems } from "./erase.ts";
import { revise } from "./feeds.ts";
import { addKeys, keyOf } from "./history.ts";
import { markIfNews } from "./jobs.ts";
import { latestNotices } from "./notices.ts";
import { saveSourceState, sourceState, type Visit } from "./sources.ts";
import { BURST } from "./window.ts";

const BATCH = 2000;
const HAS_LOST_ITS_NOTICE =
  "origin IS NULL AND traits ->> 'notice' NOT NULL AND traits ->> 'notice' NOT IN (SELECT id FROM notices)";

/** Applies one batch of the log of changes to the merge, and says whether there may be more. */
export function mergeChanges(visit: Visit): boolean {
  const { db, feed, source } = visit;
  const members = [...(feed.members?.keys() ?? [])];
  return db.transaction(() => {
    const before = sourceState(db, feed.id, source.key)?.merged;
    const latest = db.value<number>("SELECT max(seq) FROM log") ?? 0;
    // When the members change, the log is read again from its start, and its old entries count as an import.
    const importedTo = before ? Math.max(before.seq, before.importedTo) : latest;
    const from = before?.members === hashOf(members) ? before : { members: hashOf(members), seq: 0, importedTo };
    const sql = `SELECT copy.id FROM items AS copy JOIN items AS original ON original.id = copy.origin
      WHERE copy.feed = ? AND copy.state NOT IN ('withdrawn', 'erased') AND original.feed NOT ${IN_LIST}`;
    for (const id of from === before ? [] : db.column<number>(sql, feed.id, members)) withdrawCopy(db, feed.id, id);

    const log = db.all<{ seq: number; item: number; member: string }>(
      `SELECT seq, item, id AS member FROM log CROSS JOIN feeds ON number = feed WHERE seq > ? ORDER BY seq LIMIT ${BATCH}`,
      from.seq,
    );
    // Items of one date are ordered by when they were stored.
    for (const { seq, item, member } of log.toSorted((a, b) => a.item - b.item))
      if (feed.members?.has(member)) syncCopy(visit, item, seq <= from.importedTo);
    savePosition(db, feed.id, source.key, { ...from, seq: log.at(-1)?.seq ?? from.seq });
    return log.length === BATCH;
  });
}

/** Adds the new notices as items, and deletes the items of erased ones. Those from before the merge named `status` are an import. */
export function mergeNotices({ db, feed, source, run, now }: Visit, entryOf: (notice: DatedNotice) => Entry): void {
  db.transaction(() => {
    const last = sourceState(db, feed.id, STATUS)?.merged?.seq;
    const notices = latestNotices(db, last);
    const arrival = last === undefined ? [0, 0, 0] : [run, now, 1];
    for (const notice of notices.toReversed()) {
      const { guid, date, fields } = entryOf(notice);
      db.run(
        `INSERT OR IGNORE INTO items (feed, guid, source, run, arrived, is_news, date, state, traits, fields)
         VALUES (?, ?, ?, ?, ?, ?, ?, 'new', json_object('notice', ?), ?)`,
        ...[feed.id, hashOf(feed.id, guid), source.key, ...arrival, date, notice.id],
        JSON.stringify({ ...fields, feed: STATUS }),
      );
    }
    deleteItems(db, feed.id, HAS_LOST_ITS_NOTICE);
    savePosition(db, feed.id, STATUS, { members: STATUS, importedTo: 0, seq: notices[0]?.id ?? last ?? 0 });
  });
}

function savePosition(db: Database, feed: string, source: string, merged: SourceState["merged"]): void {
  saveSourceState(db, feed, source, { version: "", patternsVersion: "", channel: {}, imported: true, merged });
}

function syncCopy({ db, feed, source, run, now }: Visit, item: number, isImport: boolean): void {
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
    addDuplicateKeys(db, feed.id, Number(lastInsertRowid));
  } else if (!isImport || copy.state === "withdrawn") {
    if (!isImport) markIfNews(db, feed, copy.id, now);
    const sql = "UPDATE items SET date = ?, due = 1, state = iif(state = 'withdrawn', 'dropped', state) WHERE id = ?";
    db.run(sql, original.date, copy.id);
    addDuplicateKeys(db, feed.id, copy.id);
  }
}

/** The row stays, so that the item is not pushed again if it comes back. */
function withdrawCopy(db: Database, feed: string, id: number): void {
  db.run(
    "UPDATE items SET state = 'withdrawn', shown = NULL, is_news = 0, hidden_on = NULL, hidden_by = NULL WHERE id = ?",
    id,
  );
  releaseDuplicates(db, id);
  revise(db, feed);
}

/** Stores the keys by which duplicates among members are found: the link, and the title with the date and text. */
export function addDuplicateKeys(db: Database, feed: string, copy: number): void {
  const sql = "SELECT traits FROM items WHERE id = (SELECT origin FROM items WHERE id = ?)";
  const traits = db.json<Traits & { twins?: string[] }>(sql, copy);
  const text = traits?.stated && traits.words && bodyOf(traits);
  const story = text && hashOf("twin", traits.title, traits.stated?.slice(0, 10), text);
  const twins = traits?.twins ?? [traits?.link && keyOf.link(traits.link), story].flatMap((key) => key || []);
  db.run("UPDATE items SET traits = ? WHERE id = ?", JSON.stringify({ twins }), copy);
  addKeys(db, feed, copy, twins);
}

const DUPLICATES = `SELECT DISTINCT keys.item FROM items AS one, json_each(one.traits, '$.twins') CROSS JOIN keys
  WHERE one.id = @item AND keys.feed = one.feed AND keys.key = value AND keys.item != one.id`;

/**
 * Whether the merge has this item from another member. Several items of one member that share a link are not
 * duplicates.
 */
export function isDuplicate(db: Database, item: number): boolean {
  // An item that `retain` has hidden or erased still counts.
  const others = db.all<{ id: number; state: string; isOwn: number; wasBrought: number }>(
    `SELECT copy.id, copy.state, copy.state IN ('admitted', 'expired', 'erased') OR original.state = 'expired' AS wasBrought,
       original.feed = (SELECT feed FROM items WHERE id = (SELECT origin FROM items WHERE id = @item)) AS isOwn
     FROM items AS copy CROSS JOIN items AS original ON original.id = copy.origin WHERE copy.id IN (${DUPLICATES})`,
    { item },
  );
  const own = others.filter(({ id, state, isOwn }) => isOwn && (id < item || state === "admitted"));
  return own.length < others.filter(({ wasBrought }) => wasBrought).length;
}

/** When an item leaves the merge, its dropped duplicates are judged again. */
export function releaseDuplicates(db: Database, item: number): void {
  db.run(`UPDATE items SET due = 1 WHERE state = 'dropped' AND id IN (${DUPLICATES})`, { item });
}
