import type { BrowserContext, Request, Route } from "playwright-core";
import { messageOf } from "../../base/errors.ts";
import { escapeAttribute } from "../../html/escape.ts";
import type { Document } from "../../model/index.ts";
import { expectPage, type Request as Options, type Response, request, type Session } from "../http/client.ts";
import { changesBetween, cookiesIn, putInBrowser, putInJar } from "./cookies.ts";

/** Pictures matter only for the room that they take, and a failed one makes some pages swap its address. */
const BLANK_PICTURE =
  '<svg xmlns="http://www.w3.org/2000/svg" width="320" height="180"><rect width="320" height="180" fill="#ddd"/></svg>';

const HOP_HEADERS =
  /^(?::|host$|connection$|content-length$|content-encoding$|transfer-encoding$|sec-ch-ua|user-agent$|set-cookie$)/;

/** A request of the page for a document, a script or data, and what became of it. */
export interface Call {
  url: URL;
  isOpen: boolean;
  status?: number;
  failure?: string;
}

/** Keeps a secret to the addresses that may have it. */
export interface Confinement {
  isIn(text: string): boolean;
  mayGoTo(url: string): boolean;
  onRefusal(url: string): void;
}

/** Answers a context's requests through our own client. */
export class Relay {
  readonly calls: Call[] = [];
  /** Says which navigations are not made. The page then stays as it is. */
  forbids?: (navigation: Request) => boolean;
  secret?: Confinement;
  /** The answer to the next request, which has been fetched already. */
  first?: Document;
  /** Where redirects ended. A second request could get another answer: a form's error is often shown only once. */
  readonly #landings = new Map<string, Response>();

  private constructor(
    private readonly context: BrowserContext,
    private readonly session: Session,
  ) {}

  static async start(context: BrowserContext, session: Session): Promise<Relay> {
    const relay = new Relay(context, session);
    // To the page an error is a failed request, as in any browser.
    await context.route("**/*", (route) => relay.#answer(route).catch(() => route.abort().catch(() => {})));
    return relay;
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

    const call: Call = { url: new URL(asked.url()), isOpen: true };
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
    if (!asked.isNavigationRequest() || landing === withoutHash(asked.url()))
      return route.fulfill({
        status: response.status,
        headers: withoutHopHeaders(response.headers),
        body: response.body,
      });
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
      const changes = changesBetween(before, cookiesIn(cookies));
      await putInBrowser(changes, this.context);
      // A site may replace a login's cookie at any request, and then accepts only the new one.
      if (this.session.cookies) putInJar(changes, this.session.cookies);
      if (changes.length > 0) this.session.onCookies?.();
    }
  }

  async #request(session: Session, url: string, options: Options): Promise<Response> {
    const { secret } = this;
    if (!secret) return request(session, url, options);
    const isCarried = [url, String(options.body ?? ""), ...Object.values(options.headers ?? {})].some(secret.isIn);
    let barred: string | undefined;
    const avoids = (hop: string) => {
      if (!secret.mayGoTo(hop) && (isCarried || secret.isIn(hop))) barred = hop;
      return barred !== undefined || (session.avoids?.(hop) ?? false);
    };
    try {
      return await request({ ...session, avoids }, url, options);
    } catch (error) {
      if (!barred) throw error;
      // A login may well redirect to another origin, which is then asked without the body and the headers.
      if (!secret.isIn(barred) && secret.mayGoTo(url)) return this.#request(session, barred, {});
      secret.onRefusal(barred);
      throw error;
    }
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
