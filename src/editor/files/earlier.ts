/** Only the user knows that a feed's former list or address was wrong, so its items go only when they ask. */

import { count } from "../../base/log.ts";
import { readRunningTable } from "../../definition/last-good.ts";
import { mergesOver } from "../../definition/merges.ts";
import type { Feed, Source } from "../../model/index.ts";
import { keepLastGood, publishDirectory, publishStatus } from "../../refresh/overview.ts";
import { publish } from "../../refresh/publish.ts";
import { RefreshQueue } from "../../refresh/queue.ts";
import { withServices } from "../../refresh/services.ts";
import { hiddenText } from "../../refresh/state.ts";
import { updateSearch } from "../../refresh/upkeep.ts";
import { messageMasker } from "../../secrets/mask.ts";
import { liveItemsOf, selectionOf, withdrawEarlier } from "../../store/edits.ts";
import { hiddenAmong } from "../../store/hiding.ts";
import { withLock } from "../../store/lock.ts";
import { addNotice } from "../../store/notices.ts";
import { Refusal } from "../protocol.ts";
import type { Tools } from "../samples.ts";

/** Those of the sources whose list or address the feed no longer reads. */
export function replacedIn(feed: Feed, sources: readonly Source[] = []): Source[] {
  return sources.filter(({ key, kind, patterns }) => {
    const current = feed.sources.find((source) => source.key === key);
    return current ? selectionOf(current.patterns) !== selectionOf(patterns) : kind === "web" || kind === "file";
  });
}

/** Gives the number of items that went. */
export async function removeEarlier({ feed: id }: { feed: string }, { home, earlier }: Tools): Promise<number> {
  const table = readRunningTable(home);
  const feed = table.feeds.find((each) => each.id === id);
  const sources = feed ? replacedIn(feed, earlier.get(id)) : [];
  if (!feed || sources.length === 0)
    throw new Refusal(`"${id}" has changed since it was saved here, so nothing was removed.`, 409);

  return withServices(home, table, async (services) => {
    const { db } = services;
    keepLastGood(table, services);
    const items = liveItemsOf(db, id, sources);
    const queue = new RefreshQueue(services);
    // Until the feed is read as it now stands, nothing shows which items stay, and its file would be left empty.
    const [outcome] = await Promise.all(queue.start([feed]));
    if (!outcome?.failed)
      await withLock(home.data, id, async () => {
        const now = Date.now();
        const withdrawn = withdrawEarlier(db, feed, sources, now);
        const what = count(withdrawn, "item");
        const text = hiddenText(what, "of its earlier list or address, as was asked in the editor");
        if (withdrawn > 0) addNotice(db, { title: `${id} hides ${what}`, text }, now);
        publish(feed, services);
      });
    for (const merge of mergesOver([feed], table.feeds)) if (merge !== feed) await queue.catchUp(merge);
    publishStatus(services);
    await publishDirectory(table, services);
    await updateSearch(db);
    if (outcome?.failed)
      throw new Refusal(
        `They stay until the feed can be refreshed. ${messageMasker(table.secrets)(outcome.line)}`,
        502,
      );
    return hiddenAmong(db, items).length;
  });
}
