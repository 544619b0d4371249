/** Carries cookies, with their attributes, between our jar and Chromium's. */
import type { BrowserContext, Cookie } from "playwright-core";
import type { CookieJar } from "tough-cookie";
import { lazy } from "../../base/lazy.ts";
import { newJar } from "../http/client.ts";

const toughCookie = lazy<typeof import("tough-cookie")>("tough-cookie");

/** Chromium's expiry for a cookie that has none. */
const NEVER = -1;
/** A second after 1970. Setting a cookie that has expired is how one is removed. */
const LONG_AGO = 1;
/** Chromium keeps none for longer, and refuses a date that is far beyond. */
const LONGEST_SECONDS = 400 * 86_400;

export function cookiesIn(jar: CookieJar | undefined): Cookie[] {
  return (jar?.serializeSync()?.cookies ?? []).flatMap((stored) => {
    const cookie = toughCookie().Cookie.fromJSON(stored);
    if (!cookie?.key || !cookie.domain) return [];
    // Max-Age would otherwise count from the cookie's last use.
    const expiry = cookie.expiryTime(cookie.creation instanceof Date ? cookie.creation : undefined) ?? Infinity;
    if (expiry <= Date.now()) return [];
    return {
      name: cookie.key,
      value: cookie.value,
      domain: cookie.hostOnly ? bracketed(cookie.domain) : `.${cookie.domain}`,
      path: cookie.path ?? "/",
      expires: expiry === Infinity ? NEVER : Math.floor(expiry / 1000),
      httpOnly: cookie.httpOnly,
      secure: cookie.secure,
      sameSite: cookie.sameSite === "strict" ? "Strict" : cookie.sameSite === "none" && cookie.secure ? "None" : "Lax",
    };
  });
}

const bracketed = (host: string) => (host.includes(":") ? `[${host}]` : host);

export function putInJar(cookies: Cookie[], jar?: CookieJar): CookieJar {
  const target = jar ?? newJar();
  for (const { name, value, domain, path, expires, httpOnly, secure, sameSite } of cookies) {
    const host = domain.replace(/^\./, "");
    const cookie = new (toughCookie().Cookie)({
      key: name,
      value,
      domain: host === domain ? null : host,
      path,
      expires: expires === NEVER ? "Infinity" : new Date(expires * 1000),
      httpOnly,
      secure,
      sameSite: sameSite?.toLowerCase(),
    });
    // As text, since a jar from the ES module of tough-cookie does not know the CommonJS one's cookies.
    target.setCookieSync(cookie.toString(), `https://${host}/`, { ignoreError: true });
  }
  return target;
}

export async function putInBrowser(cookies: Cookie[], context: BrowserContext): Promise<void> {
  const latest = Date.now() / 1000 + LONGEST_SECONDS;
  // One at a time, since a cookie that Chromium refuses would take the others with it.
  for (const cookie of cookies)
    await context.addCookies([{ ...cookie, expires: Math.min(cookie.expires, latest) }]).catch(() => {});
}

/** The cookies to set so that `before` becomes `after`. */
export function cookieChanges(before: Cookie[], after: Cookie[]): Cookie[] {
  const keyOf = ({ name, domain, path }: Cookie) => `${domain} ${path} ${name}`;
  const [old, kept] = [new Set(before.map((cookie) => JSON.stringify(cookie))), new Set(after.map(keyOf))];
  return [
    ...before.filter((cookie) => !kept.has(keyOf(cookie))).map((cookie) => ({ ...cookie, expires: LONG_AGO })),
    ...after.filter((cookie) => !old.has(JSON.stringify(cookie))),
  ];
}
