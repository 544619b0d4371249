import pLimit from "p-limit";
import { messageOf } from "../base/errors.ts";
import { count } from "../base/log.ts";
import type { Fields } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import { fetchLinked } from "../sources/web.ts";
import { countFollowFailure, saveFollowed, type Unfollowed, unfollowedItems } from "../store/pending.ts";
import { instructionsOf } from "./extract.ts";
import { type Refresh, sessionOf } from "./state.ts";

const TRIES = 3;

/** Reads the links of new items, which wait for that. After `tries` failures an item goes on as it stands. */
export async function followLinks(refresh: Refresh, tries = TRIES): Promise<void> {
  const { db, feed, now, reads } = refresh;
  const problems: string[] = [];
  await pLimit(LIMITS.requestsPerHost).map(unfollowedItems(db, feed.id), async (item) => {
    try {
      saveFollowed(db, item.id, await fieldsBehind(refresh, item), now);
    } catch (error) {
      if (reads.signal?.aborted) return;
      problems.push(messageOf(error));
      if (item.failures + 1 >= tries) saveFollowed(db, item.id, {}, now);
      else {
        countFollowFailure(db, item.id);
        refresh.hasLinksToFollow = true;
      }
    }
  });
  if (problems.length > 0)
    refresh.remarks.push(`${count(problems.length, "link")} could not be followed: ${problems[0]}`);
}

async function fieldsBehind(refresh: Refresh, { follow, fields: item, source: key }: Unfollowed): Promise<Fields> {
  const { feed, patterns, now } = refresh;
  const source = feed.sources.find((each) => each.key === key);
  const document = await fetchLinked(follow.url, sessionOf(refresh, source), source, follow.recipients !== undefined);
  return document
    ? patterns.run("article", { document, follow, item, instructions: instructionsOf(feed, now) }, feed)
    : {};
}
