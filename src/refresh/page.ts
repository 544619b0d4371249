/** Reads a source that is a page: whether it has changed, its items, and as many later pages as may hold news. */

import { setTimeout as sleep } from "node:timers/promises";
import { tally } from "../base/groups.ts";
import { hashBytes } from "../base/hash.ts";
import { releaseOf } from "../base/package.ts";
import { HOUR } from "../base/time.ts";
import type { Task } from "../extract/index.ts";
import { conditionsOf } from "../model/conditions.ts";
import type { Batch, Document, Extracted, Extraction, Seen, Source, SourceState, WebSource } from "../model/index.ts";
import { isWatch } from "../model/sources.ts";
import { contentMasker } from "../secrets/mask.ts";
import type { Further, LoadedDocument } from "../sources/browser/more.ts";
import { SourceError } from "../sources/failures.ts";
import { type Fetched, fetchPage } from "../sources/web.ts";
import { showsNews } from "../store/commit.ts";
import { datingOf, selectionOf } from "../store/edits.ts";
import { knownItemsOf } from "../store/history.ts";
import { extractFrom } from "./extract.ts";
import { fail, type Refresh, secretsOf, sessionOf } from "./state.ts";

export async function* readWeb(refresh: Refresh, source: WebSource, before?: SourceState): AsyncIterable<Batch> {
  const seen = isCurrent(before, source) ? before?.seen : undefined;
  const first = await refresh.reads.firstPage(source, sessionOf(refresh, source), validatorsOf(refresh, seen));
  if (!first) return;
  // A watched field may change on any page, whatever the first one does.
  const watchesLaterPages = source.pages > 1 && refresh.feed.changes.length > 0;
  if (before && seen && first.hash === seen.hash && !watchesLaterPages) {
    if (first.etag || first.lastModified || seen.etag || seen.lastModified)
      yield { documents: [], state: { ...before, seen: seenNow(refresh, first, seen) } };
    return;
  }

  const { further, ...document }: LoadedDocument = first.document();
  const page = { ...(watchesLaterPages ? { hash: first.hash } : first), document: () => document };
  // A watch may ask for the page again, to tell noise from a change. If that request fails, the change stands.
  const readAgain = async (delay: number) => {
    const { signal } = refresh.reads;
    await sleep(delay, undefined, { signal });
    const again = await fetchPage(source, source.url, sessionOf(refresh, source)).catch(() => signal?.throwIfAborted());
    return again && again.hash !== first.hash ? again.document() : undefined;
  };
  const batch = await readFirstPage(refresh, source, page, before, readAgain);
  const readsAll = !seen || batch.documents[0]?.extraction.change === "repaired";
  yield await withLaterPages(refresh, source, batch, further, readsAll);
}

/** Whether the same bytes would give the same items as last time. */
export function isCurrent(state: SourceState | undefined, source: Source): boolean {
  return state?.version === source.version && state.seen?.release === releaseOf() && !state.isPartial;
}

const [TRUSTED_RUNS, TRUSTED_TIME] = [10, 6 * HOUR];

/** The validators for a conditional request. Some servers always say "not modified", so now and then none are sent. */
function validatorsOf({ now, run }: Refresh, seen: Seen | undefined): Partial<Seen> {
  const { time = 0, run: then = 0, isStale, lastModified = "" } = seen ?? {};
  const isRecent = run - then < TRUSTED_RUNS && now >= time && now - time < TRUSTED_TIME;
  // No change would ever be later than a date in the future.
  return seen && isRecent && !isStale && !(Date.parse(lastModified) > now) ? seen : {};
}

function seenNow({ now, run }: Refresh, { hash, etag, lastModified }: Fetched, before?: Seen): Seen {
  const hasSameValidators = before !== undefined && before.etag === etag && before.lastModified === lastModified;
  const isStale = (hasSameValidators && (before.isStale || before.hash !== hash)) || undefined;
  return { hash, etag, lastModified, release: releaseOf(), time: now, run, isStale };
}

/** A page that was read, but gave no items. */
export class NoItems extends SourceError {
  constructor(
    readonly extraction: Extraction,
    redirect: string,
  ) {
    super(`${redirect}${extraction.problem}`);
  }
}

export async function readFirstPage(
  refresh: Refresh,
  source: Source,
  page: Fetched,
  before?: SourceState,
  readAgain?: (delay: number) => Promise<Document | undefined>,
): Promise<Batch> {
  const { db, feed } = refresh;
  // What other patterns found says nothing of these: if they never matched, that is a mistake and no redesign.
  const kept = before?.patternsVersion === source.patternsVersion ? before : undefined;
  const document = page.document();
  const read = [...feed.changes, ...conditionsOf(feed.rules).flatMap(({ field }) => field ?? [])];
  const task: Partial<Task> = {
    memory: kept?.memory,
    known: kept && knownItemsOf(db, feed.id, source.key, pageKey(1)),
    needs: read.filter((name) => kept?.usualFields?.includes(`<${name}>`)),
    next: nextOf(source),
    isUnchanged: kept?.seen?.hash === page.hash,
  };
  let extraction = await extractFrom(refresh, source, document, task);
  const secondReading = extraction.readAgainIn !== undefined && (await readAgain?.(extraction.readAgainIn));
  if (secondReading) extraction = await extractFrom(refresh, source, document, { ...task, secondReading });
  const isRedirected = source.kind === "web" && document.url?.split("#")[0] !== source.url.split("#")[0];
  if (extraction.problem)
    throw new NoItems(extraction, isRedirected ? `it redirects to ${document.url?.split("?")[0]}. ` : "");

  const { items, channel, memory, next } = extraction;
  const { usualFields, lostFields } = fieldsAfter(kept?.usualFields, extraction);
  const state: SourceState = {
    version: source.version,
    patternsVersion: source.patternsVersion,
    selection: selectionOf(source.patterns),
    dating: datingOf(source),
    channel,
    imported: true,
    most: Math.max(kept?.most ?? 0, items.length, next ? 2 : 0),
    usualFields,
    seen: seenNow(refresh, page, before?.seen),
    guessedEncoding: document.guessedEncoding ?? before?.guessedEncoding,
    tokens: before?.tokens,
    memory,
  };
  const text = before?.patternsVersion && !kept ? document.text : undefined;
  const documents = [pageOf(refresh, source, document, { key: pageKey(1), hash: page.hash, extraction, text })];
  const newGuess = state.guessedEncoding === before?.guessedEncoding ? undefined : state.guessedEncoding;
  return { documents, state, lostFields, newGuess };
}

/**
 * The fields that nearly all items have, and those that none has any more, as when a redesign loses only the dates. A
 * field that a pattern set is in angle brackets: if that pattern stops matching, the field is lost even though
 * inference fills it.
 */
function fieldsAfter(before: string[] | undefined, { items, change }: Extraction) {
  if (items.length < 3) return { usualFields: before };
  const names = items.flatMap(({ fields, named }) => [
    ...["link", "date"].filter((name) => fields[name]),
    ...new Set(named.filter((name) => fields[name]).map((name) => `<${name}>`)),
  ]);
  const counts = tally(names);
  const isInferredAnew = (name: string) => change && /^<(?:title|link|date|description|image)>$/.test(name);
  const gone = (before ?? []).filter((name) => !counts.has(name) && !isInferredAnew(name));
  return {
    usualFields: [...gone, ...[...counts].flatMap(([name, count]) => (count >= items.length * 0.9 ? name : []))],
    lostFields: [...new Set(gone.map((name) => name.replace(/[<>]/g, "")))],
  };
}

/** Adds the later pages to the batch. Unless it `readsAll`, it stops at a page with nothing new. */
async function withLaterPages(
  refresh: Refresh,
  source: WebSource,
  batch: Batch,
  further: Further | undefined,
  readsAll: boolean,
): Promise<Batch> {
  const { state } = batch;
  const documents = [...batch.documents];
  // The first page's past links say nothing about a later page.
  const detected = state.memory?.detected?.map((list) => ({ ...list, had: undefined }));
  const add = async (document: Document, hash: string) => {
    const extraction = await extractFrom(refresh, source, document, {
      memory: { ...state.memory, detected },
      next: nextOf(source),
    });
    if (extraction.items.length === 0) return false;
    documents.push(pageOf(refresh, source, document, { key: pageKey(documents.length + 1), hash, extraction }));
    return true;
  };
  // A rendered page may have scrolled, or pressed a button. Those loads count as pages too.
  let loads = 0;
  try {
    for (;;) {
      loads += further?.loads ?? 1;
      for (const document of further?.documents ?? []) await add(document, hashBytes(document.text));
      if (further?.failure) throw new SourceError(further.failure);
      if (loads >= source.pages || further?.isNextAButton) break;

      const last = documents.at(-1) as Extracted;
      const url = last.extraction.next;
      if (!url || documents.some(({ addresses }) => addresses.includes(url))) break;
      if (!readsAll && !showsNews({ ...refresh, source }, last, state)) break;
      const rest = { ...source, pages: source.pages - loads };
      const page = (await fetchPage(rest, url, sessionOf(refresh, source))) as Fetched;
      const { further: next, ...document }: LoadedDocument = page.document();
      if (!(await add(document, page.hash))) break;
      further = next;
    }
  } catch (error) {
    refresh.reads.signal?.throwIfAborted();
    // Some sites offer a next page after their last.
    if (!(error instanceof SourceError && error.status === 404)) {
      fail(refresh, error, source, `page ${loads + 1}: `);
      state.isPartial = true;
    }
  }
  return { ...batch, documents };
}

const nextOf = (source: Source) =>
  source.kind === "web" && source.pages > 1 && !isWatch(source.patterns) ? (source.next ?? true) : undefined;
const pageKey = (number: number) => `page ${number}`;

function pageOf(refresh: Refresh, source: Source, { url }: Document, page: Omit<Extracted, "addresses">): Extracted {
  const addresses = [url, "url" in source ? source.url : undefined].filter((address) => address !== undefined);
  // Items' links have their secrets masked.
  const masked = addresses.map(contentMasker(secretsOf(refresh)));
  return { addresses: [...new Set([...addresses, ...masked])], ...page };
}
