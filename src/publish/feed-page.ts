import { basename } from "node:path";
import { groupBy } from "../base/groups.ts";
import type { Entry } from "../model/index.ts";
import { issueOf } from "./issue.ts";
import { dotted, isArrival, page, searchForm, timeIn } from "./layout.ts";
import { type Markup, markup } from "./markup.ts";
import { feedAnchor, pageBeside, rootFrom } from "./paths.ts";
import type { Heading } from "./rss.ts";

/** What a feed's page depends on, besides what its RSS file holds. */
export interface Setting {
  /** The id and title of the whole feed, also on the page of a part. */
  id: string;
  title: string;
  path: string;
  timezone: string;
  hasSearch: boolean;
  /** The address under which others may be given the feed. */
  share?: string;
  /** The cause is left to the index: it may differ at each try, and the page would be rewritten each time. */
  failure?: { since: number | null };
}

export function feedPage(setting: Setting, heading: Heading, entries: readonly Entry[]): string {
  const { id, path, timezone, hasSearch, share } = setting;
  const { title, description, link, language, self } = heading;
  // The page under a share address leads to none of our others.
  const isShared = share !== undefined && self === share;
  const [file, root] = [`${basename(path)}.xml`, rootFrom(path)];
  const site = link !== pageBeside(self) && URL.parse(link)?.host;
  // Search knows only the whole feed.
  const whole = path !== id && setting.title;
  // A mail's stories are together, where the first of them stood. Any other entry is alone.
  const byMail = groupBy(entries, (entry) => entry.mail?.path ?? entry);
  const articles = [...byMail.values()].map((group) => {
    const [first] = group;
    return first.mail ? issueOf(first.mail, group, root, timezone) : articleOf(first, timezone);
  });
  const archive = markup`<footer><a href="${root}search?feed=${id}">${whole ? `Archive of ${whole}` : "Archive of this feed"}</a></footer>`;
  return page(
    { title, language, feed: file },
    markup`<header>
<p class="note">${dotted(!isShared && markup`<a href="${root}index.html">All feeds</a>`, whole && markup`<a href="${root}${id}.html" dir="auto">${whole}</a>`, site && markup`<a href="${link}">${site}</a>`)}</p>
<h1 dir="auto">${title}</h1>
${description && markup`<p dir="auto">${description}</p>`}
<p class="note">Subscribe to <a class="address fact" href="${file}">${self}</a></p>
${share && !isShared && markup`<p class="note">To give others this feed alone: <a class="address fact" href="${share}">${share}</a></p>\n`}${!isShared && warningOf(setting)}${hasSearch && searchForm(whole ? `Search ${whole}` : "Search this feed", root, id)}
</header>
${entries.length > 0 ? articles : markup`<article><p class="note">No items yet.</p></article>`}${hasSearch && entries.length > 0 && archive}`,
  );
}

function warningOf({ id, path, timezone, failure }: Setting): Markup | undefined {
  if (!failure) return undefined;
  const state =
    failure.since === null ? "is failing" : markup`has been failing since ${timeIn(timezone, failure.since)}`;
  return markup`<p class="error"><span class="bad">This feed ${state}.</span> New items may be missing. <a href="${rootFrom(path)}index.html#${feedAnchor(id)}">See why</a></p>\n`;
}

function articleOf({ date, fields }: Entry, timezone: string): Markup {
  return markup`<article>
<h2 dir="auto">${fields.link ? markup`<a href="${fields.link}">${fields.title}</a>` : fields.title}</h2>
<p class="note">${dotted(timeIn(timezone, date, isArrival(date, fields)), fields.author, fields.category?.join(", "), fields.enclosure && markup`<a href="${fields.enclosure}">Download</a>`)}</p>
<div class="text" dir="auto">${{ markup: fields.description?.replaceAll("<img ", '<img loading="lazy" ') ?? "" }}</div>
</article>
`;
}
