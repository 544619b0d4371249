import { digestBytes } from "./digest.ts";
import type { Document, Drop, Entry, Feed, Fields, Harvest, Source, Trace } from "./model.ts";
import type { Heading } from "./publish/rss.ts";
import { Round } from "./sources/round.ts";
import { followLinks } from "./steps/follow.ts";
import { harvest, harvestDocuments } from "./steps/harvest.ts";
import { judge } from "./steps/judge.ts";
import { NoItems } from "./steps/page.ts";
import { headingOf } from "./steps/publish.ts";
import { attempt, beginRefresh, fail, type Refresh } from "./steps/refresh-state.ts";
import { screenMails } from "./steps/screen.ts";
import type { Workers } from "./steps/services.ts";
import { commit } from "./store/commit.ts";
import { Database } from "./store/database.ts";
import { leftOutItems } from "./store/screening.ts";
import { storedItem } from "./store/verdicts.ts";
import { entryOf } from "./store/window.ts";

export interface Preview {
  heading: Heading;
  /** In the order of their documents, with those that a rule dropped. */
  items: (Entry & { dropped?: Drop })[];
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
  const round = new Round([feed], workers.home.data);
  const run = { ...beginRefresh(feed, { ...workers, db }, round), explain };
  const traces: Preview["traces"] = [];
  const ids = new Set<number>();
  try {
    for (const source of given ? [given.source] : feed.sources) {
      await attempt(run, source, async () => {
        const harvests = given
          ? [harvestDocuments(run, source, given.documents, digestBytes(given.documents[0]?.text ?? ""))]
          : harvest(run, source);
        for (const id of await store(run, source, harvests, traces)) ids.add(id);
      });
    }
    screenMails(run);
    for (const id of leftOutItems(db, feed.id)) ids.delete(id);
    if (follows) await followLinks(run, 1);
    const items: Preview["items"] = [];
    await attempt(run, undefined, async () => {
      const stored = [...ids].map((id) => ({ entry: entryOf(db, id), item: storedItem(db, id) }));
      const verdicts = await judge(
        run,
        stored.map(({ item }) => item),
      );
      for (const [index, { entry, item }] of stored.entries()) {
        const verdict = verdicts[index] ?? { error: "" };
        if ("error" in verdict) fail(run, verdict.error);
        else
          items.push({ ...entry, fields: verdict.shown ?? withoutDescription(item.fields), dropped: verdict.dropped });
      }
    });
    return {
      heading: headingOf(feed, run),
      items,
      traces,
      failures: run.failures.map(({ message }) => message),
      remarks: run.remarks,
    };
  } finally {
    await round.leave(feed);
    db.close();
  }
}

async function store(
  run: Refresh,
  source: Source,
  harvests: AsyncIterable<Harvest> | Promise<Harvest>[],
  traces: Preview["traces"],
): Promise<number[]> {
  let ids: number[] = [];
  try {
    for await (const each of harvests) {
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

/** A dropped item's description has not been cleaned. */
function withoutDescription({ description: _, ...fields }: Fields): Fields {
  return fields;
}
