/** Answers `search?q=…&feed=…`. It goes by the database alone, so it works on the server's own thread too. */

import { queryProblem, wordsIn } from "../html/query.ts";
import { LIMITS } from "../model/limits.ts";
import { itemPage, refusalPage, resultsPage } from "../publish/search.ts";
import type { Database } from "../store/database.ts";
import { feedState } from "../store/feeds.ts";
import { feedsNamed, foundItem, search } from "../store/search.ts";
import { indexSome } from "../store/search-index.ts";
import { htmlReply, type Reply } from "./reply.ts";

/** The time zone of each feed. */
export type Zones = ReadonlyMap<string, string>;

export function answerSearch(db: Database, zones: Zones, parameters: URLSearchParams): Reply {
  const [text = "", id, guid, before] = ["q", "feed", "item", "before"].map(
    (name) => parameters.get(name)?.trim() || undefined,
  );
  const state = id === undefined ? undefined : feedState(db, id);
  const feed = state?.published ? { id: state.id, title: state.title ?? state.id } : undefined;
  const asked = { text, feed, zoneOf: (each: string) => zones.get(each) ?? "UTC" };
  const refuse = (status: number, problem: string) => htmlReply(status, refusalPage(asked, problem));
  if (id !== undefined && !feed) return refuse(404, `No feed "${id}" is published. Search all feeds instead.`);

  if (guid !== undefined) {
    const item = feed && foundItem(db, feed.id, guid);
    return item
      ? htmlReply(200, itemPage(asked, item))
      : refuse(404, "That item is not stored, or no longer. Search for its words instead.");
  }
  const problem = queryProblem(text);
  if (problem) return refuse(400, problem);
  if (before !== undefined && !/^-?\d{1,15}$/.test(before))
    return refuse(400, "That is no page of results. Search again to start at the newest.");

  const isIncomplete = isBehind(db);
  const query = { text, feed: feed?.id, before: before ? Number(before) : undefined, isPublishedOnly: true };
  const feeds = feed || before ? [] : feedsNamed(db, wordsIn(text), LIMITS.results);
  const results = { ...search(db, query, LIMITS.results), feeds, isFirst: before === undefined, isIncomplete };
  return htmlReply(200, resultsPage(asked, results));
}

/** What has arrived in the last moment is indexed first. On a full disk, all the rest can still be found. */
function isBehind(db: Database): boolean {
  try {
    return indexSome(db);
  } catch {
    return true;
  }
}
