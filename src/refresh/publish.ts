import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../base/groups.ts";
import { hashOf } from "../base/hash.ts";
import { releaseOf } from "../base/package.ts";
import { isEpisode } from "../model/enclosures.ts";
import type { Channel, Entry, Feed } from "../model/index.ts";
import { withAnchors } from "../publish/anchors.ts";
import { footprintOf, removeShared, writeFeed, writeShared } from "../publish/feed.ts";
import { isPodcast } from "../publish/itunes.ts";
import { EDITION } from "../publish/layout.ts";
import { keepOnlyMails, writeMail } from "../publish/mail.ts";
import { sharedPath } from "../publish/paths.ts";
import { type Heading, movedTo } from "../publish/rss.ts";
import { shareAddress } from "../secrets/share.ts";
import { noteLeftItems } from "../store/expiry.ts";
import { type FeedState, feedState, markPublished } from "../store/feeds.ts";
import { admittedMails, attachmentsOf, mailPage, markMailPublished, storiesOfMail, withMails } from "../store/mails.ts";
import { type Part, partsOf } from "../store/parts.ts";
import { shownAmong, sourceState } from "../store/sources.ts";
import { countAhead, entriesAmong, itemsInFile, recentArrivals } from "../store/window.ts";
import { withMembers } from "./merge.ts";
import type { Services } from "./services.ts";
import { publishParts, reportParts, withOrigins } from "./split.ts";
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
  const stamp = () => `${editionOf(services)} ${content} ${paths.map((path) => footprintOf(home.feeds, path))}`;
  if (state.published === stamp()) return [];

  publishMails(feed, services);
  const { id, timezone } = feed;
  const setting = { id, title: heading.title, path: id, timezone, hasSearch: !services.isStatic, failure };
  const own = withMails(db, feed, entriesAmong(db, itemsInFile(db, feed, now), now));
  const { language, cover } = coverAndLanguage(feed, services, heading, own);
  const fresh = publishParts(feed, services, setting, { ...heading, language }, now);
  const entries = withMembers(feed, services, withOrigins(feed, services, own));
  const whole = { ...heading, language, cover };
  writeFeed(home.feeds, { ...setting, share }, whole, entries);
  if (share) {
    const shared = withMembers(feed, { db }, own).filter(({ mail }) => !mail);
    writeShared(home.feeds, { ...setting, share }, movedTo(share, whole), shared, services.token);
  } else removeShared(home.feeds, id);
  markPublished(db, feed.id, stamp(), entries.length, heading.title);
  return fresh;
}

/** A podcast with several sources or members takes the cover and language of one that has an episode in it. */
function coverAndLanguage(feed: Feed, services: Services, heading: Heading, entries: Entry[]) {
  if (!isPodcast(heading, withMembers(feed, services, entries))) return heading;
  const feeds = entries.flatMap(({ fields }) => (isEpisode(fields) ? `${fields.feed ?? feed.id}` : []));
  const shown = (what: "cover" | "language") => heading[what] ?? shownAmong(services.db, feeds, what);
  return { cover: shown("cover"), language: shown("language") };
}

/** The same, as a step of a refresh: it also reports new parts, and notes which items have left the file. */
export function publishFiles(refresh: Refresh): void {
  const { db, feed, before } = refresh;
  reportParts(refresh, publish(feed, refresh));
  noteLeftItems(db, feed, before.published, Date.now());
}

/** Updates the warning on a feed's pages if it began or ceased to fail, which is known only at the end of a refresh. */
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

/** Whether a feed's pages were written in an earlier layout, or for another kind of server. */
export function hasOutdatedPages({ id }: Feed, services: Services): boolean {
  return feedState(services.db, id)?.published?.startsWith(editionOf(services)) === false;
}

function publishMails(feed: Feed, { db, home }: Services): void {
  const mails = admittedMails(db, feed.id);
  const present = keepOnlyMails(home.feeds, feed.id, new Set(mails.map(({ key }) => key)));
  const layout = hashOf(feed.channel, feed.timezone, EDITION, releaseOf());
  const parts = new Map(feed.split === "sender" ? partsOf(db, feed.id).map(({ value, name }) => [value, name]) : []);
  for (const [sender, issues] of groupBy(mails, (mail) => mail.sender))
    for (const [at, { key, published }] of issues.entries()) {
      const neighbours = { previous: issues[at - 1]?.key, next: issues[at + 1]?.key, part: parts.get(sender) };
      const wanted = [layout, ...Object.values(neighbours)].join(" ");
      if (published === wanted && present.has(key)) continue;
      const page = mailPage(db, feed.id, key);
      if (page) {
        const html = withAnchors(page.html, storiesOfMail(db, feed.id, key));
        writeMail(home.feeds, feed, { ...page, ...neighbours, key, html, files: attachmentsOf(db, feed.id, key) });
      }
      markMailPublished(db, feed.id, key, wanted);
    }
}

/** The channel: the feed's attributes, else its source's. `isRead` says whether any source has been read yet. */
export function headingOf({ id, channel, sources }: Feed, { db, address }: Services): Heading & { isRead: boolean } {
  const states = sources.flatMap(({ key }) => sourceState(db, id, key) ?? []);
  const found: Channel = (sources.length === 1 && states[0]?.channel) || {};
  // Apps show a title or summary of the podcast's own in place of the feed's.
  const own = Object.fromEntries(Object.entries(channel).filter(([, value]) => value !== undefined));
  return {
    ...found,
    ...own,
    "itunes-title": channel.title ? undefined : found["itunes-title"],
    "itunes-summary": channel.description ? undefined : found["itunes-summary"],
    cover: channel.image ?? found.cover,
    title: channel.title ?? (found.title || id),
    link: channel.link ?? (/^https?:/.test(found.link ?? "") ? found.link : undefined) ?? `${address}${id}.html`,
    self: `${address}${id}.xml`,
    isRead: states.length > 0,
  };
}
