import { STATUS_CODES } from "node:http";
import type { CookieJar, SerializedCookieJar } from "tough-cookie";
import { lazy } from "../../base/lazy.ts";
import { VERSION } from "../../base/package.ts";
import { inUtc } from "../../base/time.ts";
import { LIMITS } from "../../model/limits.ts";
import { SourceError } from "../failures.ts";
import { ACCEPT_ENCODING } from "./decompress.ts";
import { type Answer, exchange, type Question } from "./exchange.ts";
import { politely, restsUntil, type Turn } from "./manners.ts";
import { refreshOf } from "./refresh.ts";

const toughCookie = lazy<typeof import("tough-cookie")>("tough-cookie");

export const USER_AGENT = `InfoScraper/${VERSION} (feed generator)`;

/** The requests of one source in one refresh. */
export interface Session extends Turn {
  /** The address that the user wrote. Only its host may be private, and only its origin gets their headers. */
  home?: URL;
  /** Someone else may have typed `home`, so not even its host may be private. */
  isUntrusted?: boolean;
  headers: Record<string, string>;
  proxy?: string;
  /** Addresses that are never requested, not even by a redirect. */
  avoids?: (url: string) => boolean;
  cookies?: CookieJar;
  onCookies?: () => void;
  /** What a login in Chromium left in localStorage. It is as secret as the cookies. */
  storage?: { origin: string; localStorage: { name: string; value: string }[] }[];
}

export function newJar(stored?: SerializedCookieJar): CookieJar {
  const { CookieJar } = toughCookie();
  return stored ? CookieJar.deserializeSync(stored) : new CookieJar(undefined, { looseMode: true });
}

/** Going from http to https on one host is no change of origin. */
export function isSameOrigin(written: URL, url: URL): boolean {
  return (
    url.origin === written.origin ||
    (written.protocol === "http:" && url.protocol === "https:" && url.host === written.host)
  );
}

export type Request = Partial<Pick<Question, "method" | "headers" | "body" | "wants">> & {
  purpose?: Turn["purpose"];
  /** The body holds a password, so no redirect may take it from this origin. */
  bodyStaysAt?: URL;
};

export interface Response extends Answer {
  /** After redirects. */
  url: string;
  isRedirected?: boolean;
  /** Until when its host wants no requests. */
  restsUntil?: number;
}

/** Like `request`, but also follows a `<meta>` refresh. */
export async function load(session: Session, address: string, options: Request = {}): Promise<Response> {
  let response = await request(session, address, options);
  for (let hops = 1; ; hops++) {
    const next = await refreshOf(response, response.url);
    if (!next) return response;
    if (hops > LIMITS.redirects) throw tooManyRedirects(new URL(next));
    const { headers, ...rest } = await request(session, next, { wants: options.wants, purpose: "part" });
    // Its validators would be sent to the first address, whose own page never changes.
    response = { ...rest, headers: { ...headers, etag: undefined, "last-modified": undefined }, isRedirected: true };
  }
}

/** Requests an address, following redirects. An error status does not throw: see `expectPage`. */
export async function request(session: Session, address: string, options: Request = {}): Promise<Response> {
  let { method = "GET", body, headers = {} } = options;
  let url = new URL(address);
  let remaining = LIMITS.requestSeconds * 1000;
  for (let redirects = 0; redirects <= LIMITS.redirects; redirects++) {
    checkAllowed(session, url);
    url.username = url.password = "";
    const isTrusted = !session.isUntrusted && url.hostname === session.home?.hostname;
    const sent = headersFor(session, url, headers, body);
    const { signal, proxy } = session;
    const question = { url, method, body, isTrusted, headers: sent, wants: options.wants, signal, proxy };
    const turn: Turn = {
      ...session,
      url: url.href,
      pause: url.host === session.home?.host ? session.pause : undefined,
      purpose: redirects > 0 && url.host === new URL(address).host ? "part" : (session.purpose ?? options.purpose),
    };
    const answer = await politely(url.host, turn, async () => {
      const start = performance.now();
      const result = await exchange(question, remaining);
      remaining -= performance.now() - start;
      return result;
    });
    keepCookies(session, url, answer);

    const { location } = answer.headers;
    if (![301, 302, 303, 307, 308].includes(answer.status) || !location) {
      const until = answer.status < 400 ? undefined : restsUntil(url.host, turn);
      return { ...answer, url: url.href, isRedirected: redirects > 0, restsUntil: until };
    }
    const next = redirectTarget(url, location);
    const { cookie, authorization, ...harmless } = headers;
    if (next.origin !== url.origin) headers = harmless;
    if (answer.status < 307) [method, body] = ["GET", undefined];
    else if (body && (options.bodyStaysAt ? !isSameOrigin(options.bodyStaysAt, next) : next.hostname !== url.hostname))
      throw new SourceError(
        `${url.host} redirects the request's body to ${next.host}. If you mean it, write that address as the url.`,
      );
    url = next;
  }
  throw tooManyRedirects(url);
}

function checkAllowed({ avoids }: Session, { protocol, href, host }: URL): void {
  if (!/^https?:$/.test(protocol))
    throw new SourceError(`a link or a redirect leads to a ${protocol} address. Only http and https are requested.`);
  if (avoids?.(href))
    throw new SourceError(
      `the link leads to a page of ${host} that could change a subscription, which is never requested.`,
    );
}

function keepCookies(session: Session, url: URL, { headers: { "set-cookie": cookies } }: Answer): void {
  if (!cookies) return;
  session.cookies ??= newJar();
  for (const cookie of cookies) session.cookies.setCookieSync(cookie, url.href, { ignoreError: true });
  session.onCookies?.();
}

function redirectTarget(url: URL, location: string): URL {
  // Node reads header bytes as Latin-1; browsers read an address as UTF-8.
  const next = URL.parse(Buffer.from(location, "latin1").toString(), url.href);
  if (next) return next;
  throw new SourceError(
    `${url.host} redirects to something that is not an address. Open it in a browser, and write the address at which that arrives.`,
  );
}

function tooManyRedirects({ host }: URL): SourceError {
  return new SourceError(
    `${host} redirects more than the limit of ${LIMITS.redirects} times. It may want a cookie or a <login>.`,
  );
}

function headersFor({ home, headers: own, cookies }: Session, url: URL, more: Session["headers"], body: unknown) {
  const written = home && isSameOrigin(home, url) ? own : {};
  const headers: Record<string, string> = {
    "user-agent": USER_AGENT,
    accept: "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    ...written,
    ...more,
    "accept-encoding": ACCEPT_ENCODING,
  };
  if (body === undefined) delete headers["content-type"];
  const pairs = [written.cookie, more.cookie, cookies?.getCookieStringSync(url.href)].flatMap((list) =>
    list ? list.split(/;\s*/) : [],
  );
  if (pairs.length > 0)
    headers.cookie = [...new Map(pairs.map((pair) => [pair.split("=")[0], pair])).values()].join("; ");
  return headers;
}

const CURES: Record<number, string> = {
  401: 'It wants a login: add a <login>, or write user:password@ in the url, or send a <header name="Authorization">.',
  403: 'If a browser gets the page, it wants a <login>, fewer requests (pause="60") or another <header name="User-Agent">.',
  404: 'The page has moved or gone: check the url. If a browser shows it all the same, add status="404" to the <web>.',
  410: "The page has gone: check the url.",
  429: 'It wants fewer requests: add pause="60" to the <web>, or choose a slower schedule.',
};

const SERVER_FAULT = "The trouble is on its side, and it is tried again.";
const BOT_CHECK =
  "with a bot check, which InfoScraper does not get past. Look for a feed or a newsletter that it offers, or ask it to let you in.";

/** Throws unless the response is the page that was asked for. `accepted` is a status that counts as 200. */
export function expectPage({ status, headers, url, restsUntil: until }: Response, accepted?: number): void {
  const { host } = new URL(url);
  if (headers["cf-mitigated"] || /challenge|captcha/.test(`${headers["x-amzn-waf-action"]}`))
    throw new SourceError(`${host} answered ${status} ${BOT_CHECK}`, until);
  if ((status >= 200 && status < 300) || status === accepted) return;
  const cure = until
    ? `It asks for no requests until ${inUtc(until)}, and is tried again after that.`
    : (CURES[status] ?? (status >= 500 ? SERVER_FAULT : "Check the url, and any method, body and headers."));
  const answered = `${status} ${STATUS_CODES[status] ?? ""}`.trim();
  throw new SourceError(`${host} answered ${answered}. ${cure}`, until, status);
}
