/** Finds a page's lists: layout → kinds → candidates → signals → selector. */

import { closest, type Element } from "../../html/tree.ts";
import { ancestorsOf, type Block, holds, type Layout, type Region } from "../../layout/layout.ts";
import { layoutOf } from "../../layout/walk.ts";
import { findCandidates } from "./candidates.ts";
import { loneRow } from "./lone.ts";
import { isSubscribable, whyNoList } from "./refusal.ts";
import { isDatedOrPriced } from "./rows.ts";
import { rowsBeyond } from "./sections.ts";
import { elementsByTag } from "./selector.ts";
import { LEAST_MERIT, type Ranked, rank } from "./signals.ts";
import { type Detected, toDetected } from "./structure.ts";
import { gateIn, namedWall } from "./walls.ts";

/** Each selector costs a walk over the page, and nobody reads further than this. */
const MOST_STRUCTURES = 200;
/** How many of the best lists may be the main one. */
const SHORTLIST = 5;

export interface PageLists {
  page: Layout;
  /** Best first. */
  lists: Ranked[];
  main?: Ranked;
}

export function listsIn(region: Region): PageLists {
  const page = layoutOf(region);
  const lists = rank(findCandidates(page), page);
  // A list far behind the best one is not the page's subject, even where the best is refused.
  const least = (lists[0]?.score ?? 0) / 4;
  const main = lists.slice(0, SHORTLIST).find((list) => list.score >= least && isSubscribable(list, page));
  return { page, lists, main };
}

/** The list with its lead story and further sections. */
export const withRowsBeyond = (list: Ranked, page: Layout) => toDetected(list, rowsBeyond(list, page), page);

/** The list that a subscriber wants, or why there is none. One that `mayBeEmpty` may also have a single row. */
export function mainList(region: Region, mayBeEmpty = false): Detected | { none: string } {
  const { page, main } = listsIn(region);
  const list = main ?? (mayBeEmpty && !gateIn(page) ? loneRow(page) : undefined);
  // A wall has lists of its own, such as the kinds of cookies, but none with dates or prices.
  const wall = list?.rows.some(isDatedOrPriced) ? undefined : namedWall(page);
  return list && !wall ? withRowsBeyond(list, page) : { none: wall ?? gateIn(page) ?? whyNoList(page) };
}

/** Every list of at least `min` members, best first. The parts of the main list's rows come last. */
export function detectStructures(region: Region, min = 3): Detected[] {
  const { page, lists, main } = listsIn(region);
  const index = elementsByTag(region.root);
  const mainRows = new Set(main?.rows.flatMap(({ run }) => run));
  const isPart = ({ rows: [row] }: Ranked) => !!row && ancestorsOf(row.head).some((at) => mainRows.has(at));
  const ordered = [...lists.filter((list) => !isPart(list)), ...lists.filter(isPart)];
  const structures = new Map<string, Detected>();
  for (const list of ordered.filter((list) => list === main || list.rows.length >= min).slice(0, MOST_STRUCTURES)) {
    const found = list === main ? withRowsBeyond(list, page) : toDetected(list, [], page, index);
    if (found.members.length >= min && !structures.has(found.css)) structures.set(found.css, found);
  }
  return [...structures.values()];
}

/** The list of which the element is a member, or a part of one. */
export function structureAround(region: Region, element: Element): Detected | undefined {
  const found = listsIn(region);
  const blocks = new Map(found.page.blocks.map((block) => [block.element, block]));
  const clicked = blocks.get(closest(element, (at) => blocks.has(at)) ?? element);
  return clicked && structureWith((block) => holds(block, clicked), found);
}

/** The list that has a row which `isMeant`. Of nested lists it is the best, and of nested menus the innermost. */
export function structureWith(isMeant: (block: Block) => boolean, { page, lists, main }: PageLists) {
  const meantIn = ({ rows }: Ranked) => rows.find(({ run }) => run.some(isMeant));
  if (main && (meantIn(main) || rowsBeyond(main, page).some(isMeant))) return withRowsBeyond(main, page);
  const holders = lists.filter(meantIn);
  const size = (list: Ranked) => meantIn(list)?.text ?? 0;
  const list =
    holders.find(({ merit, rows }) => merit >= LEAST_MERIT && rows.length > 2) ??
    holders.sort((a, b) => size(a) - size(b))[0];
  return list && withRowsBeyond(list, page);
}
