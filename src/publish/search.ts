/** The daemon's search page, which is also the latest of all feeds and each feed's archive. */
import { excerptOf } from "../html/excerpt.ts";
import { parseQuery, wordsIn } from "../html/query.ts";
import { spansOf, type Word } from "../html/words.ts";
import { withoutOurWords } from "../model/fields.ts";
import type { Hit } from "../model/index.ts";
import { dotted, isArrival, page, searchForm, timeIn } from "./layout.ts";
import { type Markup, markup } from "./markup.ts";

interface Asked {
  text: string;
  feed?: { id: string; title: string };
  zoneOf(feed: string): string;
}

export interface Results {
  items: Hit[];
  /** The feeds whose title or id has the words. */
  feeds: { id: string; title: string }[];
  /** Where the next page begins, if there is one. */
  older?: number;
  isFirst: boolean;
  /** Some items are yet to be indexed. */
  isIncomplete: boolean;
}

export function resultsPage(asked: Asked, { items, feeds, older, isFirst, isIncomplete }: Results): string {
  const { text, feed } = asked;
  const words = wordsIn(text);
  const here = { q: text, feed: feed?.id };
  const turns = dotted(
    !isFirst && markup`<a href="${searchLink(here)}">← Newest</a>`,
    older !== undefined && markup`<a href="${searchLink({ ...here, before: `${older}` })}" rel="next">Older →</a>`,
  );
  const nothing = isFirst ? whyNothing(text) : "There is nothing older.";
  return framed(
    asked,
    markup`${isIncomplete && markup`<p class="note">Stored items are still being indexed, so some may be missing. Try again in a moment.</p>`}
${feeds.length > 0 && markup`<article><p>Feeds: ${dotted(...feeds.map(({ id, title }) => markup`<a href="${id}.html" dir="auto">${marked(title, words)}</a>`))}</p></article>\n`}${items.length > 0 ? items.map((item) => resultOf(asked, item, words)) : markup`<article><p class="note">${nothing}</p></article>`}
${turns.length > 0 && markup`<article role="navigation" aria-label="Pages"><p>${turns}</p></article>`}`,
  );
}

function whyNothing(text: string): string {
  if (!text) return "No items yet.";
  if (Object.values(parseQuery(text)).flat().length === 0) return "There is no word in that. Type letters or figures.";
  return "No stored item has all of these words. Try fewer, or only how they begin.";
}

export function refusalPage(asked: Asked, problem: string): string {
  return framed(asked, markup`<p class="error">${problem}</p>`);
}

/** One item with all its stored text: its link may be dead by now, or it may have none. */
export function itemPage({ zoneOf }: Asked, { feed, feedTitle, date, fields }: Hit): string {
  const { title = UNTITLED, link, author, category, enclosure, description = "" } = fields;
  const facts = dotted(
    timeIn(zoneOf(feed), date, isArrival(date, fields)),
    author,
    category?.join(", "),
    link && markup`<a href="${link}">Original</a>`,
    enclosure && markup`<a href="${enclosure}">Download</a>`,
  );
  return page(
    { title },
    markup`<header>
<p class="note">${dotted(ALL_FEEDS, markup`<a href="${feed}.html" dir="auto">${feedTitle}</a>`, markup`<a href="${searchLink({ feed })}">Archive</a>`)}</p>
<h1 dir="auto">${title}</h1>
<p class="note">${facts}</p>
</header>
<main class="text" dir="auto">${{ markup: description }}</main>`,
  );
}

const UNTITLED = "(untitled)";
const ALL_FEEDS = markup`<a href="index.html">All feeds</a>`;

/** Relative, so that it holds under the token and behind a proxy. */
function searchLink(parameters: Record<string, string | undefined>): string {
  const query = new URLSearchParams(
    Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  return query.size > 0 ? `search?${query}` : "search";
}

function framed({ text, feed }: Asked, body: Markup): string {
  const heading = feed ? `${text ? "Search in" : "Archive of"} ${feed.title}` : text ? "Search" : "Latest items";
  const ways = dotted(
    ALL_FEEDS,
    feed && markup`<a href="${feed.id}.html" dir="auto">${feed.title}</a>`,
    feed && markup`<a href="${searchLink({ q: text })}">${text ? "Search all feeds" : "Latest of all feeds"}</a>`,
  );
  const label = feed ? "Search this feed" : "Search all feeds";
  return page(
    { title: text ? `${text} · ${heading}` : heading },
    markup`<header>
<p class="note">${ways}</p>
<h1>${heading}</h1>
${searchForm(label, "", feed?.id, text)}
</header>
${body}`,
  );
}

function resultOf({ feed: within, zoneOf }: Asked, hit: Hit, words: Word[]): Markup {
  const { feed, feedTitle, guid, date, fields } = hit;
  const { title = UNTITLED, link, author, description = "" } = fields;
  const stored = searchLink({ feed, item: guid });
  const excerpt = excerptOf(withoutOurWords(description), words);
  const facts = dotted(
    timeIn(zoneOf(feed), date, isArrival(date, fields)),
    !within && markup`<a href="${searchLink({ feed })}" dir="auto">${feedTitle}</a>`,
    author && author !== feedTitle && markup`<bdi>${marked(author, words)}</bdi>`,
    link && description && markup`<a href="${stored}">Stored text</a>`,
  );
  return markup`<article>
<h2 dir="auto"><a href="${link ?? stored}">${marked(title, words)}</a></h2>
<p class="note">${facts}</p>
${excerpt && excerpt !== title && markup`<p dir="auto">${marked(excerpt, words)}</p>`}
</article>
`;
}

function marked(text: string, words: readonly Word[]): Markup {
  const spans = words.length > 0 ? spansOf(words, text) : [];
  const pieces = spans.map(
    ([start, end], at) => markup`${text.slice(spans[at - 1]?.[1] ?? 0, start)}<mark>${text.slice(start, end)}</mark>`,
  );
  return markup`${pieces}${text.slice(spans.at(-1)?.[1] ?? 0)}`;
}
