const MOST_RESOLVED = 2000;
let latest = { base: undefined as string | undefined, urls: new Map<string, string | undefined>() };

/** The address as a browser resolves it, if it can be resolved. An item's link is asked for many times in a row. */
export function resolveUrl(written: string, base: string | undefined): string | undefined {
  if (base !== latest.base || latest.urls.size >= MOST_RESOLVED) latest = { base, urls: new Map() };
  let url = latest.urls.get(written);
  if (url === undefined) {
    url = URL.parse(written, base)?.href;
    latest.urls.set(written, url);
  }
  return url;
}

export function isWebUrl(url: string | undefined): url is string {
  return url !== undefined && /^https?:\/\//i.test(url);
}

/** A part of an address with its escapes undone, unless one of them is malformed. */
export function percentDecoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    return undefined;
  }
}

const TRACKING =
  /^(?:utm_.*|mc_[ce]id|fbclid|gclid|dclid|gbraid|wbraid|msclkid|yclid|twclid|igshid|srsltid|mkt_tok|_hs(?:enc|mi)|_ga|_gl|_bhlid|ck_subscriber_id|vero_(?:id|conv)|oly_(?:anon|enc)_id|(?:pk|mtm)_(?:campaign|source|medium|kwd|content))$/i;
const SESSION = /^(?:phpsessid|jsessionid|aspsessionid\w*|session_?id|sessid|oscsid|xtcsid|zenid|cfid|cftoken)$/i;

export function isTrackingParameter(name: string): boolean {
  return TRACKING.test(name);
}

/** `s` and `sid` also name searches and stories, so they count only when they hold a token. */
function isSessionParameter(name: string, value: string): boolean {
  return SESSION.test(name) || (/^s(?:id)?$/i.test(name) && /^[0-9a-z]{26,40}$/.test(value) && /\d/.test(value));
}

/** What is left of a link without the parts that are known to vary between readings of the same thing. */
export function canonicalLink(link: string): string {
  return linkWithout(link, (name, value) => isTrackingParameter(name) || isSessionParameter(name, value));
}

/** The same, for a page on which a "session" is something else, such as a talk at a conference. */
export function untrackedLink(link: string): string {
  return linkWithout(link, isTrackingParameter);
}

/** The session that a link's query names, if any. */
export function sessionIn(link: string): string | undefined {
  const parameters = link.includes("?") ? URL.parse(link)?.searchParams : undefined;
  return parameters && [...parameters].find(([name, value]) => isSessionParameter(name, value))?.[1];
}

function linkWithout(link: string, varies: (name: string, value: string) => boolean): string {
  const url = URL.parse(link);
  if (!url || !isWebUrl(url.href)) return link;
  const parameters = url.search ? [...url.searchParams].filter(([name, value]) => !varies(name, value)) : [];
  const query = parameters.length ? `?${new URLSearchParams(parameters.sort())}` : "";
  return `//${url.host}${url.pathname.replace(/;jsessionid=[^/]*|\/$/gi, "")}${query}${url.hash}`;
}
