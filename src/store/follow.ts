/** The links that `<follow>` has yet to read, what they gave, and what an edit of it changes. */

import { versionOf } from "../base/hash.ts";
import { firstPast } from "../base/time.ts";
import { isWebUrl } from "../html/url.ts";
import type { Fields, Follow } from "../model/index.ts";
import { patternsOfKind } from "../model/patterns.ts";
import { MASK } from "../secrets/mask.ts";
import { type Database, IN_LIST } from "./database.ts";
import { IS_LIVE } from "./hiding.ts";
import { addJob, endJob, type Job, jobsOf } from "./jobs.ts";
import type { Visit } from "./sources.ts";
import { itemsInFile } from "./window.ts";

/** `waitsSince` is when the link first had to wait for its host. */
export type FollowJob = Job<Follow & { waitsSince?: number }>;

/** What an item's link gave, and the version of the `<follow>` that read it. */
export function followedOf(db: Database, item: number): { fields: Fields; version?: string } {
  return db.json("SELECT followed FROM items WHERE id = ?", item) ?? { fields: {} };
}

/** A new item stays out of the file until its link is read. A published one stays as it is meanwhile. */
export function linksToFollow(db: Database, feed: string): FollowJob[] {
  return jobsOf(db, feed, "follow", IS_LIVE);
}

/** For SQL: the item no longer waits for its link, and is due for the rules. */
const STOP_WAITING = "due = 1, state = iif(state = 'waiting', 'new', state)";

/** Without `fields`, the link is given up, and the item keeps what an earlier `<follow>` gave it. */
export function saveFollowed(db: Database, { item, task }: FollowJob, fields: Fields | undefined, now: number): void {
  db.transaction(() => {
    const [before, version] = [followedOf(db, item), versionOf(task.pattern)];
    const namesDate = task.pattern.children.some(({ name }) => name === "date");
    redate(db, item, fields?.date, now, namesDate && before.version !== version);
    const followed = JSON.stringify({ fields: fields ?? before.fields, version });
    db.run(`UPDATE items SET followed = ?, ${STOP_WAITING} WHERE id = ?`, followed, item);
    endJob(db, item, "follow");
  });
}

/** Sets pubDate to the date from an item's link or a script. Once the item is published, only an edit does that. */
export function redate(db: Database, item: number, date: string | undefined, now: number, isEdit: boolean): void {
  const time = firstPast([date], now);
  if (time !== undefined)
    db.run("UPDATE items SET date = ? WHERE id = ? AND (state IN ('waiting', 'new') OR ?)", time, item, Number(isEdit));
}

/** Applies an added, edited or removed `<follow>` to a stored item. */
export function setFollow(db: Database, item: number, follow: Follow | undefined): void {
  const isPending = db.run("DELETE FROM jobs WHERE item = ? AND kind = 'follow'", item).changes > 0;
  const { version } = followedOf(db, item);
  const wasFollowed = "(followed NOT NULL OR state = 'waiting')";
  if (!follow) db.run(`UPDATE items SET followed = NULL, ${STOP_WAITING} WHERE id = ? AND ${wasFollowed}`, item);
  else if (isPending || version !== versionOf(follow.pattern)) addJob(db, item, "follow", follow);
}

/** After an edit of a source's patterns, does the same for its items that have left the page. */
export function adoptFollow({ db, feed, source, now }: Visit): void {
  const [pattern, other] = patternsOfKind(source.patterns, "follow");
  // We do not store which <item> an item came from, so with several there is no telling which <follow> applies.
  if (other || (pattern && patternsOfKind(source.patterns, "item").length > 1)) return;
  const reached = pattern
    ? `mail IS NULL AND (item NOT NULL OR id ${IN_LIST})`
    : "(item NOT NULL OR followed NOT NULL)";
  const rows = db.all<{ id: number; url: string | undefined }>(
    `SELECT id, coalesce(task ->> 'url', fields ->> 'link') AS url FROM items LEFT JOIN jobs ON item = id AND kind = 'follow'
     WHERE items.feed = ? AND source = ? AND ${reached}`,
    ...[feed.id, source.key, ...(pattern ? [itemsInFile(db, feed, now)] : [])],
  );
  for (const { id, url } of rows) {
    if (!pattern) setFollow(db, id, undefined);
    // A link whose secret is masked leads nowhere.
    else if (isWebUrl(url) && !url.includes(MASK)) setFollow(db, id, { url, pattern });
  }
}
