import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { sizeOf, writeWhole } from "../base/write-file.ts";
import type { Entry, Feed } from "../model/index.ts";
import { dotted, page, timeIn } from "./layout.ts";
import { markup } from "./markup.ts";
import { type Heading, toRss } from "./rss.ts";
import { withinSize } from "./size.ts";

/** The `id` is the path of its files, which for a part has folders in it. */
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

export const partPath = (id: string, name: string) => `${id}/by/${name}`;

export function keepOnlyParts(folder: string, id: string, names: ReadonlySet<string>): void {
  const parts = join(folder, partPath(id, ""));
  for (const file of existsSync(parts) ? readdirSync(parts) : [])
    if (!names.has(file.replace(/\.\w+$/, ""))) rmSync(join(parts, file), { force: true, recursive: true });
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
  const [file, index] = [`${basename(id)}.xml`, id.replace(/[^/]+$/, "index.html").replace(/[^/]+\//g, "../")];
  return page(
    { title, language, feed: file },
    markup`<header>
<p class="note">${dotted(markup`<a href="${index}">All feeds</a>`, site && markup`<a href="${link}">${site}</a>`)}</p>
<h1 dir="auto">${title}</h1>
${description && markup`<p dir="auto">${description}</p>`}
<p class="note">Subscribe to <a class="address fact" href="${file}">${self}</a></p>
</header>
${entries.length > 0 ? entries.map(article) : markup`<article><p class="note">No items yet.</p></article>`}`,
  );
}
