/** What a feed's file would hold if its edited definition were saved, by the steps of a refresh on a copy of its latest items. */
import { count } from "../base/log.ts";
import type { Document, Feed, Source, Verdict } from "../model/index.ts";
import { SharedReads } from "../sources/shared-reads.ts";
import { copyLatest } from "../store/copy.ts";
import { Database } from "../store/database.ts";
import { itemsOfDocument } from "../store/history.ts";
import { saveFollowed, unfollowedItems } from "../store/pending.ts";
import { storedItem } from "../store/verdicts.ts";
import { entriesAmong, entryOf, itemsInFile } from "../store/window.ts";
import { withdrawnAmong } from "../store/withdrawal.ts";
import { followLinks } from "./follow.ts";
import { adoptEditedRules, applyRules, judgeAndSave } from "./judge.ts";
import { type Preview, previewOf, readInto, withoutDescription } from "./preview.ts";
import { settle } from "./review.ts";
import type { Workers } from "./services.ts";
import { attempt, beginRefresh, type Refresh } from "./state.ts";

/** The document's items come first, in its order. Those of a page are followed by the others that the file keeps. */
export async function forecast(
  feed: Feed,
  workers: Workers,
  { source, document, follows }: { source: Source; document: Document; follows: boolean },
): Promise<Preview> {
  const db = new Database();
  const reads = new SharedReads([feed], workers.home.data);
  try {
    copyLatest(db, workers.home.data, feed, document.mail?.key);
    const run = { ...beginRefresh(feed, { ...workers, db }, reads), explain: true };
    const held = itemsInFile(db, { ...feed, keep: run.before.shown }, run.now);
    const { ids, traces } = await readInto(run, { source, documents: [document] });
    settle(run);
    if (follows) await followLinks(run, 1);
    for (const item of unfollowedItems(db, feed.id)) saveFollowed(db, item, undefined, run.now);

    // A stored mail is not split again until its patterns are edited.
    const own = document.mail && ids.length === 0 ? itemsOfDocument(db, document.mail.key) : ids;
    let items: Preview["items"] = [];
    await attempt(run, undefined, async () => {
      items = await itemsOf(run, own, document.mail || run.failures.length > 0 ? undefined : held);
    });
    const withdrawn = withdrawnAmong(db, held);
    const where = document.mail ? "this issue. The other issues are read anew too" : "the feed";
    if (withdrawn.length > 0) run.remarks.push(`This edit withdraws ${count(withdrawn.length, "item")} of ${where}.`);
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
  const staying = held ? [...inFile].filter((id) => !verdicts.has(id)) : [];
  const accounted = new Set([...own, ...inFile, ...withdrawnAmong(db, held ?? [])]);
  const leaving = held?.filter((id) => !accounted.has(id)) ?? [];

  const beyondKeep = { reason: `keep="${feed.keep}" leaves it out`, places: [feed.place] };
  const itemOf = ([id, { shown, dropped }]: [number, Verdict]) => ({
    ...entryOf(db, id),
    fields: shown ?? withoutDescription(storedItem(db, id).fields),
    dropped: dropped ?? (inFile.has(id) ? undefined : beyondKeep),
  });
  const left = leaving.length > 0 ? [...(await judgeAndSave(run, leaving)).verdicts].map(itemOf) : [];
  const earlier = [...entriesAmong(db, staying, now), ...left].map((item) => ({ ...item, isEarlier: true }));
  return [...[...verdicts].map(itemOf), ...earlier];
}
