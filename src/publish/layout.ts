import { hash } from "node:crypto";
import { hashOf } from "../base/hash.ts";
import { memo } from "../base/memo.ts";
import type { Fields } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import { type Markup, markup } from "./markup.ts";
import { STYLE } from "./style.ts";

/** In the page itself, so that it holds under any web server. */
const POLICY = `default-src 'none'; img-src http: https: data: 'self'; media-src http: https: 'self'; style-src 'sha256-${hash("sha256", STYLE, "base64")}'; manifest-src 'self'; base-uri 'none'; form-action 'self'`;

/** Raise the number when the pages' markup changes: those that are published are then written again. */
export const EDITION = hashOf(2, POLICY);

/** Inline, so that browsers do not ask the server for a favicon. */
export const ICON = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" fill="none" stroke="#3b82c8" stroke-width="2.4" stroke-linecap="round"><path d="M3 13h.1M3 8a5 5 0 0 1 5 5M3 3a10 10 0 0 1 10 10"/></svg>',
)}`;

export interface Layout {
  title: string;
  language?: string;
  /** The feed that a reader finds when it is given the page. */
  feed?: string;
  manifest?: string;
}

export function page({ title, language, feed, manifest }: Layout, body: Markup): string {
  // Without a referrer, the token in a page's address reaches no site that it links to.
  return markup`<!doctype html>
<html${language && markup` lang="${language}"`}>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="referrer" content="no-referrer">
<meta name="robots" content="noindex">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="${ICON}">${manifest && markup`\n<link rel="manifest" href="${manifest}">`}
${feed && markup`<link rel="alternate" type="application/rss+xml" title="${title}" href="${feed}">`}
<style>${{ markup: STYLE }}</style>
<body>
${body}
</body>
</html>
`.markup;
}

/** The 404 page, for an address that is `depth` folders below feeds/. */
export function missingPage(depth: number): string {
  return page(
    { title: "Not found", language: "en" },
    markup`<h1>Not found</h1>
<p>There is nothing at this address. A new feed is here after its first refresh. <a href="${"../".repeat(depth)}index.html">All feeds</a></p>`,
  );
}

/** The parts that are not empty, with dots between them. Lines break between parts rather than within one. */
export function dotted(...parts: (Markup | string | false | undefined)[]): Markup[] {
  return parts.filter(Boolean).map((part, index) => markup`${index > 0 && " · "}<span class="fact">${part}</span>`);
}

/** `root` leads from the page to feeds/. The address is relative, so that it holds under a token or a proxy. */
export function searchForm(label: string, root = "", feed?: string, text = ""): Markup {
  return markup`<form role="search" action="${root}search">
<input type="search" name="q" value="${text}" maxlength="${LIMITS.queryLength}" placeholder="${label}" aria-label="${label}" dir="auto">${feed && markup`<input type="hidden" name="feed" value="${feed}">`}
<button>Search</button>
</form>`;
}

const formatsOf = memo((timeZone: string) => ({
  day: new Intl.DateTimeFormat("en-GB", { timeZone, dateStyle: "medium" }),
  clock: new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "short" }),
}));

export function timeIn(timeZone: string, time: number, withClock = true): Markup {
  const { day, clock } = formatsOf(timeZone);
  return markup`<time datetime="${new Date(time).toISOString()}">${day.format(time)}${withClock && markup`<span class="clock">, ${clock.format(time)}</span>`}</time>`;
}

/** Whether an item is dated by when it was first seen. Only then is its time of day known, and shown. */
export const isArrival = (date: number, fields: Fields) => Date.parse(fields.date ?? "") !== date;
