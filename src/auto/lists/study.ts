/** A page's lists: layout → candidates → ranking → the one that a subscriber wants. */
import { type Layout, layoutOf, type Region } from "../../layout/layout.ts";
import { findCandidates } from "./candidates.ts";
import { featuredBeside } from "./featured.ts";
import { isSubscribable } from "./refusal.ts";
import { type Ranked, rank } from "./signals.ts";
import { type Detected, describe } from "./structure.ts";

/** How many of the best lists are looked at more closely. */
const SHORTLIST = 5;

export function study(region: Region): { page: Layout; lists: Ranked[] } {
  const page = layoutOf(region);
  return { page, lists: rank(findCandidates(page), page) };
}

/** A list far behind the best one is not the page's subject, even where the best is refused. */
export function choose(lists: Ranked[], page: Layout): Ranked | undefined {
  const least = (lists[0]?.score ?? 0) / 4;
  return lists.slice(0, SHORTLIST).find((list) => list.score >= least && isSubscribable(list, page));
}

export function complete(list: Ranked, page: Layout): Detected {
  return describe(list, featuredBeside(list, page), page);
}
