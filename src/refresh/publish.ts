import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../base/groups.ts";
import { hashOf } from "../base/hash.ts";
import { releaseOf } from "../base/package.ts";
import { isEpisode } from "../model/enclosures.ts";
import type { Channel, Feed } from "../model/index.ts";
import { withAnchors } from "../publish/anchors.ts";
import { footprintOf, removeShared, writeFeed, writeShared } from "../publish/feed.ts";
import { isPodcast } from "../publish/itunes.ts";
import { EDITION } from "../publish/layout.ts";
import { keepOnlyMails, writeMail } from "../publish/mail.ts";
import { sharedPath } from "../publish/paths.ts";
import { type Heading, movedTo } from "../publish/rss.ts";
import { shareAddress } from "../secrets/share.ts";
import { type FeedState, feedState, markPublished } from "../store/feeds.ts";
import { withMails } from "../store/mail-origins.ts";
import { admittedMails, attachmentsOf, mailPage, markMailPublished, storiesOfMail } from "../store/mails.ts";
import { type Part, partsOf } from "../store/parts.ts";
import { shownAmong, sourceState } from "../store/sources.ts";
import { countAhead, entriesAmong, itemsInFile, recentArrivals } from "../store/window.ts";
import { withMembers } from "./merge.ts";
import type { Services } from "./services.ts";
import { publishParts, withOrigins } from "./split.ts";
import type { Refresh } from "./state.ts";

/** Brings a feed's files up to date with the database, and gives its new parts. The caller holds the feed's lock. */
export function publish(feed: Feed, services: Services): Part[] {
  const { db, home } = services;
  const state = feedState(db, feed.id);
  const heading = headingOf(feed, services);
  if (!state || (!heading.isRead && state.revision === 0)) return [];

  const now = Date.now();
  const { setBack } = state;
  const ahead = setBack === null ? undefined : [setBack, countAhead(db, feed.id, now)];
  const failure = failureOf(state);
  const arrivals = recentArrivals(db, feed.id, now);
  const share = shareOf(feed, services);
  const content = hashOf(state.revision, arrivals, ahead, feed.version, heading, failure, share, releaseOf());
  const paths = share ? [feed.id, sharedPath(feed.id)] : [feed.id];
  const published = () => `${editionOf(services)} ${content} ${paths.map((path) => footprintOf(home.feeds, path))}`;
  if (state.published === published()) return [];

  publishMails(feed, services);
  const { id, timezone } = feed;
  const setting = { id, title: heading.title, path: id, timezone, hasSearch: !services.isStatic, failure };
  const own = withMails(db, feed, entriesAmong(db, itemsInFile(db, feed, now), now));
  // A podcast of several sources or members takes the cover and language of one that has brought an episode.
  const bringers = own.flatMap(({ fields }) => (isEpisode(fields) ? `${fields.feed ?? id}` : []));
  const isShow = isPodcast(heading, withMembers(feed, services, own));
  const brought = (what: "cover" | "language") =>
    heading[what] ?? (isShow ? shownAmong(db, bringers, what) : undefined);
  const language = brought("language");
  const fresh = publishParts(feed, services, setting, { ...heading, language }, now);
  const entries = withMembers(feed, services, withOrigins(feed, services, own));
  const whole = { ...heading, language, cover: brought("cover") };
  writeFeed(home.feeds, { ...setting, share }, whole, entries);
  if (share) {
    const shared = withMembers(feed, { db }, own).filter(({ mail }) => !mail);
    writeShared(home.feeds, { ...setting, share }, movedTo(share, whole), shared, services.token);
  } else removeShared(home.feeds, id);
  markPublished(db, feed.id, published(), entries.length, heading.title);
  return fresh;
}

/** Has a feed's pages say that it has begun to fail, or stop saying so. That is known only once it is published. */
export function publishHealth(refresh: Refresh): void {
  const { db, feed, before } = refresh;
  const state = feedState(db, feed.id);
  if (!state?.published || isDeepStrictEqual(failureOf(state), failureOf(before))) return;
  try {
    publish(feed, refresh);
  } catch {
    // The pages stay out of date, so the next refresh writes them or fails with the cause.
  }
}

/** Only the daemon serves a share address. */
export const shareOf = (feed: Feed, services: Services) =>
  services.isStatic ? undefined : shareAddress(feed, services);

const failureOf = ({ error, failingSince }: FeedState) => (error ? { since: failingSince } : undefined);

const editionOf = ({ isStatic }: Services) => `${EDITION}-${isStatic ? "static" : "served"}`;

/** Whether they were written in an earlier layout, or for another kind of server. */
export function hasOutdatedPages({ id }: Feed, services: Services): boolean {
  return feedState(services.db, id)?.published?.startsWith(editionOf(services)) === false;
}

function publishMails(feed: Feed, { db, home }: Services): void {
  const mails = admittedMails(db, feed.id);
  const present = keepOnlyMails(home.feeds, feed.id, new Set(mails.map(({ key }) => key)));
  const layout = hashOf(feed.channel, feed.timezone, EDITION, releaseOf());
  const parts = new Map(feed.split === "sender" ? partsOf(db, feed.id).map(({ value, name }) => [value, name]) : []);
  for (const [sender, issues] of groupBy(mails, (mail) => mail.sender ?? mail.key))
    for (const [at, { key, published }] of issues.entries()) {
      const neighbours = { previous: issues[at - 1]?.key, next: issues[at + 1]?.key, part: parts.get(sender) };
      const wanted = [layout, ...Object.values(neighbours)].join(" ");
      if (published === wanted && present.has(key)) continue;
      const page = mailPage(db, feed.id, key);
      if (page) {
        const html = withAnchors(page.html, storiesOfMail(db, feed.id, key));
        writeMail(home.feeds, feed, key, { ...page, ...neighbours, html }, attachmentsOf(db, feed.id, key));
      }
      markMailPublished(db, feed.id, key, wanted);
    }
}

/** The feed's own words, else its source's. `isRead` says whether any source has been read yet. */
export function headingOf({ id, channel, sources }: Feed, { db, address }: Services): Heading & { isRead: boolean } {
  const states = sources.flatMap(({ key }) => sourceState(db, id, key) ?? []);
  const found: Channel = (sources.length === 1 && states[0]?.channel) || {};
  // Apps show a title or summary of the podcast's own in place of the feed's.
  const { "itunes-title": title, "itunes-summary": summary, ...rest } = found;
  return {
    ...rest,
    "itunes-title": channel.title ? undefined : title,
    "itunes-summary": channel.description ? undefined : summary,
    category: channel.category ?? found.category,
    explicit: channel.explicit ?? found.explicit,
    cover: channel.image ?? found.cover,
    title: channel.title ?? (found.title || id),
    description: channel.description ?? found.description,
    link: channel.link ?? (/^https?:/.test(found.link ?? "") ? found.link : undefined) ?? `${address}${id}.html`,
    image: channel.image ?? found.image,
    language: channel.language ?? found.language,
    self: `${address}${id}.xml`,
    isRead: states.length > 0,
  };
}
