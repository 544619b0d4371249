import type { Health } from "../model/index.ts";
import { type Markup, markup } from "./markup.ts";
import { STATUS_TITLE } from "./status.ts";

/** A feed without a file is left out: a reader would refuse its address, or give up on it. */
export function outlinesOf({ title, url, isPublished, parts }: Health): Markup {
  if (!isPublished) return markup``;
  if (parts.length === 0) return outline(title, url);
  const folder = markup`<outline text="${title}" title="${title}">\n${parts.map((part) => outline(part.title, part.url))}</outline>\n`;
  return markup`${outline(title, url)}${folder}`;
}

export function toOpml(address: string, outlines: Markup[]): string {
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0">
<head><title>InfoScraper</title></head>
<body>
${outlines}${outline(STATUS_TITLE, `${address}status.xml`, `${address}index.html`)}</body>
</opml>
`.markup;
}

function outline(title: string, feed: string, site = feed.replace(/xml$/, "html")): Markup {
  return markup`<outline type="rss" text="${title}" title="${title}" xmlUrl="${feed}" htmlUrl="${site}"/>\n`;
}
