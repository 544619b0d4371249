import type { Feed } from "../model/index.ts";
import type { SharedReads } from "../sources/shared-reads.ts";
import { withLock } from "../store/lock.ts";
import { announce } from "./announce.ts";
import { conclude } from "./conclude.ts";
import { followLinks } from "./follow.ts";
import { applyRules, applyRulesToArchive } from "./judge.ts";
import { fetchEnclosureLengths } from "./measure.ts";
import { publish, publishFiles, publishHealth } from "./publish.ts";
import { readSources } from "./read.ts";
import { isOutdated } from "./renames.ts";
import { screenMails } from "./screen.ts";
import type { Services } from "./services.ts";
import { attempt, beginRefresh, type Outcome } from "./state.ts";
import { cleanStoredMails, upgradeItems } from "./upgrade.ts";

/**
 * One feed, once: sources → items → rules → files → pushes. A step that fails is noted, and the later ones still run.
 * A merge that only catches up with its members is given just that one of its `sources`.
 */
export function refresh(feed: Feed, services: Services, reads: SharedReads, sources = feed.sources): Promise<Outcome> {
  const steps = async () => {
    if (isOutdated(services.home, feed)) return { failed: false, line: `${feed.id}: skipped for a rename` };
    const run = beginRefresh(feed, services, reads);
    await upgradeItems(run);

    await readSources(run, sources);
    // Not an attempt: if this fails, nothing may be published.
    screenMails(run);
    await attempt(run, cleanStoredMails);
    await attempt(run, followLinks);
    await attempt(run, applyRules);
    await attempt(run, fetchEnclosureLengths);
    await attempt(run, async () => {
      publishFiles(run);
      await announce(run);
    });
    await attempt(run, async () => (await applyRulesToArchive(run)) && publish(feed, services));

    const outcome = conclude(run, sources.length === feed.sources.length);
    publishHealth(run);
    return outcome;
  };
  return withLock(services.home.data, feed.id, steps, reads.signal);
}
