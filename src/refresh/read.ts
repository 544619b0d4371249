import { releaseOf } from "../base/package.ts";
import type { Batch, Document, FileSource, Gathered, MergeSource, Source, SourceState } from "../model/index.ts";
import { readSavedFile } from "../sources/file.ts";
import { notePatternsVersion } from "../store/documents.ts";
import { sourceState } from "../store/sources.ts";
import { gatherMail } from "./extract.ts";
import { channelAfter, readFolder } from "./mail.ts";
import { isCurrent, readFirstPage, readWeb } from "./page.ts";
import type { Refresh } from "./state.ts";

/** What a source has that is new, extracted, in the pieces that are committed at once. */
export function batchesOf(refresh: Refresh, source: Exclude<Source, MergeSource>): AsyncIterable<Batch> {
  const state = sourceState(refresh.db, refresh.feed.id, source.key);
  if (state && state.patternsVersion === undefined) notePatternsVersion({ ...refresh, source });
  if (source.kind === "web") return readWeb(refresh, source, state);
  return source.kind === "mail" ? readFolder(refresh, source, state) : readFile(refresh, source, state);
}

async function* readFile(refresh: Refresh, source: FileSource, state: SourceState | undefined): AsyncIterable<Batch> {
  const { documents, hash } = await readSavedFile(source);
  if (!isCurrent(state, source) || state?.seen?.hash !== hash) yield readGiven(refresh, source, documents, hash, state);
}

/** A page, or some mails, that are at hand already. */
export async function readGiven(
  refresh: Refresh,
  source: Source,
  documents: Document[],
  hash: string,
  state?: SourceState,
): Promise<Batch> {
  const gathered: Gathered[] = [];
  const histories = new Map(Object.entries(state?.histories ?? {}));
  for (const document of documents) {
    if (!document.mail) return readFirstPage(refresh, source, { hash, document: () => document }, state);
    gathered.push(await gatherMail(refresh, source, { ...document, mail: document.mail }, histories));
  }
  return {
    documents: gathered,
    state: {
      version: source.version,
      patternsVersion: source.patternsVersion,
      channel: gathered.reduce(channelAfter(refresh), {}),
      imported: true,
      histories: Object.fromEntries(histories),
      isPartial: gathered.some(({ isProvisional }) => isProvisional),
      seen: { hash, release: releaseOf() },
    },
  };
}
