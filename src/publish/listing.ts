/** One feed's part of index.html and of index.opml. */
import { count } from "../base/log.ts";
import type { Health } from "../model/index.ts";
import { dotted, timeIn } from "./layout.ts";
import { type Markup, markup } from "./markup.ts";
import { outlinesOf } from "./opml.ts";
import { feedAnchor, partPath } from "./paths.ts";

export interface Listing {
  health: Health;
  /** It is then shown as a card, and otherwise as a row of the table. */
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
<h3>${nameOf(health)}${title !== id && markup` <span class="note">${id}</span>`}</h3>${isPublished && fileLink(id, title)}
${error && markup`<p class="bad">Failing${since}</p>\n<p>${error}</p>`}${hint && markup`<p>${hint}</p>`}
<p class="note">${facts}</p>
${partsOf(health)}</article>
`;
}

export const COLUMNS = markup`<tr><th>Feed</th><th class="number wide">Items</th><th>Last new</th><th class="wide">Next run</th><td></td></tr>`;

function rowOf(health: Health, news?: Markup): Markup {
  const { id, title, items, timezone, isPublished, lastNew, nextRun, parts } = health;
  const remark = isPublished ? news : "Waiting for its first run";
  return markup`<tr id="${feedAnchor(id)}"><th scope="row">${nameOf(health)}${title !== id && markup` <span class="note">${id}</span>`}${remark && markup`<p class="note">${remark}</p>`}</th><td class="number wide">${isPublished && items}</td><td>${lastNew !== null && timeIn(timezone, lastNew)}</td><td class="wide">${nextRun !== null && timeIn(timezone, nextRun)}</td><td>${isPublished && fileLink(id, title)}</td></tr>
${parts.length > 0 && markup`<tr class="parts"><td colspan="5">${partsOf(health)}</td></tr>\n`}`;
}

function nameOf({ id, title, isPublished }: Health): Markup {
  return isPublished ? pageLink(id, title) : markup`<bdi>${title}</bdi>`;
}

const pageLink = (path: string, title: string) => markup`<a href="${path}.html" dir="auto">${title}</a>`;
const fileLink = (path: string, title: string) =>
  markup`<a class="rss" href="${path}.xml" aria-label="RSS of ${title}">RSS</a>`;

function partsOf({ id, parts }: Health): Markup | false {
  if (parts.length === 0) return false;
  const { compare } = new Intl.Collator("en", { numeric: true });
  const lines = parts
    .toSorted((a, b) => compare(a.title, b.title))
    .map(({ name, title, items }) => {
      const path = partPath(id, name);
      return markup`<li>${pageLink(path, title)} <span class="note">${count(items, "item")}</span>${fileLink(path, title)}</li>\n`;
    });
  return markup`<details><summary>Split into ${count(parts.length, "feed")}</summary><ul>${lines}</ul></details>`;
}
