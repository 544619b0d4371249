import { resolveUrl } from "../html/url.ts";
import type { Channel } from "../model/index.ts";
import { type Match, wholeOf } from "../patterns/fragment.ts";
import type { Page } from "../patterns/page.ts";
import { linkOf, readEntry, rebase } from "./feeds/entry.ts";
import { showOf } from "./feeds/itunes.ts";
import { type ParsedFeed, parseFeed } from "./feeds/parse.ts";
import { atomLineOf, lineOf } from "./feeds/text.ts";

interface SourceFeed {
  channel: Channel;
  entries: Match[];
  next?: string;
}

const parsed = new WeakMap<Page, SourceFeed>();

/** An RSS (0.9 to 2.0) or Atom document. An entry's fragment is its content, for patterns to run on. */
export function readSourceFeed(page: Page): SourceFeed {
  const feed = parsed.get(page) ?? read(page);
  parsed.set(page, feed);
  return feed;
}

function read(page: Page): SourceFeed {
  const feed = parseFeed(page.text);
  const base = rebase(feed, page.base);
  const whole = wholeOf({ ...page, base });
  const next = linkOf(feed.atom?.links, "next");
  return {
    channel: channelOf(feed, base),
    entries: (feed.items ?? []).map((item) => readEntry(item, feed, whole)),
    next: next && (resolveUrl(next, base) ?? next),
  };
}

function channelOf(feed: ParsedFeed, base: string | undefined): Channel {
  const { atom, dc, itunes } = feed;
  const absolute = (url: string | undefined) => url && resolveUrl(url, base);
  return {
    title: lineOf({ value: feed.title }) ?? atomLineOf(atom?.title) ?? lineOf({ value: dc?.titles?.[0] }),
    description:
      lineOf({ value: feed.description }) ??
      lineOf(atom?.subtitle) ??
      lineOf({ value: dc?.descriptions?.[0] ?? itunes?.summary }),
    link: absolute(feed.link ?? linkOf(atom?.links, "alternate")),
    image: absolute(feed.image?.url ?? atom?.logo ?? atom?.icon ?? itunes?.image),
    language: feed.language ?? dc?.languages?.[0] ?? feed.xml?.lang,
    copyright: lineOf({ value: feed.copyright ?? dc?.rights?.[0] }) ?? atomLineOf(atom?.rights),
    ...showOf(itunes, base),
  };
}
