import type { Gathered, Harvest, Seen, SourceState, Validators, WebSource } from "../model.ts";
import { SourceError } from "../sources/failures.ts";
import { type Fetched, fetchPage } from "../sources/web.ts";
import { showsNews } from "../store/commit.ts";
import { saveSourceState } from "../store/sources.ts";
import { HOUR } from "../time.ts";
import { extractFrom } from "./gather.ts";
import { gathered, harvestPage, isCurrent, nextOf, seenNow } from "./page.ts";
import { fail, type Refresh, sessionOf } from "./refresh-state.ts";

/** A web source's first page if it has changed, and as many later ones as may hold news. */
export async function* harvestWeb(
  refresh: Refresh,
  source: WebSource,
  before: SourceState | undefined,
): AsyncIterable<Harvest> {
  const known = isCurrent(before, source) ? before?.seen : undefined;
  const first = await refresh.round.firstPage(source, sessionOf(refresh, source), validatorsOf(refresh, known));
  if (!first) return;
  // A watched field may change on any page, whatever the first one does.
  const watchesLaterPages = source.pages > 1 && refresh.feed.changes.length > 0;
  if (before && known && first.hash === known.hash && !watchesLaterPages) {
    if (first.etag || first.lastModified || known.etag || known.lastModified)
      saveSourceState(refresh.db, refresh.feed.id, source.key, { ...before, seen: seenNow(refresh, first, known) });
    return;
  }

  const harvest = await harvestPage(
    refresh,
    source,
    watchesLaterPages ? { hash: first.hash, document: first.document } : first,
    before,
  );
  const readsAll = !known || harvest.isRedesigned === true;
  await addLaterPages(refresh, source, harvest, readsAll).catch((error) => {
    refresh.round.signal?.throwIfAborted();
    // Some sites offer a next page after their last.
    if (error instanceof SourceError && error.status === 404) return;
    harvest.state.isPartial = true;
    fail(refresh, error, source, `page ${harvest.documents.length + 1}: `);
  });
  yield harvest;
}

const [TRUSTED_RUNS, TRUSTED_TIME] = [10, 6 * HOUR];

/** Some servers say "not modified" whatever happens, so now and then they are not asked. */
function validatorsOf({ now, run }: Refresh, seen: Seen | undefined): Validators {
  const { time = 0, run: then = 0, isStale, lastModified = "" } = seen ?? {};
  const isRecent = run - then < TRUSTED_RUNS && now >= time && now - time < TRUSTED_TIME;
  // No change would ever be later than a date in the future.
  return seen && isRecent && !isStale && !(Date.parse(lastModified) > now) ? seen : {};
}

async function addLaterPages(
  refresh: Refresh,
  source: WebSource,
  { documents, state }: Harvest,
  readsAll: boolean,
): Promise<void> {
  const { memory } = state;
  while (documents.length < source.pages) {
    const last = documents.at(-1) as Gathered;
    const url = last.extraction.next;
    if (!url || documents.some(({ addresses }) => addresses.includes(url))) return;
    if (!readsAll && !showsNews({ ...refresh, source }, last, state)) return;
    const page = (await fetchPage(source, url, sessionOf(refresh, source))) as Fetched;
    const document = page.document();
    const extraction = await extractFrom(refresh, source, document, { memory, next: nextOf(source) });
    if (extraction.items.length === 0) return;
    documents.push(gathered(refresh, source, documents.length + 1, document, page.hash, extraction));
  }
}
