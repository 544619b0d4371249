/** A list's further loads in one tab: by scrolling, or by pressing its button. */
import { messageOf } from "../../base/errors.ts";
import type { Document, Pattern } from "../../model/index.ts";
import { SourceError } from "../failures.ts";
import { findControl, readCells, scrollOn, type Wanted } from "./in-list.ts";
import { LABELS } from "./labels.ts";
import { calmDown, capture, describeCall, type Tab, until } from "./tab.ts";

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

/** Some lists end with an error in place of an empty load. */
const END_STATUSES = [400, 404, 410, 416];

type Cells = Record<string, string[]>;

/** The page after up to `pages` loads. A watched page stays one document, in which what a load replaced comes first. */
export async function loadMore(tab: Tab, first: Document, pages: number, next?: Pattern, isWatched = false) {
  const { page, relay } = tab;
  const { origin } = new URL(page.url());
  relay.forbids = (navigation) =>
    navigation.method() !== "GET" || new URL(navigation.url()).origin !== origin || page.context().pages().length > 1;
  const wanted = controlNamedBy(next);
  const documents = [first];
  const further: Omit<Further, "documents"> = { loads: 1, isNextAButton: false };
  const seen = new Set<string>();

  const loadOne = async () => {
    const control = wanted ? await page.evaluate(findControl, wanted) : "link";
    if (control === "link" && isWatched && next && further.loads === 1) throw new SourceError(WATCH_STAYS);
    if (!wanted || (control === "link" && !isWatched)) return false;
    further.isNextAButton ||= next !== undefined && control !== "none";
    const before = await page.evaluate(readCells);
    for (const cell of allOf(before)) seen.add(cell);
    const isNew = (now: Cells, isPressed: boolean) => {
      // On a watched page, a button may uncover any text, and not only rows.
      if (isWatched && (isPressed || next)) return isPressed && allOf(now).some((cell) => !seen.has(cell));
      return hasNewRows(before, now, seen);
    };
    const hasMore = await advance(tab, wanted, isNew);
    const isReplaced = (isWatched ? hasLostText : hasLostRows)(before, await page.evaluate(readCells));
    // Scrolling may have filled in a watched page's text, although it brought no rows.
    if (!hasMore && (isReplaced || !isWatched)) return false;
    documents[documents.length - (isReplaced ? 0 : 1)] = await capture(page, isWatched);
    return hasMore;
  };
  try {
    while (further.loads < pages && (await tab.timed(loadOne))) further.loads++;
  } catch (error) {
    // Half of a watched page would pass for a change.
    if (isWatched) throw error;
    further.failure = messageOf(error);
  }
  // The first keeps its address, though the page may have put the number of the load in it.
  const [shown = first, ...later] = documents;
  if (isWatched) return { kind: "html" as const, url: first.url, text: documents.map(({ text }) => text).join("") };
  return { ...shown, url: first.url, further: { ...further, documents: later } };
}

const WATCH_STAYS =
  "a <watch> stays on its page, so its <next> must name a button. Give another page a <web> of its own.";

/** What to look for in the page. There is nothing where `<next>` builds an address. */
function controlNamedBy(next: Pattern | undefined): Wanted | undefined {
  const { matcher, attribute, value, narrow } = next ?? {};
  const named = matcher?.kind === "css" || matcher?.kind === "xpath" ? matcher : undefined;
  return next && (!named || attribute || value || narrow) ? undefined : { ...LABELS, named, presses: false };
}

const allOf = (cells: Cells) => Object.values(cells).flat();

/** Only a path with several cells counts, so that a spinner or a clock is no row. */
function hasNewRows(before: Cells, now: Cells, seen: Set<string>): boolean {
  return Object.entries(now).some(([path, cells]) => {
    const [had, fresh] = [before[path]?.length ?? 0, new Set(cells.filter((cell) => !seen.has(cell))).size];
    return fresh > 0 && (had > 1 || fresh > 1 || (had === 1 && cells.length > 1));
  });
}

function hasLostRows(before: Cells, now: Cells): boolean {
  const kept = new Set(allOf(now));
  return Object.entries(before).some(
    ([path, cells]) => Math.max(cells.length, now[path]?.length ?? 0) > 1 && cells.some((cell) => !kept.has(cell)),
  );
}

/** One cell that has gone may be a clock, or "Loading". */
function hasLostText(before: Cells, now: Cells): boolean {
  const kept = new Set(allOf(now));
  return new Set(allOf(before).filter((cell) => !kept.has(cell))).size > 1;
}

/** Makes the page show new rows, by scrolling or else by its button. False if it has no more. */
async function advance(tab: Tab, wanted: Wanted, isNew: (now: Cells, isPressed: boolean) => boolean) {
  const { page, relay } = tab;
  const earlier = relay.calls.slice();
  // A request to an origin that has given the page nothing so far is for adverts or statistics.
  const origins = new Set(earlier.filter(({ failure }) => !failure).map(({ url }) => url.origin));
  origins.add(new URL(page.url()).origin);
  const callsSince = (start: number) => () => relay.calls.slice(start).filter(({ url }) => origins.has(url.origin));
  const calls = callsSince(earlier.length);
  let isPressed = false;
  // Reading fails while the page is being replaced by the next.
  const hasNews = async () => isNew(await page.evaluate(readCells).catch(() => ({})), isPressed);

  for (let isMoving = true; isMoving; ) {
    const caused = callsSince(relay.calls.length);
    isMoving = await page.evaluate(scrollOn);
    // Only briefly, since a page that polls makes a request at every step.
    if (caused().length > 0) await calmDown(tab, caused, 100);
    if (!(await hasNews())) continue;
    await calmDown(tab, caused);
    if (await hasNews()) return true;
  }
  // A button may stay disabled for a moment after the load before, so it is looked for until it has been pressed.
  const pressOrSee = async () => {
    if (await hasNews()) return true;
    if (!isPressed && !calls().some(({ isOpen }) => isOpen)) isPressed = await press(tab, wanted);
    return isPressed;
  };
  const hasLoaded = (await until(tab, calls, pressOrSee, 0)) && (await until(tab, calls, hasNews));
  const failed = calls().find(
    ({ isOpen, failure, status = 0 }) => isOpen || (failure && !END_STATUSES.includes(status)),
  );
  if (!hasLoaded && failed) throw new SourceError(failed.failure ?? `${describeCall(failed)}`);
  return hasLoaded;
}

async function press({ page }: Tab, wanted: Wanted): Promise<boolean> {
  const control = await page.evaluate(findControl, { ...wanted, presses: true });
  if (control === "unsafe")
    throw new SourceError(
      "<next> names a button that submits a form, which is never pressed. Build the next page's address with its value attribute.",
    );
  return control === "button";
}
