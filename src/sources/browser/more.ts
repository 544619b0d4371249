/** A list's further loads in one tab: by scrolling, or by pressing its button. */
import type { Document, Pattern } from "../../model/index.ts";
import { SourceError } from "../failures.ts";
import { findControl, readCells, scrollOn, type Wanted } from "./in-list.ts";
import { settle } from "./in-page.ts";
import { LABELS } from "./labels.ts";
import type { Call } from "./relay.ts";
import { capture, type Tab } from "./tab.ts";

export interface LoadedDocument extends Document {
  further?: Further;
}

export interface Further {
  /** How many loads there were, the first included. */
  loads: number;
  /** Where a load took rows away, the page as it was afterwards. A list that only grows needs none. */
  documents: Document[];
  /** `<next>` names a button, so what it matches is no address. */
  isNextAButton: boolean;
  /** Why the load after these failed. */
  failure?: string;
}

type Cells = Record<string, string[]>;

/** How long a page that asks for nothing may take to show more, in milliseconds. */
const PATIENCE = 3000;
/** How long a request is awaited that may have nothing to do with the list. */
const ASIDE = 8000;

/** What to press in the tab, which stays on its site from here on. There is nothing where `<next>` builds an address. */
function prepare({ page, relay }: Tab, next: Pattern | undefined): Wanted | undefined {
  const { matcher, attribute, value, narrow } = next ?? {};
  const named = matcher?.kind === "css" || matcher?.kind === "xpath" ? matcher : undefined;
  if (next && (!named || attribute || value || narrow)) return undefined;
  const { origin } = new URL(page.url());
  relay.forbids = (navigation) =>
    navigation.method() !== "GET" || new URL(navigation.url()).origin !== origin || page.context().pages().length > 1;
  return { ...LABELS, named, presses: false };
}

/** A watched page after its further loads. What a load has replaced stays, before it. Half of it would pass for a change, so a failure fails all. */
export async function uncover(tab: Tab, first: Document, pages: number, next?: Pattern): Promise<Document> {
  const { page } = tab;
  const wanted = prepare(tab, next);
  if (!wanted || (next && (await tab.timed(() => page.evaluate(findControl, wanted))) === "link"))
    throw new SourceError(
      "a <watch> stays on its page, so its <next> must name a button. Give another page a <web> of its own.",
    );
  const texts = [first.text];
  const loadOne = async () => {
    const before = await page.evaluate(readCells);
    const seen = new Set(Object.values(before).flat());
    const isNew = (now: Cells, isPressed: boolean) =>
      isPressed
        ? Object.values(now)
            .flat()
            .some((cell) => !seen.has(cell))
        : !next && hasNewRows(before, now, seen);
    const hasMore = await advance(tab, wanted, isNew);
    const kept = new Set(Object.values(await page.evaluate(readCells)).flat());
    // One cell that has gone may be a clock, or "Loading".
    if (!hasMore || [...seen].filter((cell) => !kept.has(cell)).length < 2) texts.pop();
    texts.push((await capture(page, true)).text);
    return hasMore;
  };
  for (let loads = 1; loads < pages && (await tab.timed(loadOne)); ) loads++;
  return { kind: "html", url: first.url, text: texts.join("") };
}

export async function loadMore(tab: Tab, first: Document, pages: number, next?: Pattern): Promise<LoadedDocument> {
  const wanted = prepare(tab, next);
  if (!wanted) return first;
  const { page } = tab;
  const documents = [first];
  const further: Omit<Further, "documents"> = { loads: 1, isNextAButton: false };
  const seen = new Set<string>();
  const loadOne = async () => {
    const control = await page.evaluate(findControl, wanted);
    if (control === "link") return undefined;
    further.isNextAButton ||= wanted.named !== undefined && control !== "none";
    const before = await page.evaluate(readCells);
    for (const cell of Object.values(before).flat()) seen.add(cell);
    if (!(await advance(tab, wanted, (now) => hasNewRows(before, now, seen)))) return undefined;
    return { isReplaced: hasLostRows(before, await page.evaluate(readCells)), document: await capture(page) };
  };
  try {
    for (; further.loads < pages; further.loads++) {
      const load = await tab.timed(loadOne);
      if (!load) break;
      if (!load.isReplaced) documents.pop();
      documents.push(load.document);
    }
  } catch (error) {
    further.failure = (error as SourceError).message;
  }
  // The first keeps its address, though the page may have put the number of the load in it.
  return { ...(documents[0] as Document), url: first.url, further: { ...further, documents: documents.slice(1) } };
}

/** Only what a page repeats counts, so that a spinner or a clock is no row. */
function hasNewRows(before: Cells, now: Cells, seen: Set<string>): boolean {
  return Object.entries(now).some(([path, cells]) => {
    const [had, fresh] = [before[path]?.length ?? 0, new Set(cells.filter((cell) => !seen.has(cell))).size];
    return fresh > 0 && (had > 1 || fresh > 1 || (had === 1 && cells.length > 1));
  });
}

function hasLostRows(before: Cells, now: Cells): boolean {
  const kept = new Set(Object.values(now).flat());
  return Object.entries(before).some(
    ([path, cells]) => Math.max(cells.length, now[path]?.length ?? 0) > 1 && cells.some((cell) => !kept.has(cell)),
  );
}

/** Makes the page show new rows. False if it has no more. */
async function advance(
  { page, relay }: Tab,
  wanted: Wanted,
  isNew: (now: Cells, isPressed: boolean) => boolean,
): Promise<boolean> {
  const earlier = relay.calls.slice();
  // A request to an origin that has given the page nothing so far is for adverts or statistics.
  const origins = new Set(earlier.filter(({ failure }) => !failure).map(({ url }) => url.origin));
  origins.add(new URL(page.url()).origin);
  const calls = () => relay.calls.slice(earlier.length).filter(({ url }) => origins.has(url.origin));
  const isBusy = () => calls().some(({ isOpen }) => isOpen);
  let isPressed = false;
  // Reading fails while the page is being replaced by the next.
  const hasNews = async () => isNew(await page.evaluate(readCells).catch(() => ({})), isPressed);
  const awaited = new Set<Call>();
  const awaitAnswers = async () => {
    const fresh = calls().filter((call) => !awaited.has(call));
    for (const call of fresh) awaited.add(call);
    for (const end = performance.now() + ASIDE; fresh.some(({ isOpen }) => isOpen) && performance.now() < end; )
      await page.waitForTimeout(50);
    if (fresh.length > 0) await page.evaluate(settle, 1000).catch(() => {});
  };
  const hasLoaded = async () => {
    if (!(await hasNews())) return false;
    await awaitAnswers();
    await page.evaluate(settle, 2000).catch(() => page.waitForLoadState());
    return hasNews();
  };

  for (let isMoving = true; isMoving; ) {
    isMoving = await page.evaluate(scrollOn);
    await awaitAnswers();
    if (await hasLoaded()) return true;
  }
  const press = async () => {
    const control = await page.evaluate(findControl, { ...wanted, presses: true });
    if (control === "unsafe")
      throw new SourceError(
        "<next> names a button that submits a form, which is never pressed. Build the next page's address with its value attribute.",
      );
    return control === "button";
  };
  const start = performance.now();
  for (let end = start + PATIENCE; performance.now() < end || isBusy(); await page.waitForTimeout(100)) {
    // A button may stay disabled for a moment after the load before.
    if (!isPressed && !isBusy() && (await press())) [isPressed, end] = [true, performance.now() + PATIENCE];
    if (await hasLoaded()) return true;
    // An answer takes a moment to be shown, but a page that polls must not keep us for ever.
    if (isBusy() && calls().length < 5) end = Math.max(end, performance.now() + 1000);
  }
  if (await hasLoaded()) return true;
  // Some lists end with a 400 or a 404.
  const failed = calls().find(({ failure, status }) => failure && ![400, 404, 410, 416].includes(status ?? 0));
  if (failed) throw new SourceError(failed.failure as string);
  return false;
}
