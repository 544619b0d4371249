/** What is a link, and what its address says of where it leads. */
import type { Element } from "../html/tree.ts";
import { resolveUrl } from "../html/url.ts";

const SCRIPTED = /(?:\blocation(?:\.href)? ?= ?|\b(?:open|location\.(?:assign|replace))\( ?)(["'])([^"']+)\1(?! ?\+)/;
const LEADS_NOWHERE = /^(?:#!?|#0|(?!https?:|ftp:|magnet:)[a-z][a-z\d+.-]*:.*)?$/is;

/** Where the element leads by its own `href`, as written. */
export function hrefOf({ name, attribs }: Element): string | undefined {
  const href = name === "a" ? usable(attribs.href) : undefined;
  const opensAPanel = attribs["data-toggle"] ?? attribs["data-bs-toggle"] ?? attribs["aria-controls"];
  return href?.[0] === "#" && opensAPanel ? undefined : href;
}

/** Where a click on the element leads, as written. Rows and cards often leave that to a script. */
export function targetOf(element: Element): string | undefined {
  return hrefOf(element) ?? scriptedTarget(element);
}

function scriptedTarget({ name, attribs }: Element): string | undefined {
  const script = attribs.onclick ?? attribs.href;
  const stored = attribs["data-href"] ?? attribs["data-permalink"] ?? attribs["data-url"] ?? attribs["data-link"];
  const isStored = stored && name !== "img" && /[/?]/.test(stored);
  const custom = name.includes("-") ? (attribs.permalink ?? attribs.href) : undefined;
  return usable(isStored ? stored : (custom ?? (script && SCRIPTED.exec(script)?.[2])));
}

/** Browsers ignore line breaks and leading control characters, so those cannot disguise a script. */
function usable(written: string | undefined): string | undefined {
  if (!written) return undefined;
  const url = /[^!-\uffff]/.test(written) ? written.replace(/^[^!-\uffff]+|[\t\n\r]/g, "").trimEnd() : written;
  return LEADS_NOWHERE.test(url) ? undefined : url.endsWith("#") ? url.slice(0, -1) : url;
}

/** Absolute where the base allows, else as written. */
export function absolute(written: string, base: string | undefined): string {
  const url = resolveUrl(written, base);
  return url && !url.startsWith("javascript:") ? url : written;
}

/** The address without its fragment. After `#/` or `#!` comes a route of a single-page site, which is a page of its own. */
export function pageOf(url: string): string {
  const at = url.indexOf("#");
  return at < 0 || url[at + 1] === "/" || url[at + 1] === "!" ? url : url.slice(0, at);
}

/** The scheme and host of an absolute address, or the host of one that has no scheme. */
export const siteOf = (url: string) => /^[^/]*\/\/[^/?#]+/.exec(url)?.[0];

/** How much of the text's beginning the address spells out, as the address of a post does its title. */
export function shareInAddress(text: string, url: string): number {
  const words = text
    .slice(0, 80)
    .toLowerCase()
    .match(/[a-z]{3,}/g);
  if (!words) return 0;
  const address = url.slice(url.indexOf("/", 8) + 1).toLowerCase();
  let spelled = 0;
  for (const word of words) if (address.includes(word)) spelled++;
  return spelled / Math.max(3, words.length);
}

const PEOPLE = "authors?|autor|auteur|users?|members?|profiles?";
const TOPICS = "tags?|tagged|categor(?:y|ies|ie|ia)|kategorie|labels?|rubrique";
/** These are asides of an item, but the items themselves in a directory. */
const FIRMS = "compan(?:y|ies)|employers?|brands?|venues?";

export const PROFILE = new RegExp(`[/?&](?:${PEOPLE}|memberlist|u)(?:[/=?]|\\.php)|/@[^/]+/?$`, "i");
export const LISTING = new RegExp(`[/?&-](?:${TOPICS}|${FIRMS})[/=]|/search\\b`, "i");
const INDEX = new RegExp(
  `/(?:${PEOPLE}|${TOPICS}|page)/[^/]+/?$|/(?:19|20)\\d\\d(?:/\\d\\d?)?/?$|[?&](?:tag|cat|author|paged?)=[^&]*$`,
  "i",
);

/** Whether the address ends at a tag, an author, a month or a further page, and so is that of another listing. */
export const leadsToIndex = (url: string) => INDEX.test(url);

/** Whether any part of it names a person, a topic or an action, so that another link of the item is preferred. */
export const leadsAside = (url: string) =>
  (PROFILE.test(url) || LISTING.test(url) || ACTION.test(url)) && !/\.(?:pdf|docx?)$/i.test(url);

const SECOND_PAGE = /(?:page[dn]?|pg|\bp|seite|pagina|index|list)[=/_-]?[23](?!\d)|[?&](?:start|offset|skip)=[1-9]/i;

export function leadsToNextPage({ attribs: { rel, href = "" } }: Element): boolean {
  return rel === "next" || SECOND_PAGE.test(href);
}

const ACTION =
  /[/?&=_-](?:login|signin|signup|register|share|sharer|intent|vote|reply|cart|basket|wishlist|compare|unsubscribe)(?:$|[/?&=.])|#(?:comments?|respond|disqus_thread)/i;

/** An address with a file's extension. */
const FILE =
  /^[^?#]*[^/?#]\/[^/?#]*\.(?![a-z]?html?|php|[aj]sp|cfm|cgi|do\b|action)(?:[a-z][a-z\d]{1,7}|7z)(?:$|[?#])|[?&]\w+=[^&#]*\.(?:pdf|docx?|xlsx?|zip)\b/i;
const NO_SITE = "https://page.invalid/";

/** The address of the file that a link leads to, without its scheme, and without its host if that is the page's. */
export function fileOf({ attribs }: Element, base = NO_SITE): string | undefined {
  const url = URL.parse(attribs.href ?? "", base);
  if (!url?.host || !(FILE.test(url.href) || "download" in attribs)) return undefined;
  return (url.origin === URL.parse(base)?.origin ? url.pathname.slice(1) : url.host + url.pathname) + url.search;
}
