import { hashBytes } from "../base/hash.ts";
import { WATCH_AFTER, WATCH_BEFORE, withoutBlanks } from "../model/fields.ts";
import type { Batch, Document, Drop, Entry, Feed, MergeSource, Source, Trace, Verdict } from "../model/index.ts";
import type { Heading } from "../publish/rss.ts";
import { SharedReads } from "../sources/shared-reads.ts";
import { commit } from "../store/commit.ts";
import { copyMembers } from "../store/copy.ts";
import { Database } from "../store/database.ts";
import { hiddenAmong } from "../store/hiding.ts";
import { sourceState } from "../store/sources.ts";
import { storedItem, TWIN } from "../store/verdicts.ts";
import { allDueItems, entryOf } from "../store/window.ts";
import { followLinks } from "./follow.ts";
import { judgeAndSave } from "./judge.ts";
import { readMerge } from "./merge.ts";
import { NoItems } from "./page.ts";
import { headingOf } from "./publish.ts";
import { batchesOf, readGiven } from "./read.ts";
import { screenMails } from "./screen.ts";
import type { Workers } from "./services.ts";
import { attempt, beginRefresh, fail, type Refresh } from "./state.ts";

export interface Preview {
  heading: Heading;
  /** In the order of their documents, with those that a rule dropped. */
  items: (Entry & { dropped?: Drop; isEarlier?: boolean })[];
  /** What the patterns did, for each document. */
  traces: { label: string; traces: Trace[] }[];
  failures: string[];
  remarks: string[];
}

export interface PreviewOptions {
  explain?: boolean;
  /** Stands in for reading the feed's sources. */
  given?: { source: Source; documents: Document[] };
  /** Links are followed unless this is false. */
  follows?: boolean;
}

/** What a first refresh would give, by the same steps, with a database that is thrown away. */
export async function preview(
  feed: Feed,
  workers: Workers,
  { explain, given, follows = true }: PreviewOptions = {},
): Promise<Preview> {
  const db = new Database();
  const reads = new SharedReads([feed], workers.home.data);
  const run = { ...beginRefresh(feed, { ...workers, db }, reads), explain };
  try {
    const { ids, traces } = await readInto(run, given);
    if (follows) await followLinks(run, 1);
    let items: Preview["items"] = [];
    await attempt(run, undefined, async () => {
      const { verdicts } = await judgeAndSave(run, ids);
      items = [...verdicts].flatMap(([id, verdict]) => (verdict === TWIN ? [] : itemOf(run, id, verdict)));
    });
    return previewOf(run, items, traces);
  } finally {
    await reads.leave(feed);
    db.close();
  }
}

/** A dropped item's description has not been cleaned. */
export function itemOf({ db }: Refresh, id: number, { shown, dropped }: Verdict): Preview["items"][0] {
  const unclean = { description: undefined, [WATCH_BEFORE]: undefined, [WATCH_AFTER]: undefined };
  return { ...entryOf(db, id), fields: shown ?? withoutBlanks({ ...storedItem(db, id).fields, ...unclean }), dropped };
}

export function previewOf(run: Refresh, items: Preview["items"], traces: Preview["traces"]): Preview {
  const failures = run.failures.map(({ message }) => message);
  return { heading: headingOf(run.feed, run), items, traces, failures, remarks: run.remarks };
}

/** Reads the sources into the run's database, and gives the items that they show. */
export async function readInto(run: Refresh, given: PreviewOptions["given"]) {
  const { db, feed } = run;
  const traces: Preview["traces"] = [];
  const ids = new Set<number>();
  for (const source of given ? [given.source] : feed.sources) {
    await attempt(run, source, async () => {
      if (source.kind === "merge") {
        for (const id of await readMembers(run, source)) ids.add(id);
        return;
      }
      const state = sourceState(db, feed.id, source.key);
      const batches = given
        ? [readGiven(run, source, given.documents, hashBytes(given.documents[0]?.text ?? ""), state)]
        : batchesOf(run, source);
      for (const id of await store(run, source, batches, traces)) ids.add(id);
    });
  }
  if (!given) screenMails(run);
  for (const id of hiddenAmong(db, [...ids])) ids.delete(id);
  return { ids: [...ids], traces };
}

/** Of its members' items, a merge's preview looks at this many. */
const MOST_MERGED = 1000;

async function readMembers(run: Refresh, source: MergeSource): Promise<number[]> {
  const { db, feed, home, remarks } = run;
  const copied = copyMembers(db, home.data, feed, MOST_MERGED);
  if (copied === 0)
    remarks.push("A merge shows what its members have stored, and they have nothing yet. Run them first.");
  if (copied === MOST_MERGED) remarks.push(`Only the members' latest ${MOST_MERGED} items were looked at.`);
  await readMerge(run, source);
  return allDueItems(db, feed.id);
}

async function store(
  run: Refresh,
  source: Source,
  batches: AsyncIterable<Batch> | Promise<Batch>[],
  traces: Preview["traces"],
): Promise<number[]> {
  let ids: number[] = [];
  try {
    for await (const each of batches) {
      ids = [...commit({ ...run, source }, each).items, ...ids];
      for (const { extraction, key } of each.documents) {
        traces.push({ label: `${source.label}: ${extraction.issue?.title ?? key}`, traces: extraction.traces ?? [] });
        if (extraction.problem) run.remarks.push(extraction.problem);
      }
    }
  } catch (error) {
    if (error instanceof NoItems) traces.push({ label: source.label, traces: error.extraction.traces ?? [] });
    fail(run, error, source);
  }
  return ids;
}
