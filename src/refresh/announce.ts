import { markAnnounced, unannouncedItems } from "../store/pending.ts";
import { headingOf } from "./publish.ts";
import type { Refresh } from "./state.ts";

/** Tells the feed's scripts of the published items that they have not heard of. */
export async function announce(refresh: Refresh): Promise<void> {
  const { db, feed, scripts } = refresh;
  const news = feed.rules.scripts.length > 0 ? unannouncedItems(db, feed.id) : [];
  if (news.length === 0) return;
  const { title, self = "" } = headingOf(feed, refresh);
  const items = news.map(({ fields, date, guid }) => ({ ...fields, date: new Date(date).toISOString(), guid }));
  await scripts.run("announce", { scripts: feed.rules.scripts, items, feed: { id: feed.id, title, url: self } }, feed);
  markAnnounced(
    db,
    news.map(({ id }) => id),
  );
}
