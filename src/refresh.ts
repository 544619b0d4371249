import type { Feed } from "./model.ts";
import type { Round } from "./sources/round.ts";
import { announce } from "./steps/announce.ts";
import { conclude } from "./steps/conclude.ts";
import { followLinks } from "./steps/follow.ts";
import { harvest } from "./steps/harvest.ts";
import { applyRules } from "./steps/judge.ts";
import { publish } from "./steps/publish.ts";
import { attempt, beginRefresh, type Outcome } from "./steps/refresh-state.ts";
import { review } from "./steps/review.ts";
import { screenMails } from "./steps/screen.ts";
import type { Services } from "./steps/services.ts";
import { tellOfParts } from "./steps/split.ts";
import { cleanAgain, upgrade } from "./steps/upgrade.ts";
import { commit } from "./store/commit.ts";
import { withLock } from "./store/lock.ts";

/** One feed, once: read → extract → store → refine → publish. A step that fails is noted, and the others go on. */
export function refresh(feed: Feed, services: Services, round: Round): Promise<Outcome> {
  const steps = async () => {
    const run = beginRefresh(feed, services, round);
    await upgrade(run);

    await Promise.all(
      feed.sources.map((source) =>
        attempt(run, source, async () => {
          for await (const documents of harvest(run, source))
            review(run, source, documents, commit({ ...run, source }, documents));
        }),
      ),
    );
    // If this fails, nothing may be published.
    screenMails(run);
    await attempt(run, undefined, () => cleanAgain(run));
    await attempt(run, undefined, () => followLinks(run));
    await attempt(run, undefined, () => applyRules(run));
    await attempt(run, undefined, async () => {
      tellOfParts(run, publish(feed, services));
      await announce(run);
    });

    return conclude(run);
  };
  return withLock(services.home.data, feed.id, steps, round.signal);
}
