import { parsePage } from "../html/parse.ts";
import { foldSpaces, textOf } from "../html/text.ts";
import { type Element, elementsIn, firstElement, type ParentNode } from "../html/tree.ts";
import { isWebUrl, resolveUrl } from "../html/url.ts";
import type { Channel, Document } from "../model/index.ts";
import type { Page } from "./page.ts";
import { readSourceFeed } from "./source-feed.ts";

/** What a document says of itself. */
export function channelOf(page: Page, { url, mail }: Document): Channel {
  if (mail) return { title: mail.sender.name || mail.sender.address };
  if (page.kind === "feed") return readSourceFeed(page).channel;
  if (page.kind !== "html") return { link: url };

  const root = headOf(page);
  const head = firstElement([root], ({ name }) => name === "head");
  const tags = elementsIn(head ? [head] : []);
  const meta = (key: string) =>
    tags.find(({ attribs }) => (attribs.name ?? attribs.property)?.toLowerCase() === key)?.attribs.content;
  const title = tags.find(({ name }) => name === "title");
  const icon = tags.find(
    ({ attribs }) => /\bicon\b/i.test(attribs.rel ?? "") && /\.(?:png|gif|jpe?g)\b/i.test(attribs.href ?? ""),
  );
  const image = icon && resolveUrl(icon.attribs.href ?? "", page.base);
  const { lang = "" } = firstElement([root], ({ name }) => name === "html")?.attribs ?? {};
  return {
    title: (title && textOf([title])) || meta("og:site_name"),
    description: foldSpaces(meta("description") ?? meta("og:description") ?? "") || undefined,
    link: url,
    image: isWebUrl(image) ? image : undefined,
    language: /^[a-z]{2,3}(?:[-_][a-z0-9]{2,4})*$/i.test(lang) ? lang.replaceAll("_", "-") : undefined,
  };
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
