import type { Feed } from "../model/index.ts";
import type { SharedReads } from "../sources/shared-reads.ts";
import { commit } from "../store/commit.ts";
import { noteLeavers } from "../store/expiry.ts";
import { withLock } from "../store/lock.ts";
import { announce } from "./announce.ts";
import { conclude } from "./conclude.ts";
import { followLinks } from "./follow.ts";
import { applyRules, judgeArchive } from "./judge.ts";
import { measureEnclosures } from "./measure.ts";
import { readMerge } from "./merge.ts";
import { publish, publishHealth } from "./publish.ts";
import { batchesOf } from "./read.ts";
import { isOutdated } from "./renames.ts";
import { review, settle } from "./review.ts";
import { screenMails } from "./screen.ts";
import type { Services } from "./services.ts";
import { tellOfParts } from "./split.ts";
import { attempt, beginRefresh, type Outcome } from "./state.ts";
import { cleanAgain, upgrade } from "./upgrade.ts";

/**
 * One feed, once: read → extract → store → refine → publish. A step that fails is noted, and the others go on.
 * A merge that only catches up with its members leaves its other `sources` to the schedule.
 */
export function refresh(feed: Feed, services: Services, reads: SharedReads, sources = feed.sources): Promise<Outcome> {
  const steps = async () => {
    if (isOutdated(services.home, feed)) return { failed: false, line: `${feed.id}: skipped for a rename` };
    const run = beginRefresh(feed, services, reads);
    await upgrade(run);

    await Promise.all(
      sources.map((source) =>
        attempt(run, source, async () => {
          if (source.kind === "merge") return readMerge(run, source);
          for await (const batch of batchesOf(run, source))
            review(run, source, batch, commit({ ...run, source }, batch));
        }),
      ),
    );
    settle(run);
    // If this fails, nothing may be published.
    screenMails(run);
    await attempt(run, undefined, () => cleanAgain(run));
    await attempt(run, undefined, () => followLinks(run));
    await attempt(run, undefined, () => applyRules(run));
    await attempt(run, undefined, () => measureEnclosures(run));
    await attempt(run, undefined, async () => {
      tellOfParts(run, publish(feed, services));
      noteLeavers(run.db, feed, run.before.published, Date.now());
      await announce(run);
    });
    await attempt(run, undefined, async () => {
      if (await judgeArchive(run)) publish(feed, services);
    });

    const outcome = conclude(run, sources.length === feed.sources.length);
    publishHealth(run);
    return outcome;
  };
  return withLock(services.home.data, feed.id, steps, reads.signal);
}
