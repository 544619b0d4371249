import { HOUR } from "../base/time.ts";
import type { Batch, Gathered, Seen, SourceState, Validators, WebSource } from "../model/index.ts";
import { SourceError } from "../sources/failures.ts";
import { type Fetched, fetchPage } from "../sources/web.ts";
import { showsNews } from "../store/commit.ts";
import { saveSourceState } from "../store/sources.ts";
import { extractFrom } from "./gather.ts";
import { gathered, isCurrent, nextOf, readFirstPage, seenNow } from "./page.ts";
import { fail, type Refresh, sessionOf } from "./state.ts";

/** A web source's first page if it has changed, and as many later ones as may hold news. */
export async function* readWeb(
  refresh: Refresh,
  source: WebSource,
  before: SourceState | undefined,
): AsyncIterable<Batch> {
  const known = isCurrent(before, source) ? before?.seen : undefined;
  const first = await refresh.reads.firstPage(source, sessionOf(refresh, source), validatorsOf(refresh, known));
  if (!first) return;
  // A watched field may change on any page, whatever the first one does.
  const watchesLaterPages = source.pages > 1 && refresh.feed.changes.length > 0;
  if (before && known && first.hash === known.hash && !watchesLaterPages) {
    if (first.etag || first.lastModified || known.etag || known.lastModified)
      saveSourceState(refresh.db, refresh.feed.id, source.key, { ...before, seen: seenNow(refresh, first, known) });
    return;
  }

  const batch = await readFirstPage(
    refresh,
    source,
    watchesLaterPages ? { hash: first.hash, document: first.document } : first,
    before,
  );
  const readsAll = !known || batch.isRedesigned === true;
  await addLaterPages(refresh, source, batch, readsAll).catch((error) => {
    refresh.reads.signal?.throwIfAborted();
    // Some sites offer a next page after their last.
    if (error instanceof SourceError && error.status === 404) return;
    batch.state.isPartial = true;
    fail(refresh, error, source, `page ${batch.documents.length + 1}: `);
  });
  yield batch;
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
  { documents, state }: Batch,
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
