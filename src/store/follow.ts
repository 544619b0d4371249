/** The links that are to be followed, what they gave, and what becomes of that when a `<follow>` is added, edited or removed. */
import { versionOf } from "../base/hash.ts";
import { isWebUrl } from "../html/url.ts";
import type { Fields, Follow } from "../model/index.ts";
import { patternsOfKind } from "../model/patterns.ts";
import { MASK } from "../secrets/mask.ts";
import { type Database, IN_LIST, list } from "./database.ts";
import { redate } from "./dates.ts";
import { addJob, endJob, type Job, jobsOf } from "./jobs.ts";
import type { Visit } from "./sources.ts";
import { itemsInFile } from "./window.ts";

/** `waitsSince` is when the link first had to wait for its host. */
export type FollowJob = Job<Follow & { waitsSince?: number }>;

/** What an item's link gave, and the version of the `<follow>` that read it. */
export function followedOf(db: Database, item: number): { fields: Fields; version?: string } {
  return JSON.parse(db.column<string | null>("SELECT followed FROM items WHERE id = ?", item)[0] ?? '{"fields": {}}');
}

/** A new item stays out of the file until its link is read. Any other stays as it is meanwhile. */
export function linksToFollow(db: Database, feed: string): FollowJob[] {
  return jobsOf(db, feed, "follow", "state IN ('waiting', 'new', 'admitted', 'dropped')");
}

const GO_ON = "due = 1, state = iif(state = 'waiting', 'new', state)";

/** Without `fields`, the link is given up, and the item keeps what an earlier `<follow>` gave it. */
export function saveFollowed(db: Database, { item, task }: FollowJob, fields: Fields | undefined, now: number): void {
  db.transaction(() => {
    const [before, version] = [followedOf(db, item), versionOf(task.pattern)];
    const namesDate = task.pattern.children.some(({ name }) => name === "date");
    redate(db, item, fields?.date, now, namesDate && before.version !== version);
    db.run(
      `UPDATE items SET followed = ?, ${GO_ON} WHERE id = ?`,
      JSON.stringify({ fields: fields ?? before.fields, version }),
      item,
    );
    endJob(db, item, "follow");
  });
}

/** Gives a stored item the `<follow>` that edited patterns have for it, or none. */
export function setFollow(db: Database, item: number, follow: Follow | undefined): void {
  const isPending = db.run("DELETE FROM jobs WHERE item = ? AND kind = 'follow'", item).changes > 0;
  const { version } = followedOf(db, item);
  if (!follow)
    db.run(
      `UPDATE items SET followed = NULL, ${GO_ON} WHERE id = ? AND (followed NOT NULL OR state = 'waiting')`,
      item,
    );
  else if (isPending || version !== versionOf(follow.pattern)) addJob(db, item, "follow", follow);
}

/** After an edit of a source's patterns, does the same for its items that have left the page. */
export function adoptFollow({ db, feed, source, now }: Visit): void {
  const [pattern, other] = patternsOfKind(source.patterns, "follow");
  // It is not stored which of several <item>s an item came from, nor whom a mail's links must not name.
  if (other || (pattern && patternsOfKind(source.patterns, "item").length > 1)) return;
  const reached = pattern
    ? `mail IS NULL AND (item NOT NULL OR id ${IN_LIST})`
    : "(item NOT NULL OR followed NOT NULL)";
  const rows = db.all<{ id: number; url: string | undefined }>(
    `SELECT id, coalesce(task ->> 'url', fields ->> 'link') AS url FROM items LEFT JOIN jobs ON item = id AND kind = 'follow'
     WHERE items.feed = ? AND source = ? AND ${reached}`,
    ...[feed.id, source.key, ...(pattern ? [list(itemsInFile(db, feed, now))] : [])],
  );
  for (const { id, url } of rows) {
    if (!pattern) setFollow(db, id, undefined);
    // A link whose secret is masked leads nowhere.
    else if (isWebUrl(url) && !url.includes(MASK)) setFollow(db, id, { url, pattern });
  }
}
