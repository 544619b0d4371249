/** Reads a feed's sources into the store. */

import { hashBytes } from "../base/hash.ts";
import { count } from "../base/log.ts";
import { releaseOf } from "../base/package.ts";
import { isMail } from "../model/documents.ts";
import type { Batch, Document, Extracted, FileSource, MergeSource, Source, SourceState } from "../model/index.ts";
import { readSavedFile } from "../sources/file.ts";
import { commit } from "../store/commit.ts";
import { notePatternsVersion } from "../store/documents.ts";
import { noteFailing } from "../store/edits.ts";
import { sourceState } from "../store/sources.ts";
import { extractMail } from "./extract.ts";
import { channelAfter, readFolder } from "./mail.ts";
import { readMerge } from "./merge.ts";
import { isCurrent, readFirstPage, readWeb } from "./page.ts";
import { review } from "./review.ts";
import { attempt, type Refresh, reportHidden } from "./state.ts";

/** Reads all the sources at once. One that fails holds back no other. */
export async function readSources(refresh: Refresh, sources: readonly Source[]): Promise<void> {
  const { db, feed, failures, before, reads } = refresh;
  let withdrawn = 0;
  const read = async (source: Source) => {
    if (source.kind === "merge") return readMerge(refresh, source);
    for await (const batch of batchesOf(refresh, source)) {
      const committed = commit({ ...refresh, source }, batch);
      withdrawn += committed.withdrawn;
      review(refresh, source, batch, committed);
    }
  };
  await Promise.all(sources.map((source) => attempt(refresh, () => read(source), source)));

  if (withdrawn > 0) reportHidden(refresh, count(withdrawn, "item"), "that its edited patterns pass over");
  const failing = new Set(failures.flatMap(({ source }) => source?.key ?? []));
  if (!reads.signal?.aborted && (failing.size > 0 || before.failures > 0)) noteFailing(db, feed, failing);
}

/** A source's new documents, or else those `given`, extracted, in the batches that are committed together. */
export function batchesOf(refresh: Refresh, source: Exclude<Source, MergeSource>, given?: Document[]) {
  const state = sourceState(refresh.db, refresh.feed.id, source.key);
  if (given) return [readGiven(refresh, source, given, hashBytes(given[0]?.text ?? ""), state)];
  if (state && state.patternsVersion === undefined) notePatternsVersion({ ...refresh, source });
  if (source.kind === "web") return readWeb(refresh, source, state);
  return source.kind === "mail" ? readFolder(refresh, source, state) : readFile(refresh, source, state);
}

async function* readFile(refresh: Refresh, source: FileSource, state: SourceState | undefined): AsyncIterable<Batch> {
  const { documents, hash } = await readSavedFile(source);
  if (!isCurrent(state, source) || state?.seen?.hash !== hash) yield readGiven(refresh, source, documents, hash, state);
}

/** Extracts a page, or some mails, that are loaded already. */
export async function readGiven(
  refresh: Refresh,
  source: Source,
  documents: Document[],
  hash: string,
  state?: SourceState,
): Promise<Batch> {
  const page = documents.find((document) => !document.mail);
  if (page) return readFirstPage(refresh, source, { hash, document: () => page }, state);

  const histories = new Map(Object.entries(state?.histories ?? {}));
  const mails: Extracted[] = [];
  for (const mail of documents.filter(isMail)) mails.push(await extractMail(refresh, source, mail, histories));
  const { version, patternsVersion } = source;
  const learnt = { channel: channelAfter(refresh, {}, mails), histories: Object.fromEntries(histories) };
  const isPartial = mails.some(({ isProvisional }) => isProvisional);
  const seen = { hash, release: releaseOf() };
  return { documents: mails, state: { version, patternsVersion, imported: true, isPartial, seen, ...learnt } };
}
