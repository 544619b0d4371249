/** What concerns all feeds together: status.xml, the index, and feeds that were removed from the config. */

import { setImmediate as pause } from "node:timers/promises";
import { messageOf } from "../base/errors.ts";
import { hashOf } from "../base/hash.ts";
import { count, log } from "../base/log.ts";
import { type RunningTable, remember } from "../definition/last-good.ts";
import { withoutSuggestedToken } from "../definition/server.ts";
import type { Feed, Health, Table } from "../model/index.ts";
import { formatMistake } from "../model/place.ts";
import { TABLE_TITLES } from "../model/state.ts";
import { writeDirectory } from "../publish/directory.ts";
import { removeFeed } from "../publish/feed.ts";
import { type Listing, listingOf } from "../publish/listing.ts";
import { newsAmong, newsLinks } from "../publish/notices.ts";
import { writeStatus } from "../publish/status.ts";
import { messageMasker } from "../secrets/mask.ts";
import type { Database } from "../store/database.ts";
import { feedState, markUnpublished, publishedFeeds } from "../store/feeds.ts";
import { withLock } from "../store/lock.ts";
import { latestNotices, trackIncident } from "../store/notices.ts";
import { partsOf } from "../store/parts.ts";
import { hintOf } from "./hint.ts";
import type { Services } from "./services.ts";
import { partAddress } from "./split.ts";

/** The transaction keeps two processes from writing the file at once, or an older state over a newer. */
export function publishStatus({ db, home, address }: Services): void {
  db.transaction(() => writeStatus(home.feeds, address, latestNotices(db)));
}

function publishedMistakes({ mistakes, secrets }: Table): string[] {
  return mistakes.slice(0, 20).map(formatMistake).map(messageMasker(secrets)).map(withoutSuggestedToken);
}

export function reportMistakes(table: Table, services: Services): void {
  // A mistake is still the same one after lines were added above it.
  const causes = table.mistakes.map(({ place, key, message }) => hashOf(place.file, key ?? message));
  const onset = { title: TABLE_TITLES.onset, text: publishedMistakes(table).join("\n") };
  const recovery = { title: TABLE_TITLES.recovery, text: "They have no mistakes any more." };
  trackIncident(services.db, "table", causes, onset, recovery);
  publishStatus(services);
}

/** Feeds run even if this fails, as on a full disk. */
export function keepLastGood(table: RunningTable, { db, home }: Services): void {
  const { length } = table.standIns;
  if (length > 0)
    log(`the last good definition stands in for ${length > 5 ? count(length, "feed") : table.standIns.join(", ")}`);
  try {
    db.transaction(() => remember(home, table));
  } catch (error) {
    log(`the config files could not be saved in data/last-good.json: ${messageOf(error)}`);
  }
}

/** Removes the files of removed feeds. While the config has a mistake, a feed that seems gone may only be misspelt. */
export async function unpublishRemoved({ feeds, mistakes }: Table, { db, home }: Services): Promise<void> {
  const ids = new Set(feeds.map(({ id }) => id));
  for (const id of mistakes.length > 0 ? [] : publishedFeeds(db).filter((id) => !ids.has(id))) {
    await withLock(home.data, id, () => {
      removeFeed(home.feeds, id);
      markUnpublished(db, id);
    });
    log(`${id}: no longer in config/, so unpublished`);
  }
}

export function healthOf(feed: Feed, db: Database, address: string): Health {
  const { id, channel, timezone, split } = feed;
  const state = feedState(db, id);
  const parts = split && state?.published ? partsOf(db, id) : [];
  return {
    id,
    timezone,
    title: channel.title ?? state?.title ?? id,
    url: `${address}${id}.xml`,
    isPublished: Boolean(state?.published),
    items: state?.shown ?? 0,
    lastRun: state?.lastRun ?? null,
    lastNew: state?.lastNew ?? null,
    nextRun: state?.nextRun || null,
    error: state?.error ?? null,
    failingSince: state?.failingSince ?? null,
    hint: hintOf(feed, db),
    parts: parts.flatMap(({ name, title, shown }) =>
      title ? { name, title, url: partAddress(address, id, { name }), items: shown } : [],
    ),
  };
}

export async function publishDirectory(table: Table, { db, home, address, isStatic }: Services): Promise<void> {
  const news = newsAmong(latestNotices(db), Date.now());
  const links = newsLinks(news);
  const listings: Listing[] = [];
  for (const feed of table.feeds) {
    listings.push(listingOf(healthOf(feed, db, address), links.get(feed.id)));
    // Among thousands of feeds, the server must get its turn.
    if (listings.length % 200 === 0) await pause();
  }
  const mistakes = publishedMistakes(table);
  const timezone = table.feeds[0]?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  const directory = { address, listings, mistakes, news, timezone, hasSearch: !isStatic };
  // Notices may have come meanwhile, and status.xml links to each.
  db.transaction(() => writeDirectory(home.feeds, { ...directory, notices: latestNotices(db) }));
}
