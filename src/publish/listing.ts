/** One feed's part of index.html and of index.opml. */
import { count } from "../base/log.ts";
import type { Health } from "../model/index.ts";
import { dotted, timeIn } from "./layout.ts";
import { type Markup, markup } from "./markup.ts";
import { feedAnchor, pageBeside, partPath } from "./paths.ts";

export interface Listing {
  health: Health;
  /** A feed in trouble is shown as a card, and any other as a row. */
  isInTrouble: boolean;
  html: Markup;
  outlines: Markup;
}

/** `news` is a link to its latest notice. */
export function listingOf(health: Health, news?: Markup): Listing {
  const isInTrouble = Boolean(health.error || health.hint);
  return { health, isInTrouble, html: (isInTrouble ? cardOf : rowOf)(health, news), outlines: outlinesOf(health) };
}

function cardOf(health: Health, news?: Markup): Markup {
  const { id, title, items, timezone, isPublished, lastNew, nextRun, error, failingSince, hint } = health;
  const since = failingSince !== null && markup` since ${timeIn(timezone, failingSince)}`;
  const facts = dotted(
    isPublished ? count(items, "item") : "No file yet",
    lastNew !== null && markup`last new ${timeIn(timezone, lastNew, false)}`,
    nextRun !== null && markup`next ${error ? "try" : "run"} ${timeIn(timezone, nextRun)}`,
    news,
  );
  return markup`<article class="trouble${error && " failing"}" id="${feedAnchor(id)}">
<h3>${titleAndId(health)}</h3>${isPublished && fileLink(id, title)}
${error && markup`<p class="bad">Failing${since}</p>\n<p>${error}</p>`}${hint && markup`<p>${hint}</p>`}
<p class="note">${facts}</p>
${partList(health)}</article>
`;
}

export const COLUMNS = markup`<tr><th>Feed</th><th class="number wide">Items</th><th>Last new</th><th class="wide">Next run</th><td></td></tr>`;

function rowOf(health: Health, news?: Markup): Markup {
  const { id, title, items, timezone, isPublished, lastNew, nextRun, parts } = health;
  const remark = isPublished ? news : "Waiting for its first run";
  return markup`<tr id="${feedAnchor(id)}"><th scope="row">${titleAndId(health)}${remark && markup`<p class="note">${remark}</p>`}</th><td class="number wide">${isPublished && items}</td><td>${lastNew !== null && timeIn(timezone, lastNew)}</td><td class="wide">${nextRun !== null && timeIn(timezone, nextRun)}</td><td>${isPublished && fileLink(id, title)}</td></tr>
${parts.length > 0 && markup`<tr class="parts"><td colspan="5">${partList(health)}</td></tr>\n`}`;
}

function titleAndId({ id, title, isPublished }: Health): Markup {
  const name = isPublished ? pageLink(id, title) : markup`<bdi>${title}</bdi>`;
  return markup`${name}${title !== id && markup` <span class="note">${id}</span>`}`;
}

const pageLink = (path: string, title: string) => markup`<a href="${path}.html" dir="auto">${title}</a>`;
const fileLink = (path: string, title: string) =>
  markup`<a class="rss" href="${path}.xml" aria-label="RSS of ${title}">RSS</a>`;

let collator: Intl.Collator | undefined;

export function byTitle(a: { title: string }, b: { title: string }): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(a.title, b.title);
}

function partList({ id, parts }: Health): Markup | false {
  if (parts.length === 0) return false;
  const lines = parts.toSorted(byTitle).map(({ name, title, items }) => {
    const path = partPath(id, name);
    return markup`<li>${pageLink(path, title)} <span class="note">${count(items, "item")}</span>${fileLink(path, title)}</li>\n`;
  });
  return markup`<details><summary>Split into ${count(parts.length, "feed")}</summary><ul>${lines}</ul></details>`;
}

/** A feed without a file is left out: a reader would refuse its address, or give up on it. */
function outlinesOf({ title, url, isPublished, parts }: Health): Markup {
  if (!isPublished) return markup``;
  if (parts.length === 0) return outline(title, url);
  const folder = markup`<outline text="${title}" title="${title}">\n${parts.map((part) => outline(part.title, part.url))}</outline>\n`;
  return markup`${outline(title, url)}${folder}`;
}

export function outline(title: string, feed: string, site = pageBeside(feed)): Markup {
  return markup`<outline type="rss" text="${title}" title="${title}" xmlUrl="${feed}" htmlUrl="${site}"/>\n`;
}
