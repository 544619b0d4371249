/** What a feed's file would hold if its edited definition were saved, by the steps of a refresh on a copy of its latest items. */

import { count } from "../base/log.ts";
import type { Document, Feed, Source, Verdict } from "../model/index.ts";
import { SharedReads } from "../sources/shared-reads.ts";
import { copyLatest } from "../store/copy.ts";
import { Database } from "../store/database.ts";
import { linksToFollow, saveFollowed } from "../store/follow.ts";
import { hiddenAmong } from "../store/hiding.ts";
import { itemsOfDocument } from "../store/history.ts";
import { partsOf } from "../store/parts.ts";
import { entriesAmong, itemsInFile, itemsOfPart } from "../store/window.ts";
import { followLinks } from "./follow.ts";
import { adoptEditedRules, applyRules, judgeAndSave } from "./judge.ts";
import { itemOf, type Preview, previewOf, readInto } from "./preview.ts";
import type { Workers } from "./services.ts";
import { attempt, beginRefresh, type Refresh } from "./state.ts";
import { upgrade } from "./upgrade.ts";

/** The document's items come first, in its order. Those of a page are followed by the others that the file keeps. */
export async function forecast(
  feed: Feed,
  workers: Workers,
  { source, document, follows, isSaved }: { source: Source; document: Document; follows: boolean; isSaved?: boolean },
): Promise<Preview> {
  const db = new Database();
  const reads = new SharedReads([feed], workers.home.data);
  try {
    copyLatest(db, workers.home.data, feed, document.mail?.key);
    const run = { ...beginRefresh(feed, { ...workers, db }, reads), explain: true };
    const held = itemsInFile(db, { ...feed, keep: run.before.shown }, run.now);
    await upgrade(run);
    const { ids, traces } = await readInto(run, { source, documents: [document] });
    if (follows) await followLinks(run, 1);
    for (const item of linksToFollow(db, feed.id)) saveFollowed(db, item, undefined, run.now);

    // A stored mail is not split again until its patterns are edited.
    const own = document.mail && ids.length === 0 ? itemsOfDocument(db, feed, document.mail.key) : ids;
    let items: Preview["items"] = [];
    await attempt(run, undefined, async () => {
      items = await itemsOf(run, own, document.mail || run.failures.length > 0 ? undefined : held);
    });
    const withdrawn = hiddenAmong(db, held);
    const where = document.mail ? "this issue. The other issues are read anew too" : "the feed";
    const what = isSaved ? "The saved edit hides" : "This edit withdraws";
    if (withdrawn.length > 0) run.remarks.push(`${what} ${count(withdrawn.length, "item")} of ${where}.`);
    return previewOf(run, items, traces);
  } finally {
    await reads.leave(feed);
    db.close();
  }
}

/** With the items that the file has `held`, it also gives those that stay in it, and those that a rule or `keep` takes out. */
async function itemsOf(run: Refresh, own: number[], held: number[] | undefined): Promise<Preview["items"]> {
  const { db, feed, now } = run;
  adoptEditedRules(run);
  const { verdicts } = await judgeAndSave(run, own);
  if (held) await applyRules(run);
  const inFile = new Set(itemsInFile(db, feed, now));
  const inParts = new Set(feed.split ? partsOf(db, feed.id).flatMap(({ id }) => itemsOfPart(db, feed, id, now)) : []);
  const staying = held ? [...inFile].filter((id) => !verdicts.has(id)) : [];
  const accounted = new Set([...own, ...inFile, ...hiddenAmong(db, held ?? [])]);
  const leaving = held?.filter((id) => !accounted.has(id)) ?? [];

  const beyondKeep = { reason: `keep="${feed.keep}" leaves it out`, places: [feed.place] };
  const asKept = ([id, verdict]: [number, Verdict]) => ({
    ...itemOf(run, id, verdict),
    dropped: verdict.dropped ?? (inFile.has(id) || inParts.has(id) ? undefined : beyondKeep),
  });
  const left = leaving.length > 0 ? [...(await judgeAndSave(run, leaving)).verdicts].map(asKept) : [];
  const earlier = [...entriesAmong(db, staying, now), ...left].map((item) => ({ ...item, isEarlier: true }));
  return [...[...verdicts].map(asKept), ...earlier];
}
