import { releaseOf } from "../base/package.ts";
import type {
  Batch,
  Document,
  Extraction,
  Feed,
  Gathered,
  Pattern,
  Seen,
  Source,
  SourceState,
} from "../model/index.ts";
import { contentMasker } from "../secrets/mask.ts";
import { SourceError } from "../sources/failures.ts";
import type { Fetched } from "../sources/web.ts";
import { examplesOf } from "../store/sources.ts";
import { extractFrom } from "./gather.ts";
import type { Refresh } from "./state.ts";

/** A page that was read, but gave no items. */
export class NoItems extends SourceError {
  constructor(readonly extraction: Extraction) {
    super(extraction.problem ?? "It has no items.");
  }
}

/** Whether the same bytes would give the same items as last time. */
export function isCurrent(state: SourceState | undefined, source: Source): boolean {
  return state?.recipe === source.recipe && state.seen?.release === releaseOf() && !state.isPartial;
}

export function seenNow({ now, run }: Refresh, { hash, etag, lastModified }: Fetched, before?: Seen): Seen {
  const hasSameValidators = before !== undefined && before.etag === etag && before.lastModified === lastModified;
  const isStale = (hasSameValidators && (before.isStale || before.hash !== hash)) || undefined;
  return { hash, etag, lastModified, release: releaseOf(), time: now, run, isStale };
}

/** The first page of a source, repaired if it has to be. */
export async function readFirstPage(
  refresh: Refresh,
  source: Source,
  page: Fetched,
  before: SourceState | undefined,
): Promise<Batch> {
  const kept = before?.approach === source.approach ? before : undefined;
  const document = page.document();
  const options = { memory: kept?.memory, next: nextOf(source) };
  let extraction = await extractFrom(refresh, source, document, options);
  // Patterns that never matched are a mistake, not a redesign.
  const examples = extraction.problem && kept ? examplesOf(refresh.db, refresh.feed.id, source.key) : [];
  if (examples.length > 0)
    extraction = await extractFrom(refresh, source, document, {
      ...options,
      examples,
      needs: neededFields(refresh.feed, kept),
    });
  if (extraction.problem) throw new NoItems(extraction);

  const state: SourceState = {
    recipe: source.recipe,
    approach: source.approach,
    channel: extraction.channel,
    imported: true,
    most: Math.max(kept?.most ?? 0, extraction.items.length, extraction.next ? 2 : 0),
    usualFields: kept?.usualFields,
    seen: seenNow(refresh, page, before?.seen),
    tokens: before?.tokens,
    memory: extraction.memory,
  };
  return {
    documents: [gathered(refresh, source, 1, document, page.hash, extraction)],
    state,
    isRedesigned: examples.length > 0,
  };
}

/** The fields that the items used to have, and that a rule or `changes` reads. */
function neededFields({ rules, changes }: Feed, state: SourceState | undefined): string[] {
  const read = [...changes, ...[...rules.includes.flat(), ...rules.excludes].flatMap(({ field }) => field ?? [])];
  return read.filter((name) => state?.usualFields?.includes(`<${name}>`));
}

export function nextOf(source: Source): Pattern | true | undefined {
  return source.kind === "web" && source.pages > 1 ? (source.next ?? true) : undefined;
}

export function gathered(
  { feed }: Refresh,
  source: Source,
  number: number,
  { url }: Document,
  hash: string,
  extraction: Extraction,
): Gathered {
  const addresses = [url, source.kind === "mail" ? undefined : source.url].filter((address) => address !== undefined);
  // Items' links have their secrets masked.
  const masked = addresses.map(contentMasker(feed.secrets));
  return { key: `page ${number}`, hash, addresses: [...new Set([...addresses, ...masked])], extraction };
}
