import { isWebUrl, percentDecoded } from "../../html/url.ts";
import { inflated } from "./addresses.ts";
import { holdsToken } from "./private-links.ts";

const MOST_HOPS = 6;
const BASE32 = "abcdefghijklmnopqrstuvwxyz234567";
const TARGET_NAME =
  /^(?:url|u|q|l|href|link|target|dest|destination|goto|redir(?:ect)?(?:_?(?:url|to))?|(?:target|dest|destination)_?url)$/i;
const REDIRECTOR =
  /(?:^|[^a-z\d])(?:cli?c?ks?|track(?:ing|er)?|trk|redir(?:ect)?|lnk|out|away|go|[cr]|safelinks|e?links?|ctc|cl|ls|ss)\d?(?:[^a-z\d]|$)/i;
/** Pages that do something with the URL that they are given, other than go there. */
const TAKES_A_URL =
  /share|intent|submit|search|translat|validat|embed|login|sign[-_]?(?:in|up)|subscribe|auth|\/(?:pin|save|add|edit|compose|viewer|analysis|report)\b|archive\./i;

/** Whether the URL looks like a click counter's. */
export function isRedirector({ hostname, pathname }: URL): boolean {
  return REDIRECTOR.test(`${hostname.split(".").slice(0, -2).join(".")} ${pathname.split("/").slice(0, 3).join("/")}`);
}

/** The URL, then each one that it redirects to, as far as that can be read from the URLs themselves. */
export function hopsOf(href: string): string[] {
  const hops = [href];
  for (let next = nextHop(href); next && hops.length <= MOST_HOPS; next = nextHop(next)) hops.push(next);
  return hops;
}

/** The last of those. */
export const destinationOf = (href: string) => hopsOf(href).at(-1) ?? href;

export const withoutCampaign = (href: string) => href.replace(/[?&]utm_\w+=[^&]*/g, "").replace(/^([^?&]*)&/, "$1?");

/** Whether the place that it leads to, as far as that is known, has something like a key in its URL. */
export function hasKey(href: string): boolean {
  const url = URL.parse(destinationOf(href));
  if (!url?.protocol.startsWith("http")) return false;
  const rest = withoutCampaign(url.pathname + url.search + url.hash);
  // A click counter's key may be too short to be known by its looks.
  return holdsToken(rest) || /\d{12}/.test(rest) || (isRedirector(url) && /\/(?=\w*[A-Z\d])\w{4,}\/?$/.test(rest));
}

function nextHop(href: string): string | undefined {
  const url = URL.parse(href);
  if (!url || !isWebUrl(url.href)) return undefined;
  const guarded = guardedTarget(url);
  if (guarded) return guarded;

  const segments = url.pathname.split("/").map(decode);
  const words = segments.filter((segment) => segment.length < 40 && !segment.includes("/"));
  if (TAKES_A_URL.test(`${url.hostname}/${words.join("/")}`)) return undefined;
  const redirector = isRedirector(url);
  const named = [...url.searchParams].filter(([name]) => redirector || TARGET_NAME.test(name));
  const written = [...named.map(([, value]) => value), ...segments, decode(url.search.slice(1))];
  const packed = [...segments, ...url.searchParams.values()].filter((part) => part.length >= 16);
  const schemeless = redirector ? segments.filter((segment) => /^[\w-]+(?:\.[\w-]+)+\//.test(segment)) : [];
  return first(written, asUrl) ?? first(packed, unpack) ?? asUrl(schemeless[0] && `https://${schemeless[0]}`);
}

/** Link scanners of company mail servers wrap URLs in two escapes of their own. */
function guardedTarget(url: URL): string | undefined {
  const dashed = url.searchParams.get("u") ?? "";
  if (/^https?-3A__/.test(dashed)) return asUrl(decode(dashed.replaceAll("-", "%").replaceAll("_", "/")));
  const [, starred, replaced = ""] = /^[^_]*\/__(https?:.+)__;([\w-]*)!/.exec(url.href) ?? [];
  if (!starred || starred.includes("**")) return undefined;
  const characters = [...Buffer.from(replaced, "base64").toString()];
  return asUrl(starred.replace(/\*/g, () => characters.shift() ?? "*"));
}

/** The first URL that `read` finds in the values. */
const first = (values: string[], read: (value: string) => string | undefined) => values.map(read).find(Boolean);

const decode = (text: string) => percentDecoded(text) ?? text;

function asUrl(text = ""): string | undefined {
  const plain = /^https?%3A/i.test(text) ? decode(text) : text;
  return isWebUrl(plain) && !/[\p{Cc}\ufffd]/u.test(plain) && URL.canParse(plain)
    ? plain.trim().replaceAll(" ", "%20")
    : undefined;
}

/** The URL in base64 text, which may be JSON, a signed token's middle, or a compressed query. */
function unpack(part: string): string | undefined {
  return first(part.replaceAll(" ", "+").split(".", 3), (word) => {
    const text = inflated(word) ?? fromBase32(word) ?? Buffer.from(word, "base64").toString();
    if (text.startsWith("{") || text.startsWith("[")) return inJson(text, 0);
    return asUrl(text) ?? (/^\w+=/.test(text) ? first([...new URLSearchParams(text).values()], asUrl) : undefined);
  });
}

/** Only what starts as "http" does in base32 is decoded. */
function fromBase32(word: string): string | undefined {
  if (!/^nb2hi4[a-z2-7]+=*$/i.test(word)) return undefined;
  const digits = [...word.toLowerCase().replaceAll("=", "")].map((digit) => BASE32.indexOf(digit));
  const bits = digits.map((digit) => digit.toString(2).padStart(5, "0")).join("");
  return Buffer.from((bits.match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2))).toString();
}

function inJson(text: string, depth: number): string | undefined {
  const found: [name: string, value: string][] = [];
  try {
    JSON.parse(text, (name, value: unknown) => {
      if (typeof value === "string") found.push([name, value]);
      return value;
    });
  } catch {
    return undefined;
  }
  const likeliest = found.sort(([a], [b]) => Number(TARGET_NAME.test(b)) - Number(TARGET_NAME.test(a)));
  const nested = (value: string) => (depth < 2 && value.startsWith("{") ? inJson(value, depth + 1) : undefined);
  return likeliest.map(([, value]) => asUrl(value) ?? nested(value)).find(Boolean);
}
