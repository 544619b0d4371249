import { parsePage } from "../html/parse.ts";
import { foldSpaces, textOf } from "../html/text.ts";
import { closest, type Element, elementsIn, firstElement, type ParentNode } from "../html/tree.ts";
import { isWebUrl, resolveUrl } from "../html/url.ts";
import type { Channel, Document } from "../model/index.ts";
import { wholeOf } from "../patterns/fragment.ts";
import type { Page } from "../patterns/page.ts";
import { readSourceFeed } from "./feeds/index.ts";
import { jsonFeedChannel } from "./feeds/json-feed.ts";

/** What a document says of itself. */
export function channelOf(page: Page, { url, mail }: Document): Channel {
  if (mail) return { title: mail.sender.name || mail.sender.address };
  if (page.kind === "feed") return channelOfFeed(page) ?? { link: url };
  if (page.kind === "json") return jsonFeedChannel(wholeOf(page)) ?? { link: url };
  if (page.kind !== "html") return { link: url };

  const root = headOf(page);
  // Anything visible in `<head>`, such as a tracking pixel, ends it for the parser, and the rest lands in the body.
  const tags = elementsIn([root], ({ name }) => name === "title" || name === "meta" || name === "link");
  const meta = (key: string) =>
    tags.find(({ attribs }) => (attribs.name ?? attribs.property)?.toLowerCase() === key)?.attribs.content;
  const title = tags.find((tag) => tag.name === "title" && !closest(tag, ({ name }) => name === "svg"));
  const icon = tags.find(
    ({ attribs }) => /\bicon\b/i.test(attribs.rel ?? "") && /\.(?:png|gif|jpe?g)\b/i.test(attribs.href ?? ""),
  );
  const image = icon && resolveUrl(icon.attribs.href ?? "", page.base);
  const linked = (relation: RegExp) => tags.find(({ attribs }) => relation.test(attribs.rel ?? ""))?.attribs.href;
  const cover = [meta("og:image"), meta("twitter:image"), linked(/image_src/i), linked(/apple-touch-icon/i)]
    .map((written) => written && resolveUrl(written, page.base))
    .find(isWebUrl);
  const { lang = "" } = firstElement([root], ({ name }) => name === "html")?.attribs ?? {};
  return {
    title: (title && textOf([title])) || meta("og:site_name"),
    description: foldSpaces(meta("description") ?? meta("og:description") ?? "") || undefined,
    link: url,
    image: isWebUrl(image) ? image : undefined,
    cover,
    language: /^[a-z]{2,3}(?:[-_][a-z0-9]{2,4})*$/i.test(lang) ? lang.replaceAll("_", "-") : undefined,
  };
}

/** Patterns can still read a broken feed as text. Those that ask for its entries are told what is wrong. */
function channelOfFeed(page: Page): Channel | undefined {
  try {
    return readSourceFeed(page).channel;
  } catch {
    return undefined;
  }
}

/** The feeds that a page announces as its own. */
export function announcedFeeds(page: Page): string[] {
  const isFeed = ({ name, attribs }: Element) =>
    name === "link" && /alternate/i.test(attribs.rel ?? "") && /rss|atom/i.test(attribs.type ?? "");
  return elementsIn([headOf(page)], isFeed).flatMap(({ attribs }) => resolveUrl(attribs.href ?? "", page.base) ?? []);
}

/** A page that only regexes run on is not parsed beyond its head. */
function headOf(page: Page): ParentNode {
  if (page.root) return page.root;
  const end = page.text.search(/<\/head\s*>|<body\b/i);
  return parsePage(page.text.slice(0, end < 0 ? 10_000 : end));
}
