import type { Home } from "../base/home.ts";
import { count } from "../base/log.ts";
import { mergesOver } from "../definition/merges.ts";
import { takesStatus } from "../model/sources.ts";
import { removeFeed } from "../publish/feed.ts";
import { isStatic } from "../refresh/hosting.ts";
import { publishDirectory, publishStatus } from "../refresh/overview.ts";
import { publish } from "../refresh/publish.ts";
import { RefreshQueue } from "../refresh/queue.ts";
import { closeServices, openServices } from "../refresh/services.ts";
import { feedState, forgetFeed } from "../store/feeds.ts";
import { withLock } from "../store/lock.ts";
import { wipeTraces } from "../store/wipe.ts";
import { print } from "./output.ts";
import { loadRunningTable, named } from "./table.ts";

export default async function reset(home: Home, _options: object, id: string): Promise<number> {
  const table = loadRunningTable(home);
  const services = openServices(home, table);
  try {
    services.isStatic = await isStatic(table, home);
    // A feed that has left the table can still be forgotten.
    const feed = feedState(services.db, id)
      ? table.feeds.find((each) => each.id === id)
      : named(table.feeds, id, "feed", table);
    await withLock(home.data, id, async () => {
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
  } finally {
    await closeServices(services);
  }
}
