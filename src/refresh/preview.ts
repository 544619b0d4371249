import { WATCH_AFTER, WATCH_BEFORE, withoutBlanks } from "../model/fields.ts";
import type { Document, Drop, Entry, Extraction, Feed, MergeSource, Source, Trace, Verdict } from "../model/index.ts";
import type { Heading } from "../publish/rss.ts";
import { SharedReads } from "../sources/shared-reads.ts";
import { commit } from "../store/commit.ts";
import { copyMembers } from "../store/copy.ts";
import { Database } from "../store/database.ts";
import { hiddenAmong } from "../store/hiding.ts";
import { DUPLICATE, storedItem } from "../store/verdicts.ts";
import { allDueItems, entryOf } from "../store/window.ts";
import { followLinks } from "./follow.ts";
import { judge } from "./judge.ts";
import { readMerge } from "./merge.ts";
import { NoItems } from "./page.ts";
import { headingOf } from "./publish.ts";
import { batchesOf } from "./read.ts";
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

interface PreviewOptions {
  explain?: boolean;
  /** Stands in for reading the feed's sources. */
  given?: { source: Source; documents: Document[] };
  /** Links are followed unless this is false. */
  follows?: boolean;
}

/** What a first refresh would give. */
export function preview(feed: Feed, workers: Workers, options: PreviewOptions = {}): Promise<Preview> {
  return dryRun(feed, workers, async (run) => {
    run.explain = options.explain;
    const { ids, traces } = await readAndFollow(run, options);
    const verdicts = (await attempt(run, () => judge(run, ids))) ?? [];
    return {
      traces,
      items: [...verdicts].flatMap(([id, each]) => (each === DUPLICATE ? [] : previewItem(run, id, each))),
    };
  });
}

type Steps = (run: Refresh) => Promise<Pick<Preview, "items" | "traces">>;

/** Takes some steps of a refresh on a database in memory, which is empty unless `fill` puts something in it. */
export async function dryRun(feed: Feed, workers: Workers, steps: Steps, fill?: (db: Database) => void) {
  const db = new Database();
  const reads = new SharedReads([feed], workers.home.data);
  try {
    fill?.(db);
    const run = beginRefresh(feed, { ...workers, db }, reads);
    const { items, traces } = await steps(run);
    const failures = run.failures.map(({ message }) => message);
    return { heading: headingOf(feed, run), items, traces, failures, remarks: run.remarks };
  } finally {
    await reads.leave(feed);
    db.close();
  }
}

/** A dropped item is shown without its description, which has not been cleaned. */
export function previewItem({ db }: Refresh, id: number, { shown, dropped }: Verdict): Preview["items"][0] {
  const unclean = { description: undefined, [WATCH_BEFORE]: undefined, [WATCH_AFTER]: undefined };
  return { ...entryOf(db, id), fields: shown ?? withoutBlanks({ ...storedItem(db, id).fields, ...unclean }), dropped };
}

/** Reads the sources into the run's database, follows each link once, and gives the items that the sources show. */
export async function readAndFollow(run: Refresh, { given, follows = true }: PreviewOptions) {
  const { db, feed } = run;
  const traces: Preview["traces"] = [];
  const addTraces = (label: string, extraction: Extraction) => traces.push({ label, traces: extraction.traces ?? [] });
  const ids = new Set<number>();
  for (const source of given ? [given.source] : feed.sources) {
    let shown: number[] = [];
    try {
      if (source.kind === "merge") shown = await readMembers(run, source);
      else
        for await (const batch of batchesOf(run, source, given?.documents)) {
          shown = [...commit({ ...run, source }, batch).items, ...shown];
          for (const { extraction, key } of batch.documents) {
            addTraces(`${source.label}: ${extraction.issue?.title ?? key}`, extraction);
            if (extraction.problem) run.remarks.push(extraction.problem);
          }
        }
    } catch (error) {
      if (error instanceof NoItems) addTraces(source.label, error.extraction);
      fail(run, error, source);
    }
    for (const id of shown) ids.add(id);
  }
  // A mail in a <file> was asked for by name, and is not screened.
  if (feed.sources.some(({ kind }) => kind === "mail")) screenMails(run);
  for (const id of hiddenAmong(db, [...ids])) ids.delete(id);
  if (follows) await followLinks(run, 1);
  return { ids: [...ids], traces };
}

/** A merge's preview looks at this many of its members' items. */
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
