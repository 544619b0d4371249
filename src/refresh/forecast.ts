/** Shows what a feed's file would hold if an edit were saved, by a dry run on a copy of its latest items. */

import { count } from "../base/log.ts";
import type { Document, Feed, Source, Verdict } from "../model/index.ts";
import { copyLatest } from "../store/copy.ts";
import { linksToFollow, saveFollowed } from "../store/follow.ts";
import { hiddenAmong } from "../store/hiding.ts";
import { itemsOfDocument } from "../store/history.ts";
import { entriesAmong, itemsInFile, itemsInParts } from "../store/window.ts";
import { adoptEditedRules, applyRules, judge } from "./judge.ts";
import { dryRun, type Preview, previewItem, readAndFollow } from "./preview.ts";
import type { Workers } from "./services.ts";
import { attempt, type Refresh } from "./state.ts";
import { upgradeItems } from "./upgrade.ts";

/** The document's items come first, in its order. For a page, the file's other items follow. */
export function forecast(
  feed: Feed,
  workers: Workers,
  { source, document, follows, isSaved }: { source: Source; document: Document; follows: boolean; isSaved?: boolean },
): Promise<Preview> {
  const steps = async (run: Refresh) => {
    const { db } = run;
    run.explain = true;
    const published = itemsInFile(db, { ...feed, keep: run.before.shown }, run.now);
    await upgradeItems(run);
    const { ids, traces } = await readAndFollow(run, { given: { source, documents: [document] }, follows });
    for (const job of linksToFollow(db, feed.id)) saveFollowed(db, job, undefined, run.now);

    // A stored mail is not split again until its patterns are edited.
    const own = document.mail && ids.length === 0 ? itemsOfDocument(db, feed, document.mail.key) : ids;
    const showsOthers = !document.mail && run.failures.length === 0;
    const items = (await attempt(run, () => forecastItems(run, own, showsOthers ? published : undefined))) ?? [];
    const withdrawn = hiddenAmong(db, published);
    const where = document.mail ? "this issue. The other issues are read anew too" : "the feed";
    const what = isSaved ? "The saved edit hides" : "This edit withdraws";
    if (withdrawn.length > 0) run.remarks.push(`${what} ${count(withdrawn.length, "item")} of ${where}.`);
    return { items, traces };
  };
  return dryRun(feed, workers, steps, (db) => copyLatest(db, workers.home.data, feed, document.mail?.key));
}

/** Given the items that are `published` now, it also lists those that stay, and those that a rule or `keep` removes. */
async function forecastItems(run: Refresh, own: number[], published: number[] | undefined): Promise<Preview["items"]> {
  const { db, feed, now } = run;
  adoptEditedRules(run);
  const verdicts = await judge(run, own);
  if (published) await applyRules(run);
  const inFile = new Set(itemsInFile(db, feed, now));
  const inParts = new Set(itemsInParts(db, feed, now));
  const staying = published ? [...inFile].filter((id) => !verdicts.has(id)) : [];
  const accounted = new Set([...own, ...inFile, ...hiddenAmong(db, published ?? [])]);
  const leaving = published?.filter((id) => !accounted.has(id)) ?? [];

  const beyondKeep = { reason: `keep="${feed.keep}" leaves it out`, places: [feed.place] };
  const asKept = ([id, verdict]: [number, Verdict]) => ({
    ...previewItem(run, id, verdict),
    dropped: verdict.dropped ?? (inFile.has(id) || inParts.has(id) ? undefined : beyondKeep),
  });
  const left = [...(await judge(run, leaving))].map(asKept);
  const earlier = [...entriesAmong(db, staying, now), ...left].map((item) => ({ ...item, isEarlier: true }));
  return [...[...verdicts].map(asKept), ...earlier];
}
