import type { Element } from "../html/tree.ts";
import { resolveUrl } from "../html/url.ts";

const SCRIPTED = /(?:\blocation(?:\.href)? ?= ?|\b(?:open|location\.(?:assign|replace))\( ?)(["'])([^"']+)\1(?! ?\+)/;
const LEADS_NOWHERE = /^(?:#!?|#0|(?!https?:|ftp:|magnet:)[a-z][a-z\d+.-]*:.*)?$/is;

/** Where a click on the element leads, as written. Rows and cards often leave that to a script. */
export function targetOf({ name, attribs }: Element): string | undefined {
  const href = name === "a" ? usable(attribs.href) : undefined;
  if (href) {
    const opensAPanel = attribs["data-toggle"] ?? attribs["data-bs-toggle"] ?? attribs["aria-controls"];
    return href[0] === "#" && opensAPanel ? undefined : href;
  }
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
  return LEADS_NOWHERE.test(url) ? undefined : url;
}

/** Absolute where the base allows, else as written. */
export function absolute(written: string, base: string | undefined): string {
  const url = resolveUrl(written, base);
  return url && !url.startsWith("javascript:") ? url : written;
}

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

export const PROFILE =
  /[/?&](?:authors?|autor|auteur|users?|members?|memberlist|profiles?|u)(?:[/=?]|\.php)|\/@[^/]+\/?$/i;
export const LISTING =
  /[/?&-](?:tags?|tagged|categor(?:y|ies|ie|ia)|kategorie|labels?|rubrique|compan(?:y|ies)|employers?|brands?|venues?)[/=]|\/search\b/i;
/** A word or two and no number, as in /sport/ or /news/local. */
export const SECTION = /^(?:[a-z]+:\/\/[^/]+)?(?:\/[a-z]+){1,2}\/?$/;
export const ACTION =
  /[/?&=_-](?:login|signin|signup|register|share|sharer|intent|vote|reply|cart|basket|wishlist|compare|unsubscribe)(?:$|[/?&=.])|#(?:comments?|respond|disqus_thread)/i;
export const AUDIO = /\.(?:mp3|m4a|m4b|aac|oga|ogg|opus|flac|wav)(?:$|[?#])/i;
export const PICTURE = /\.(?:jpe?g|png|gif|webp|avif)(?:$|[?#])/i;
