/** What is still to be done for an item. That work outlasts a refresh if it fails. */
import type { Database } from "./database.ts";

type Kind = "follow" | "measure" | "announce" | "upgrade";

export interface Job<Task> {
  item: number;
  /** Its item's. */
  source: string;
  failures: number;
  task: Task;
}

export function addJob(db: Database, item: number, kind: Kind, task: object = {}, failures = 0): void {
  db.run(
    "INSERT OR REPLACE INTO jobs SELECT id, ?, feed, ?, ? FROM items WHERE id = ?",
    kind,
    failures,
    JSON.stringify(task),
    item,
  );
}

export function endJob(db: Database, item: number, kind: Kind): void {
  db.run("DELETE FROM jobs WHERE item = ? AND kind = ?", item, kind);
}

/** Of the items that meet a condition. Those that have not failed come first, and of those the newest. */
export function jobsOf<Task>(db: Database, feed: string, kind: Kind, condition = "1"): Job<Task>[] {
  const rows = db.all<Job<string>>(
    `SELECT item, source, failures, task FROM jobs CROSS JOIN items ON id = item WHERE jobs.feed = ? AND kind = ? AND ${condition}
     ORDER BY failures, run DESC, date DESC, id DESC`,
    ...[feed, kind],
  );
  return rows.map((row) => ({ ...row, task: JSON.parse(row.task) }));
}
