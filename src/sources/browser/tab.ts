/** A page in a browser context of its own: its time limit, waiting for it, and the real cause when it ends early. */
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { Browser, BrowserContext, Page } from "playwright-core";
import { messageOf } from "../../base/errors.ts";
import type { Document } from "../../model/index.ts";
import { LIMITS, megabytes } from "../../model/limits.ts";
import { SourceError } from "../failures.ts";
import { type Session, USER_AGENT } from "../http/client.ts";
import { withBrowser } from "./chromium.ts";
import { cookiesIn, putInBrowser } from "./cookies.ts";
import { settle, snapshot } from "./in-page.ts";
import { type Call, Relay } from "./relay.ts";

export interface Tab {
  page: Page;
  relay: Relay;
  /** How long the page may take to change while it has no request open, in milliseconds. */
  patience: number;
  /** Does one piece of work within a time limit of its own. Whatever goes wrong is thrown as a SourceError. */
  timed<Result>(work: () => Promise<Result>): Promise<Result>;
}

type Work<Result> = (tab: Tab) => Promise<Result>;

const MEMORY = "The usual cause is too little memory: free some, or render fewer feeds at the same time.";

const tabs = pLimit(3);

export function withTab<Result>(session: Session, patience: number, work: Work<Result>) {
  return tabs(() => {
    // A page that waited for a tab must not start the browser again after a stop.
    session.signal?.throwIfAborted();
    return withBrowser((browser) => runTab(browser, session, patience, work));
  });
}

async function runTab<Result>(browser: Browser, session: Session, patience: number, work: Work<Result>) {
  let context: BrowserContext | undefined;
  let relay: Relay | undefined;
  const ending = new AbortController();
  const ended = once(ending.signal, "abort").then(() => Promise.reject(ending.signal.reason));
  ended.catch(() => {});
  const end = (cause: string) => ending.abort(new SourceError(cause));
  const onStop = () => end("it was stopped.");
  const onExit = () => end(`Chromium crashed or was killed, which is no fault of the site. ${MEMORY}`);

  async function timed<Value>(step: () => Promise<Value>): Promise<Value> {
    const timer = setTimeout(() => end(tooSlow(relay)), LIMITS.requestSeconds * 1000);
    try {
      return await Promise.race([ended, step()]);
    } catch (error) {
      // A call can fail of a crash just before the crash is announced.
      await Promise.race([ended, sleep(100)]);
      if (error instanceof SourceError) throw error;
      throw new SourceError(
        `Chromium could not show it (${messageOf(error).slice(0, 200)}). If this goes on, update Chromium.`,
      );
    } finally {
      clearTimeout(timer);
    }
  }

  session.signal?.addEventListener("abort", onStop);
  browser.on("disconnected", onExit);
  try {
    // The stop may have come while the browser started.
    session.signal?.throwIfAborted();
    if (!browser.isConnected()) onExit();
    const tab = await timed(async () => {
      context = await browser.newContext({
        userAgent: USER_AGENT,
        viewport: { width: 1280, height: 900 },
        serviceWorkers: "block",
        acceptDownloads: false,
        storageState: session.storage && { cookies: [], origins: session.storage },
      });
      await putInBrowser(cookiesIn(session.cookies), context);
      relay = new Relay(context, { ...session, signal: ending.signal });
      await relay.start();
      const page = await context.newPage();
      page.on("crash", () => end(`Chromium's tab crashed or was killed. ${MEMORY}`));
      return { page, relay, patience, timed };
    });
    return await work(tab);
  } finally {
    session.signal?.removeEventListener("abort", onStop);
    browser.off("disconnected", onExit);
    ending.abort();
    // Closing the context is the one thing that stops a script's endless loop.
    await context?.close().catch(() => {});
  }
}

function tooSlow(relay: Relay | undefined): string {
  const cause =
    describeCall(relay?.calls.findLast(({ isOpen }) => isOpen)) ??
    "A script of the page may never end, or this machine is too busy: try it in a browser, or without render.";
  return `rendering took longer than the limit of ${LIMITS.requestSeconds} s. ${cause}`;
}

/** What to say of a request that has failed or is still open. */
export function describeCall(call: Call | undefined): string | undefined {
  if (call?.failure) return `A request of the page failed: ${call.failure}`;
  return call && `The page was still waiting for ${call.url.host}: check that it is up.`;
}

/** A page may poll, or keep a request open for ever, so every wait has a limit. In milliseconds. */
const [LONGEST_CALMING, LONGEST_WAIT] = [8000, 20_000];
/** After so many requests a page is likely polling, and its answers no longer earn it more time. */
const MOST_AWAITED = 5;

/** Waits until the calls are answered, and the page has then been unchanged for `quiet` milliseconds. */
export async function calmDown({ page }: Tab, calls: () => Call[], quiet = 300): Promise<void> {
  const awaited = calls();
  while (awaited.some(({ isOpen, began }) => isOpen && performance.now() < began + LONGEST_CALMING))
    await page.waitForTimeout(50);
  await page.evaluate(settle, { quiet, longest: Math.min(4 * quiet, 2000) }).catch(() => page.waitForLoadState());
}

/**
 * Waits until the condition holds, and still does once the page has calmed down. False if that has not happened within
 * the tab's patience, which counts from the last answer to the calls.
 */
export async function until(tab: Tab, calls: () => Call[], holds: () => Promise<boolean>, quiet?: number) {
  const latest = performance.now() + LONGEST_WAIT;
  for (let end = performance.now() + tab.patience; ; await tab.page.waitForTimeout(100)) {
    const isLastLook = performance.now() > end;
    if (await holds()) {
      const { length } = calls();
      await calmDown(tab, calls, quiet);
      // An answer may have led to further requests, as a redirect does.
      if (calls().length > length) await calmDown(tab, calls, quiet);
      if (await holds()) return true;
    }
    const open = performance.now() < latest ? calls().findIndex(({ isOpen }) => isOpen) : -1;
    if (open < 0 && isLastLook) return false;
    if (open >= 0 && open < MOST_AWAITED) end = performance.now() + tab.patience;
  }
}

/** The page as it stands now. */
export async function capture(page: Page, withFrames = false): Promise<Document> {
  const { html, boxes } = await page.evaluate(snapshot, withFrames);
  if (html.length > LIMITS.responseBytes)
    throw new SourceError(
      `it grew past the limit of ${megabytes(LIMITS.responseBytes)} for a page. Read fewer pages, or a shorter list.`,
    );
  return { kind: "html", text: html, url: page.url(), boxes };
}
