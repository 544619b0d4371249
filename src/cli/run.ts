import { existsSync } from "node:fs";
import type { Home } from "../base/home.ts";
import { count, showProgress } from "../base/log.ts";
import { mergesOver } from "../definition/merges.ts";
import { takesStatus } from "../model/sources.ts";
import { isStatic } from "../refresh/hosting.ts";
import { keepLastGood, publishDirectory, reportMistakes, unpublishRemoved } from "../refresh/overview.ts";
import { RefreshQueue } from "../refresh/queue.ts";
import { followRenames } from "../refresh/renames.ts";
import { closeServices, openServices } from "../refresh/services.ts";
import type { Outcome } from "../refresh/state.ts";
import { tidyUp, updateSearch } from "../refresh/upkeep.ts";
import { tuneEngine } from "./engine.ts";
import { exitStatus, loadRunningTable, named } from "./table.ts";

export default async function run(
  home: Home,
  { allowFailures }: { allowFailures?: boolean },
  ids: string[],
): Promise<number> {
  const table = loadRunningTable(home);
  const feeds = ids.length > 0 ? [...new Set(ids)].map((id) => named(table.feeds, id, "feed", table)) : table.feeds;
  // A wrong --home should leave no folders behind.
  if (!existsSync(home.config)) return exitStatus(table);

  tuneEngine();
  const services = openServices(home, table);
  try {
    services.isStatic = await isStatic(table, home);
    keepLastGood(table, services);
    await followRenames(table, services);
    let done = 0;
    const progress = () =>
      showProgress(done < feeds.length ? `${done} of ${count(feeds.length, "feed")} refreshed…` : "");
    progress();
    const counted = (outcome: Promise<Outcome>) =>
      outcome.finally(() => {
        done++;
        progress();
      });
    const queue = new RefreshQueue(services);
    const outcomes = await Promise.all(queue.start(feeds.filter(({ members }) => !members)).map(counted));
    reportMistakes(table, services);
    for (const merge of mergesOver([...feeds, ...table.feeds.filter(takesStatus)], table.feeds))
      outcomes.push(
        ...(feeds.includes(merge)
          ? await Promise.all(queue.start([merge]).map(counted))
          : [await queue.catchUp(merge)]),
      );
    await unpublishRemoved(table, services);
    await publishDirectory(table, services);
    await updateSearch(services.db);
    await tidyUp(table, services);
    return exitStatus(table, !allowFailures && outcomes.some(({ failed }) => failed));
  } finally {
    await closeServices(services);
  }
}
