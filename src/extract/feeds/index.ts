import { resolveUrl } from "../../html/url.ts";
import type { Channel } from "../../model/index.ts";
import { wholeOf } from "../../patterns/fragment.ts";
import { oncePerPage } from "../../patterns/page.ts";
import { linkOf, readEntry, rebase } from "./entry.ts";
import { showOf } from "./itunes.ts";
import { type ParsedFeed, parseFeed } from "./parse.ts";
import { atomLineOf, lineOf } from "./text.ts";

/** An RSS (0.9 to 2.0) or Atom document. An entry's fragment is its content, for patterns to run on. */
export const readSourceFeed = oncePerPage((page) => {
  const feed = parseFeed(page.text);
  const base = rebase(feed, page.base);
  const whole = wholeOf({ ...page, base });
  const next = linkOf(feed.atom?.links, "next");
  return {
    channel: readChannel(feed, base),
    entries: (feed.items ?? []).map((item) => readEntry(item, feed, whole)),
    next: next && (resolveUrl(next, base) ?? next),
  };
});

function readChannel(feed: ParsedFeed, base: string | undefined): Channel {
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
