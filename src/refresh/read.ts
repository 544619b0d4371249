/** Reads a feed's sources into the store, and reports what the user should know about them. */

import { count } from "../base/log.ts";
import { releaseOf } from "../base/package.ts";
import { itemElement } from "../definition/write.ts";
import type {
  Batch,
  Document,
  Extracted,
  Extraction,
  FileSource,
  MergeSource,
  Source,
  SourceState,
} from "../model/index.ts";
import { formatPlace } from "../model/place.ts";
import { readSavedFile } from "../sources/file.ts";
import { type Committed, commit } from "../store/commit.ts";
import { notePatternsVersion } from "../store/documents.ts";
import { noteFailing } from "../store/edits.ts";
import { sourceState } from "../store/sources.ts";
import { extractMail } from "./extract.ts";
import { channelAfter, readFolder } from "./mail.ts";
import { readMerge } from "./merge.ts";
import { isCurrent, readFirstPage, readWeb } from "./page.ts";
import { attempt, type Refresh, report, reportHidden, reportIncident } from "./state.ts";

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

/** A source's new documents, extracted, in the batches that are committed together. */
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

/** Extracts a page, or some mails, that are loaded already. */
export async function readGiven(
  refresh: Refresh,
  source: Source,
  documents: Document[],
  hash: string,
  state?: SourceState,
): Promise<Batch> {
  const extracted: Extracted[] = [];
  const histories = new Map(Object.entries(state?.histories ?? {}));
  for (const document of documents) {
    if (!document.mail) return readFirstPage(refresh, source, { hash, document: () => document }, state);
    extracted.push(await extractMail(refresh, source, { ...document, mail: document.mail }, histories));
  }
  return {
    documents: extracted,
    state: {
      version: source.version,
      patternsVersion: source.patternsVersion,
      channel: extracted.reduce(channelAfter(refresh), {}),
      imported: true,
      histories: Object.fromEntries(histories),
      isPartial: extracted.some(({ isProvisional }) => isProvisional),
      seen: { hash, release: releaseOf() },
    },
  };
}

/** Reports whatever the user should know about a batch that was just committed. */
function review(refresh: Refresh, source: Source, batch: Batch, committed: Committed): void {
  const { documents, lostFields, newGuess } = batch;
  const [problem] = committed.read.flatMap(({ extraction }) => extraction.problem ?? []);
  if (problem) report(refresh, "has a mail that was not split", `${problem} ${tryExplain(refresh)}`);
  if (documents[0]) reportChange(refresh, source, documents[0].extraction);
  if (lostFields) reportFields(refresh, source, lostFields);
  if (newGuess) {
    const text = `${source.label} states no character set, so it is read as ${newGuess}, which is a guess. If its letters look wrong, write the right one as encoding="…" on its source at ${formatPlace(refresh.feed.place)}.`;
    report(refresh, `guesses the character set of ${source.label}`, text);
  }
}

const tryExplain = ({ feed }: Refresh) => `Try \`infoscraper preview ${feed.id} --explain\`.`;

function reportChange(refresh: Refresh, { label }: Source, { change, memory, skipped }: Extraction): void {
  const place = formatPlace(refresh.feed.place);
  if (change === "repaired") {
    const text = `${label} changed, and its list is gone. Its items were found again in another list, and the feed goes on from there.`;
    const paste = ` To make that last, put this in place of the sections and items of the feed at ${place}, and move into it any <follow>, <cut> and fields of your own:`;
    const code = memory?.repaired && itemElement(memory.repaired);
    report(refresh, "was repaired", code ? text + paste : text, { code });
  }
  if (change === "joined") {
    const text = `${label} now has a list that looks far more like its subject than the one first detected, and the feed takes both. To have only one, name one of its titles in an <example> at ${place}.`;
    report(refresh, "follows a second list", text);
  }
  if (skipped) {
    const text = `The list of ${label} has entries that the patterns at ${place} do not match, such as "${skipped}". If you want those too, widen the patterns, or write <item auto="true"/>. This is said only once.`;
    report(refresh, "skips entries of its list", text);
  }
}

function reportFields(refresh: Refresh, { key, label }: Source, lost: string[]): void {
  const onset = {
    title: `lost its items' ${lost.join(" and ")}`,
    text: `No item of ${label} has its ${lost.join(" or ")} any more, so the page may have changed. ${tryExplain(refresh)}`,
  };
  const recovery = { title: "has all its fields again", text: `The items of ${label} are complete again.` };
  if (reportIncident(refresh, `fields ${refresh.feed.id} ${key}`, lost, onset, recovery))
    refresh.remarks.push((lost.length > 0 ? onset : recovery).text);
}
