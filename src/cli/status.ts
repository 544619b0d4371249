import type { Home } from "../base/home.ts";
import { shorten } from "../html/text.ts";
import { peekAtDatabase } from "../refresh/open-database.ts";
import { healthOf } from "../refresh/overview.ts";
import { print, printColumns, printJson } from "./output.ts";
import { exitStatus, loadRunningTable } from "./table.ts";

export default async function status(home: Home, { json }: { json?: boolean }): Promise<number> {
  const table = loadRunningTable(home);
  const db = peekAtDatabase(home);
  const feeds = table.feeds.map((feed) => healthOf(feed, db, table.address));
  db.close();

  if (json) {
    const iso = (time: number | null) => (time === null ? null : new Date(time).toISOString());
    printJson(
      feeds.map(({ id, url, items, lastRun, nextRun, error, hint, parts }) => ({
        id,
        url,
        items,
        lastRun: iso(lastRun),
        nextRun: iso(nextRun),
        error,
        hint: hint ?? undefined,
        parts: parts.length > 0 ? parts : undefined,
      })),
    );
  } else {
    const local = (time: number | null, otherwise: string) =>
      time === null ? otherwise : new Date(time).toLocaleString("sv").slice(0, 16);
    const rows = feeds.flatMap(({ id, items, lastRun, nextRun, url, parts }) => [
      [id, String(items), local(lastRun, "never"), local(nextRun, "at once"), url],
      ...parts.map((part) => [`  ${shorten(part.title, 30)}`, String(part.items), "", "", part.url]),
    ]);
    printColumns([["FEED", "ITEMS", "LAST RUN", "NEXT RUN", "ADDRESS"], ...rows]);
    for (const { id, error, hint } of feeds) if (error ?? hint) print(`\n${id}: ${error ?? hint}`);
  }
  return exitStatus(
    table,
    feeds.some(({ error }) => error),
  );
}
