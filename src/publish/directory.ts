import { join } from "node:path";
import { count } from "../base/log.ts";
import { writeWhole } from "../base/write-file.ts";
import type { Health } from "../model/index.ts";
import { partPath } from "./feed.ts";
import { dotted, page, timeIn } from "./layout.ts";
import { type Markup, markup } from "./markup.ts";
import { STATUS_TITLE } from "./status.ts";

/** One feed's part of index.html and of index.opml. */
export interface Listing {
  isFailing: boolean;
  row: Markup;
  outline: Markup;
}

export function listingOf(health: Health): Listing {
  const { id, title, url, items, timezone, isPublished, lastNew, nextRun, error, hint, parts } = health;
  const state = error
    ? markup`<span class="bad">Failing</span>`
    : isPublished
      ? markup`<span class="good">Working</span>`
      : "Waiting for its first run";
  const facts = dotted(
    state,
    isPublished && count(items, "item"),
    lastNew !== null && markup`last new ${timeIn(timezone, lastNew)}`,
    nextRun !== null && markup`next run ${timeIn(timezone, nextRun)}`,
  );
  const partRows = parts.map(({ name, title, url, items }) => {
    const path = partPath(id, name);
    return markup`<li><a href="${path}.html" dir="auto">${title}</a> <span class="note">${count(items, "item")}</span><br><a class="address" href="${path}.xml">${url}</a></li>\n`;
  });
  const row = markup`<article id="${id}">
<h2>${isPublished ? markup`<a href="${id}.html">${title}</a>` : title}</h2>
<p class="note">${facts}</p>
${error && markup`<p class="error">${error}</p>`}${hint && markup`<p>${hint}</p>`}<p><a class="address" href="${id}.xml">${url}</a></p>
${parts.length > 0 && markup`<ul>${partRows}</ul>`}</article>
`;
  const whole = outline(title, url);
  const folder = markup`<outline text="${title}" title="${title}">\n${parts.map((part) => outline(part.title, part.url))}</outline>\n`;
  return { isFailing: error !== null, row, outline: parts.length > 0 ? markup`${whole}${folder}` : whole };
}

/** Writes index.html, with what needs attention first, and index.opml. */
export function writeDirectory(
  folder: string,
  address: string,
  listings: readonly Listing[],
  mistakes: readonly string[],
): void {
  const failing = listings.filter(({ isFailing }) => isFailing);
  const body = markup`<header>
<h1>Feeds</h1>
<p class="note">${dotted(count(listings.length, "feed"), failing.length > 0 && markup`<span class="bad">${failing.length} failing</span>`)}</p>
<p>Import <a href="index.opml" download>index.opml</a> into your reader to subscribe to them all, and to <a href="status.xml">status.xml</a>, which tells you when one breaks.</p>
${mistakes.map((mistake) => markup`<p class="error">${mistake}</p>`)}
</header>
${[...failing, ...listings.filter(({ isFailing }) => !isFailing)].map(({ row }) => row)}`;
  const opml = markup`<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0">
<head><title>InfoScraper</title></head>
<body>
${listings.map((listing) => listing.outline)}${outline(STATUS_TITLE, `${address}status.xml`, `${address}index.html`)}</body>
</opml>
`;
  writeWhole(join(folder, "index.opml"), opml.markup);
  writeWhole(join(folder, "index.html"), page({ title: "Feeds", language: "en", feed: "status.xml" }, body));
}

function outline(title: string, feed: string, site = feed.replace(/xml$/, "html")): Markup {
  return markup`<outline type="rss" text="${title}" title="${title}" xmlUrl="${feed}" htmlUrl="${site}"/>\n`;
}
