/** The daemon's page for adding a feed. It has no script, and its addresses are relative, so that they hold behind a proxy. */
import { count } from "../base/log.ts";
import type { Fields } from "../model/index.ts";
import { ICON, page } from "./layout.ts";
import { type Markup, markup } from "./markup.ts";

/** What was found at an address. */
export interface Findings {
  url: string;
  /** What the form sends back with the choice. */
  key: string;
  items: Fields[];
  /** The first item of a watch, if the page can be watched. */
  watched?: Fields;
  isProduct: boolean;
  /** The site's own feeds. */
  feeds: string[];
  isReadAlready: boolean;
}

const MOST_SHOWN = 10;

/** With it, a phone that has the page on its home screen offers it in the share sheet. */
export const MANIFEST = JSON.stringify({
  name: "Add a feed",
  start_url: "add",
  display: "standalone",
  icons: [{ src: ICON, sizes: "any", type: "image/svg+xml" }],
  share_target: {
    action: "add",
    method: "GET",
    enctype: "application/x-www-form-urlencoded",
    params: { url: "url", text: "text" },
  },
});

function framed(url: string, body: Markup): string {
  return page(
    { title: "Add a feed", language: "en", manifest: "manifest.json" },
    markup`<header>
<h1>Add a feed</h1>
<form action="add">
<input name="url" value="${url}" inputmode="url" autocapitalize="off" placeholder="https://example.org/news/" aria-label="The page's address" required>
<button>Look</button>
</form>
</header>
${body}`,
  );
}

/** `own` is this page's public address. */
export function startPage(own: string): string {
  const bookmarklet = `javascript:void(location=${JSON.stringify(`${own}?url=`)}+encodeURIComponent(location))`;
  return framed(
    "",
    markup`<p>Paste the address of a page that lists things, or of one whose changes or price you want to hear of.</p>
<p class="note">To come here from any page, bookmark <a href="${bookmarklet}">Make a feed</a>. On Android, install this page, and it is in the share sheet.</p>`,
  );
}

export const problemPage = (url: string, problem: string) => framed(url, markup`<p class="error">${problem}</p>`);

export function offerPage({ url, key, items, watched, isProduct, feeds, isReadAlready }: Findings): string {
  const form = (...choices: [string, string][]) =>
    markup`<form class="choices" method="post" action="add"><input type="hidden" name="key" value="${key}">
${choices.map(([value, label]) => markup`<button name="choice" value="${value}">${label}</button>`)}</form>`;
  const rows = items.slice(0, MOST_SHOWN).map(({ title }) => markup`<li dir="auto">${title ?? "(untitled)"}</li>\n`);
  const list =
    items.length > 0
      ? markup`<article><h2>A list of ${count(items.length, "item")}</h2>
<ul>${rows}</ul>${form(["list", "Add the list"], ["full", "Add it with full text"])}</article>\n`
      : !isProduct && markup`<article><p>No list stands out on this page.</p></article>\n`;
  const watch =
    watched &&
    markup`<article><h2>${isProduct ? "Its price and stock" : "Its changes"}</h2>
<p dir="auto">${watched.title}</p>${form(["watch", "Watch it"])}</article>\n`;
  return framed(
    url,
    markup`${feeds.map((feed) => markup`<p>The site has a feed of its own, which your reader can take as it is: <code>${feed}</code></p>\n`)}
${isReadAlready && markup`<p>One of your feeds reads this page already.</p>`}
${isProduct ? markup`${watch}${list}` : markup`${list}${watch}`}`,
  );
}

export function addedPage(address: string): string {
  return framed(
    "",
    markup`<article><h2>Added</h2>
<p>Subscribe to <a href="${address}">${address}</a></p>
<p class="note">If the site is slow, or full texts are being fetched, it may take a minute to be there.</p></article>`,
  );
}
