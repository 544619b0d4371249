/** The links that `<follow>` has yet to read, and what they gave. */
import { versionOf } from "../base/hash.ts";
import { firstPast } from "../base/time.ts";
import type { Fields, Follow } from "../model/index.ts";
import type { Database } from "./database.ts";
import { IS_LIVE } from "./hiding.ts";
import { endJob, type Job, jobsOf } from "./jobs.ts";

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
export const STOP_WAITING = "due = 1, state = iif(state = 'waiting', 'new', state)";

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
