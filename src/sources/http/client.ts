import { STATUS_CODES } from "node:http";
import type { CookieJar } from "tough-cookie";
import { lazy } from "../../base/lazy.ts";
import { VERSION } from "../../base/package.ts";
import { LIMITS } from "../../model/limits.ts";
import { SourceError } from "../failures.ts";
import { ACCEPT_ENCODING } from "./decompress.ts";
import { type Answer, exchange, type Question } from "./exchange.ts";
import { pausedUntil, politely } from "./manners.ts";

const toughCookie = lazy<typeof import("tough-cookie")>("tough-cookie");

export const USER_AGENT = `InfoScraper/${VERSION} (feed generator)`;

/** The requests of one source in one refresh. */
export interface Session {
  /** The address that the user wrote. Only its host may be private, and only its origin gets their headers. */
  home?: URL;
  headers: Record<string, string>;
  signal?: AbortSignal;
  /** Addresses that are never requested, not even by a redirect. */
  avoids?: (url: string) => boolean;
  cookies?: CookieJar;
}

export type Request = Partial<Pick<Question, "method" | "headers" | "body" | "wants">>;

export interface Response extends Answer {
  /** After redirects. */
  url: string;
}

/** Asks for an address, following redirects. Any status is an answer. */
export async function request(session: Session, address: string, options: Request = {}): Promise<Response> {
  let { method = "GET", body, headers = {} } = options;
  let url = new URL(address);
  let remaining = LIMITS.requestSeconds * 1000;
  for (let redirects = 0; redirects <= LIMITS.redirects; redirects++) {
    if (!/^https?:$/.test(url.protocol))
      throw new SourceError(`content led to a ${url.protocol} address. Only http and https are requested.`);
    if (session.avoids?.(url.href))
      throw new SourceError(
        `the link leads to a page of ${url.host} that could change a subscription, which is never requested.`,
      );
    url.username = url.password = "";
    const isTrusted = url.hostname === session.home?.hostname;
    const question = {
      url,
      method,
      body,
      isTrusted,
      headers: headersFor(session, url, headers, body),
      wants: options.wants,
      signal: session.signal,
    };
    const answer = await politely(url.host, async () => {
      const start = performance.now();
      const result = await exchange(question, remaining);
      remaining -= performance.now() - start;
      return result;
    });
    for (const cookie of answer.headers["set-cookie"] ?? []) {
      session.cookies ??= new (toughCookie().CookieJar)(undefined, { looseMode: true });
      session.cookies.setCookieSync(cookie, url.href, { ignoreError: true });
    }

    const { location } = answer.headers;
    if (![301, 302, 303, 307, 308].includes(answer.status) || !location) return { ...answer, url: url.href };
    // Node reads header bytes as Latin-1; browsers read an address as UTF-8.
    const next = URL.parse(Buffer.from(location, "latin1").toString(), url.href);
    if (!next) throw new SourceError(`${url.host} redirects to something that is not an address.`);
    if (next.origin !== url.origin)
      headers = Object.fromEntries(
        Object.entries(headers).filter(([name]) => !/^(?:cookie|authorization)$/.test(name)),
      );
    if (answer.status < 307) [method, body] = ["GET", undefined];
    else if (body && next.hostname !== url.hostname)
      throw new SourceError(
        `${url.host} redirects the request's body to ${next.host}. If you mean it, write that address in the source's url.`,
      );
    url = next;
  }
  throw new SourceError(
    `${url.host} redirects more than the limit of ${LIMITS.redirects} times. It may want a cookie or a login.`,
  );
}

function headersFor(
  { home, headers: own, cookies }: Session,
  url: URL,
  more: Record<string, string>,
  body: unknown,
): Record<string, string> {
  const isUpgrade = home?.protocol === "http:" && url.protocol === "https:" && url.host === home.host;
  const written = url.origin === home?.origin || isUpgrade ? own : {};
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
  401: 'It wants a login: send a <header name="Authorization"> or a Cookie.',
  403: "It blocks this request: it may want a login, or keep programs out.",
  404: "The page has moved or gone: check the url.",
  410: "The page has gone: check the url.",
  429: "It wants fewer requests: choose a slower schedule.",
};

/** Throws unless the response is the page that was asked for. */
export function expectPage({ status, headers, url }: Response): void {
  if (status >= 200 && status < 300) return;
  const { host } = new URL(url);
  const cure = headers["cf-mitigated"]
    ? "It blocks programs with a bot check."
    : (CURES[status] ?? (status >= 500 ? "The trouble is on its side." : ""));
  const until = pausedUntil(host);
  const advice = until ? `It asks for no requests until ${new Date(until).toISOString()}.` : cure;
  throw new SourceError(`${host} answered ${status} ${STATUS_CODES[status] ?? ""}. ${advice}`.trim(), until, status);
}
