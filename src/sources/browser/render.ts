import { messageOf } from "../../base/errors.ts";
import type { Box, Document, Pattern } from "../../model/index.ts";
import { SourceError } from "../failures.ts";
import type { Session } from "../http/client.ts";
import { drawFrames, hasContent, settle } from "./in-page.ts";
import { type LoadedDocument, loadMore } from "./more.ts";
import { capture, describeCall, type Tab, withTab } from "./tab.ts";

export interface RenderOptions extends Partial<Pick<Tab, "patience">> {
  wait?: string;
  /** How many loads there may be, the first included. */
  pages?: number;
  next?: Pattern;
  /** It is watched as one thing, with its own frames and all that its further loads show. */
  isWatched?: boolean;
  /** Asks for a picture of the page, with these groups of boxes framed. */
  frames?: (rendered: Document) => Box[][];
}

interface Rendered {
  document: LoadedDocument;
  picture?: Buffer;
}

/** A saved page without an address is shown at one that nothing answers. */
const NO_ADDRESS = "http://page.invalid/";
const WAIT_SECONDS = 20;

/** A page as Chromium shows it after its scripts ran. */
export function render(document: Document, session: Session, options: RenderOptions): Promise<Rendered> {
  const { wait, pages = 1, next, frames, isWatched = false, patience = 3000 } = options;
  return withTab(session, patience, async (tab) => {
    const shown = await tab.timed(() => show(tab, document, wait, isWatched));
    const loaded = pages > 1 ? await loadMore(tab, shown, pages, next, isWatched) : shown;
    session.signal?.throwIfAborted();
    const rendered = { ...loaded, url: document.url && loaded.url, guessedEncoding: document.guessedEncoding };
    if (!frames) return { document: rendered };
    const picture = await tab.timed(async () => {
      await tab.page.evaluate(drawFrames, frames(rendered));
      return tab.page.screenshot({ fullPage: true });
    });
    return { document: rendered, picture };
  });
}

async function show(tab: Tab, document: Document, wait: string | undefined, isWatched: boolean): Promise<Document> {
  const { page, relay } = tab;
  relay.first = document;
  await page.goto(document.url ?? NO_ADDRESS, { waitUntil: "commit" });
  if (wait) await waitFor(tab, wait);
  // Some pages never stop asking for things, and some leave for another while they settle.
  await page.waitForLoadState("networkidle", { timeout: wait ? 2000 : 10_000 }).catch(() => {});
  if (!wait) await page.waitForFunction(hasContent, undefined, { timeout: tab.patience }).catch(() => {});
  await page.evaluate(settle, { quiet: 300, longest: 2000 }).catch(() => page.waitForLoadState());
  if (page.url().startsWith("chrome-error:"))
    throw new SourceError(`its script left for a page that could not be read. ${causeIn(tab) ?? "Check the url."}`);
  return capture(page, isWatched);
}

async function waitFor(tab: Tab, wait: string): Promise<void> {
  try {
    await tab.page.waitForSelector(`css=${wait}`, { state: "attached", timeout: WAIT_SECONDS * 1000 });
  } catch (error) {
    if (/while parsing|not a valid selector/.test(messageOf(error)))
      throw new SourceError(`wait="${wait}" is not a CSS selector that Chromium knows. Correct it.`);
    if ((error as Error).name !== "TimeoutError") throw error;
    const cause = causeIn(tab) ?? "The page may have changed, or may block programs: check the selector.";
    throw new SourceError(`nothing matching wait="${wait}" appeared within ${WAIT_SECONDS} s. ${cause}`);
  }
}

/** What went wrong with the page's requests. Those to its own origin are the likelier cause. */
function causeIn({ page, relay }: Tab): string | undefined {
  const troubled = relay.calls.filter(({ isOpen, failure }) => isOpen || failure);
  return describeCall(troubled.findLast(({ url }) => page.url().startsWith(`${url.origin}/`)) ?? troubled.at(-1));
}
