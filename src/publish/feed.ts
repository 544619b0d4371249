import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Entry, Feed } from "../model.ts";
import { sizeOf, writeWhole } from "../write-file.ts";
import { dotted, page, timeIn } from "./layout.ts";
import { markup } from "./markup.ts";
import { type Heading, toRss } from "./rss.ts";
import { withinSize } from "./size.ts";

export function writeFeed(folder: string, feed: Feed, heading: Heading, all: readonly Entry[]): void {
  const entries = withinSize(all);
  writeWhole(join(folder, `${feed.id}.html`), feedPage(feed, heading, entries));
  writeWhole(join(folder, `${feed.id}.xml`), toRss(heading, entries));
}

/** Stands for the state of a feed's files: it changes when one is deleted or cut short. */
export function footprintOf(folder: string, id: string): string {
  return `${sizeOf(join(folder, `${id}.xml`))} ${sizeOf(join(folder, `${id}.html`))}`;
}

export function removeFeed(folder: string, id: string): void {
  for (const name of [`${id}.xml`, `${id}.html`, id]) rmSync(join(folder, name), { recursive: true, force: true });
}

function feedPage(
  { id, timezone }: Feed,
  { title, description, link, language, self }: Heading,
  entries: readonly Entry[],
): string {
  const article = ({ date, fields }: Entry) => markup`<article>
<h2 dir="auto">${fields.link ? markup`<a href="${fields.link}">${fields.title}</a>` : fields.title}</h2>
<p class="note">${dotted(timeIn(timezone, date, false), fields.author, fields.category?.join(", "), fields.enclosure && markup`<a href="${fields.enclosure}">Download</a>`)}</p>
<div class="text" dir="auto">${{ markup: fields.description?.replaceAll("<img ", '<img loading="lazy" ') ?? "" }}</div>
</article>
`;
  const site = link !== self?.replace(/xml$/, "html") && URL.parse(link)?.host;
  return page(
    { title, language, feed: `${id}.xml` },
    markup`<header>
<p class="note">${dotted(markup`<a href="index.html">All feeds</a>`, site && markup`<a href="${link}">${site}</a>`)}</p>
<h1 dir="auto">${title}</h1>
${description && markup`<p dir="auto">${description}</p>`}
<p class="note">Subscribe to <a class="address fact" href="${id}.xml">${self}</a></p>
</header>
${entries.length > 0 ? entries.map(article) : markup`<article><p class="note">No items yet.</p></article>`}`,
  );
}
