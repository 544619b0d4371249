import pLimit from "p-limit";
import type { Browser, BrowserContext } from "playwright-core";
import { messageOf } from "../../base/errors.ts";
import type { Box, Document, Pattern } from "../../model/index.ts";
import { LIMITS, megabytes } from "../../model/limits.ts";
import { SourceError } from "../failures.ts";
import { type Session, USER_AGENT } from "../http/client.ts";
import { withBrowser } from "./chromium.ts";
import { drawFrames, hasContent, settle, snapshot } from "./in-page.ts";
import { relayRequests } from "./relay.ts";

export interface RenderOptions {
  wait?: string;
  pages?: number;
  next?: Pattern;
  /** Asks for a picture of the page, with these groups of boxes framed. */
  frames?: (rendered: Document) => Box[][];
}

export interface Rendered {
  document: Document;
  picture?: Buffer;
}

/** A saved page without an address is shown at one that nothing answers. */
const NO_ADDRESS = "http://page.invalid/";

const tabs = pLimit(3);

/** A page as Chromium shows it after its scripts ran. */
export function render(document: Document, session: Session, options: RenderOptions): Promise<Rendered> {
  return tabs(() => {
    // A page that waited for a tab must not start the browser again after a stop.
    session.signal?.throwIfAborted();
    return withBrowser((browser) => renderIn(browser, document, session, options));
  });
}

async function renderIn(
  browser: Browser,
  document: Document,
  session: Session,
  options: RenderOptions,
): Promise<Rendered> {
  const context = await browser.newContext({
    userAgent: USER_AGENT,
    viewport: { width: 1280, height: 900 },
    serviceWorkers: "block",
    acceptDownloads: false,
  });
  const finished = new AbortController();
  // Closing the context is the one thing that stops a script's endless loop.
  const close = () => {
    finished.abort();
    return context.close().catch(() => {});
  };
  const timer = setTimeout(close, LIMITS.requestSeconds * 1000);
  session.signal?.addEventListener("abort", close);
  try {
    // The stop may have come while the browser started.
    session.signal?.throwIfAborted();
    return await visit(context, document, { ...session, signal: finished.signal }, options);
  } catch (error) {
    if (finished.signal.aborted)
      throw new SourceError(`rendering took longer than the limit of ${LIMITS.requestSeconds} s.`);
    throw error instanceof SourceError
      ? error
      : new SourceError(`Chromium could not show it: ${messageOf(error).slice(0, 200)}`);
  } finally {
    clearTimeout(timer);
    session.signal?.removeEventListener("abort", close);
    await close();
  }
}

async function visit(
  context: BrowserContext,
  document: Document,
  session: Session,
  { wait, frames }: RenderOptions,
): Promise<Rendered> {
  const url = document.url ?? NO_ADDRESS;
  const cookies = session.cookies?.getCookiesSync(url) ?? [];
  await context.addCookies(
    cookies.filter(({ key }) => key).map(({ key, value }) => ({ name: key, value, url: new URL(url).origin })),
  );
  await relayRequests(context, document, session);
  const page = await context.newPage();
  await page.goto(url, { waitUntil: "commit" });
  if (wait) {
    await page.waitForSelector(`css=${wait}`, { state: "attached", timeout: 20_000 }).catch(() => {
      throw new SourceError(
        `nothing matching wait="${wait}" appeared within 20 s. The page may have changed, or may block programs.`,
      );
    });
  }
  // Some pages never stop asking for things, and some leave for another while they settle.
  await page.waitForLoadState("networkidle", { timeout: wait ? 2000 : 10_000 }).catch(() => {});
  if (!wait) await page.waitForFunction(hasContent, undefined, { timeout: 3000 }).catch(() => {});
  await page.evaluate(settle, 2000).catch(() => page.waitForLoadState());

  const { html, boxes } = await page.evaluate(snapshot);
  if (html.length > LIMITS.responseBytes)
    throw new SourceError(`it grew past the limit of ${megabytes(LIMITS.responseBytes)} for a page.`);
  const rendered: Document = { kind: "html", text: html, url: document.url && page.url(), boxes };
  if (!frames) return { document: rendered };
  await page.evaluate(drawFrames, frames(rendered));
  return { document: rendered, picture: await page.screenshot({ fullPage: true }) };
}
