/** The commands that change what is stored and published: `run` and `reset`. */
import { existsSync } from "node:fs";
import type { Home } from "../base/home.ts";
import { count, showProgress } from "../base/log.ts";
import { mergesOver } from "../definition/merges.ts";
import type { Feed } from "../model/index.ts";
import { takesStatus } from "../model/sources.ts";
import { removeFeed } from "../publish/feed.ts";
import {
  keepLastGood,
  publishDirectory,
  publishStatus,
  reportMistakes,
  unpublishRemoved,
} from "../refresh/overview.ts";
import { publish } from "../refresh/publish.ts";
import { RefreshQueue } from "../refresh/queue.ts";
import { followRenames } from "../refresh/renames.ts";
import { withServices } from "../refresh/services.ts";
import { tidyUp, updateSearch } from "../refresh/upkeep.ts";
import { forgetFeed } from "../store/erase.ts";
import { feedState } from "../store/feeds.ts";
import { withLock } from "../store/lock.ts";
import { wipeTraces } from "../store/wipe.ts";
import { exitStatus, feedNamed, loadRunningTable } from "./config.ts";
import { tuneEngine } from "./engine.ts";
import { print } from "./output.ts";

export async function run(home: Home, { allowFailures }: { allowFailures?: boolean }, ids: string[]): Promise<number> {
  const table = loadRunningTable(home);
  const feeds = ids.length > 0 ? [...new Set(ids)].map((id) => feedNamed(table, id)) : table.feeds;
  // A wrong --home should leave no folders behind.
  if (!existsSync(home.config)) return exitStatus(table);

  tuneEngine();
  return withServices(home, table, async (services) => {
    services.patterns.warmUp();
    keepLastGood(table, services);
    await followRenames(table, services);
    const progress = (done: number) =>
      showProgress(done < feeds.length ? `${done} of ${count(feeds.length, "feed")} refreshed…` : "");
    let done = 0;
    progress(done);
    const queue = new RefreshQueue(services);
    const refresh = (some: Feed[]) =>
      Promise.all(queue.start(some).map((each) => each.finally(() => progress(++done))));
    const outcomes = await refresh(feeds.filter(({ members }) => !members));
    reportMistakes(table, services);
    for (const merge of mergesOver([...feeds, ...table.feeds.filter(takesStatus)], table.feeds))
      outcomes.push(...(feeds.includes(merge) ? await refresh([merge]) : [await queue.catchUp(merge)]));
    await unpublishRemoved(table, services);
    await publishDirectory(table, services);
    await updateSearch(services.db);
    await tidyUp(table, services);
    return exitStatus(table, !allowFailures && outcomes.some(({ failed }) => failed));
  });
}

export async function reset(home: Home, _options: object, id: string): Promise<number> {
  const table = loadRunningTable(home);
  return withServices(home, table, async (services) => {
    // A feed that is no longer defined can still be forgotten.
    const feed = feedState(services.db, id) ? table.feeds.find((each) => each.id === id) : feedNamed(table, id);
    await withLock(home.data, id, () => {
      const forgotten = forgetFeed(services.db, id);
      if (feed) publish(feed, services);
      else removeFeed(home.feeds, id);
      print(`${id}: forgot ${count(forgotten, "item")}.`);
    });
    const queue = new RefreshQueue(services);
    for (const merge of feed ? mergesOver([feed, ...table.feeds.filter(takesStatus)], table.feeds) : [])
      if (merge !== feed) await queue.catchUp(merge);
    publishStatus(services);
    await publishDirectory(table, services);
    wipeTraces(services.db);
    return 0;
  });
}
