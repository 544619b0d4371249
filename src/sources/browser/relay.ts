import type { BrowserContext, Request, Route } from "playwright-core";
import { messageOf } from "../../base/errors.ts";
import { escapeAttribute } from "../../html/escape.ts";
import type { Document, Login } from "../../model/index.ts";
import { expectPage, type Request as Options, type Response, request, type Session } from "../http/client.ts";
import { holdsPassword, isAtOrigin } from "../login/password.ts";
import { cookieChanges, cookiesIn, putInBrowser, putInJar } from "./cookies.ts";

/** Pictures matter only for the room that they take, and a failed one makes some pages swap its address. */
const BLANK_PICTURE =
  '<svg xmlns="http://www.w3.org/2000/svg" width="320" height="180"><rect width="320" height="180" fill="#ddd"/></svg>';

const HOP_HEADERS =
  /^(?::|host$|connection$|content-length$|content-encoding$|transfer-encoding$|sec-ch-ua|user-agent$|set-cookie$)/;

/** A request of the page for a document, a script or data, and what became of it. */
export interface Call {
  url: URL;
  /** By `performance.now()`. */
  began: number;
  isOpen: boolean;
  status?: number;
  failure?: string;
}

/** Answers a context's requests through our own client. */
export class Relay {
  readonly calls: Call[] = [];
  /** Says which navigations are not made. The page then stays as it is. */
  forbids?: (navigation: Request) => boolean;
  /** The login whose password has been typed, and an origin to which the page has tried to send it. */
  login?: Login;
  barredOrigin?: string;
  /** The answer to the next request, which has been fetched already. */
  first?: Document;
  /** Where redirects ended. A second request could get another answer: a form's error is often shown only once. */
  readonly #landings = new Map<string, Response>();

  constructor(
    private readonly context: BrowserContext,
    private readonly session: Session,
  ) {}

  async start(): Promise<void> {
    // To the page an error is a failed request, as in any browser.
    await this.context.route("**/*", (route) => this.#answer(route).catch(() => route.abort().catch(() => {})));
  }

  async #answer(route: Route): Promise<void> {
    const asked = route.request();
    const type = asked.resourceType();
    const { first } = this;
    this.first = undefined;
    if (first) return route.fulfill({ contentType: "text/html; charset=utf-8", body: first.text });
    if (type === "image") return route.fulfill({ contentType: "image/svg+xml", body: BLANK_PICTURE });
    if (["media", "font", "ping", "eventsource"].includes(type)) return route.abort();
    if (asked.isNavigationRequest() && this.forbids?.(asked)) return route.fulfill({ status: 204 });

    const call: Call = { url: new URL(asked.url()), began: performance.now(), isOpen: true };
    if (["document", "script", "xhr", "fetch"].includes(type)) this.calls.push(call);
    try {
      const response = await this.#responseTo(asked);
      call.status = response.status;
      call.failure = failureOf(response);
      await this.#fulfil(route, response);
    } catch (error) {
      if (call.status === undefined) call.failure = messageOf(error);
      throw error;
    } finally {
      call.isOpen = false;
    }
  }

  #fulfil(route: Route, response: Response): Promise<void> {
    const asked = route.request();
    const landing = withoutHash(response.url);
    const { status, headers, body } = response;
    if (!asked.isNavigationRequest() || landing === withoutHash(asked.url()))
      return route.fulfill({ status, headers: withoutHopHeaders(headers), body });
    // The browser would not let us relay the request that follows a real redirect.
    this.#landings.set(landing, response);
    return route.fulfill({
      contentType: "text/html",
      body: `<meta name="referrer" content="no-referrer"><meta http-equiv="refresh" content="0;url=${escapeAttribute(response.url)}">`,
    });
  }

  async #responseTo(asked: Request): Promise<Response> {
    const url = withoutHash(asked.url());
    const landed = asked.isNavigationRequest() && asked.method() === "GET" && this.#landings.get(url);
    if (landed && this.#landings.delete(url)) return landed;

    const headers = withoutHopHeaders(await asked.allHeaders());
    // The browser sees no hop of a redirect, so a jar stands in for it: to send each hop's cookies, and take those set.
    const cookies = putInJar(headers.cookie || asked.isNavigationRequest() ? await this.context.cookies() : []);
    const before = cookiesIn(cookies);
    const options = { method: asked.method(), headers, body: asked.postDataBuffer() ?? undefined };
    try {
      return await this.#request({ ...this.session, cookies, onCookies: undefined }, url, options);
    } finally {
      const changes = cookieChanges(before, cookiesIn(cookies));
      await putInBrowser(changes, this.context);
      // A site may replace a login's cookie at any request, and then accepts only the new one.
      if (this.session.cookies) putInJar(changes, this.session.cookies);
      if (changes.length > 0) this.session.onCookies?.();
    }
  }

  /** Once a password has been typed, no request or redirect may carry it to another origin than the login's. */
  async #request(session: Session, url: string, options: Options): Promise<Response> {
    const { login } = this;
    if (!login) return request(session, url, options);
    const isIn = (text: string) => holdsPassword(text, login.password);
    const isCarried = [url, String(options.body ?? ""), ...Object.values(options.headers ?? {})].some(isIn);
    let barred: string | undefined;
    const avoids = (hop: string) => {
      if (!isAtOrigin(login.url, hop) && (isCarried || isIn(hop))) barred = hop;
      return barred !== undefined || (session.avoids?.(hop) ?? false);
    };
    return request({ ...session, avoids }, url, options).catch((error) => {
      // A login may well redirect to another origin, which is then asked without the body and the headers.
      if (barred && !isIn(barred) && isAtOrigin(login.url, url)) return this.#request(session, barred, {});
      if (barred) this.barredOrigin = new URL(barred).origin;
      throw error;
    });
  }
}

const withoutHash = (url: string) => url.replace(/#.*/s, "");

function failureOf(response: Response): string | undefined {
  try {
    if (response.status >= 400) expectPage(response);
  } catch (error) {
    return messageOf(error);
  }
}

function withoutHopHeaders(headers: Record<string, string | string[] | undefined>): Record<string, string> {
  const kept = Object.entries(headers).filter(([name]) => !HOP_HEADERS.test(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, [value].flat().join("\n")]));
}
