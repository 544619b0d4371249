import type { Home } from "../home.ts";
import { peekAtDatabase } from "../steps/open-database.ts";
import { healthOf } from "../steps/overview.ts";
import { feedState } from "../store/feeds.ts";
import { print, printColumns, printJson } from "./output.ts";
import { exitStatus, loadRunningTable } from "./table.ts";

export default async function status(home: Home, { json }: { json?: boolean }): Promise<number> {
  const table = loadRunningTable(home);
  const db = peekAtDatabase(home);
  const feeds = table.feeds.map((feed) => healthOf(feed, feedState(db, feed.id), table.address));
  db.close();

  if (json) {
    const iso = (time: number | null) => (time === null ? null : new Date(time).toISOString());
    printJson(
      feeds.map(({ id, url, items, lastRun, nextRun, error }) => ({
        id,
        url,
        items,
        lastRun: iso(lastRun),
        nextRun: iso(nextRun),
        error,
      })),
    );
  } else {
    const local = (time: number | null, otherwise: string) =>
      time === null ? otherwise : new Date(time).toLocaleString("sv").slice(0, 16);
    const rows = feeds.map(({ id, items, lastRun, nextRun, url }) => [
      id,
      String(items),
      local(lastRun, "never"),
      local(nextRun, "at once"),
      url,
    ]);
    printColumns([["FEED", "ITEMS", "LAST RUN", "NEXT RUN", "ADDRESS"], ...rows]);
    for (const { id, error } of feeds) if (error) print(`\n${id}: ${error}`);
  }
  return exitStatus(
    table,
    feeds.some(({ error }) => error),
  );
}
