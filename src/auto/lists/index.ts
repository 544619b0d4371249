/** Finds a page's repeated structures: layout → kinds → candidates → signals → selector. */
import { closest, type Element, elementsIn } from "../../html/tree.ts";
import { isLinkedData } from "../../layout/cues.ts";
import { ancestorsOf, type Block, holds, type Layout, type Region } from "../../layout/layout.ts";
import { layoutOf } from "../../layout/walk.ts";
import type { Fields, KnownItem } from "../../model/index.ts";
import { findCandidates } from "./candidates.ts";
import { belongingWith, blocksShowing, examplesShown } from "./examples.ts";
import { declaredThings, fieldsOf } from "./linked-data.ts";
import { loneRow, loneRowAround } from "./lone.ts";
import { isGate, isSubscribable, whyNoList } from "./refusal.ts";
import { successor, withinSection } from "./repair.ts";
import { rowsBeyond } from "./sections.ts";
import { indexOf } from "./selector.ts";
import { LEAST_MERIT, type Ranked, rank } from "./signals.ts";
import { type Detected, describe } from "./structure.ts";
import { namedWall } from "./walls.ts";

export type { Detected } from "./structure.ts";

/** Each selector costs a walk over the page, and nobody reads further than this. */
const MOST_STRUCTURES = 200;

/** How many of the best lists are looked at more closely. */
const SHORTLIST = 5;

function listsIn(region: Region): { page: Layout; lists: Ranked[] } {
  const page = layoutOf(region);
  return { page, lists: rank(findCandidates(page), page) };
}

/** A list far behind the best one is not the page's subject, even where the best is refused. */
function choose(lists: Ranked[], page: Layout): Ranked | undefined {
  const least = (lists[0]?.score ?? 0) / 4;
  return lists.slice(0, SHORTLIST).find((list) => list.score >= least && isSubscribable(list, page));
}

function complete(list: Ranked, page: Layout): Detected {
  return describe(list, rowsBeyond(list, page), page);
}

/** Every structure of at least `min` members, best first. */
export function detectStructures(region: Region, min = 3): Detected[] {
  const { page, lists } = listsIn(region);
  const index = indexOf(region.root);
  const main = choose(lists, page);
  const structures = new Map<string, Detected>();
  // The parts of the main list's rows come after the page's other lists.
  const mainRows = new Set(main?.rows.flatMap(({ run }) => run));
  const isPart = ({ rows }: Ranked) =>
    rows.slice(0, 1).some(({ run }) => ancestorsOf(run[0]).some((at) => mainRows.has(at)));
  const parts = new Set(lists.filter(isPart));
  const ordered = [...lists.filter((list) => !parts.has(list)), ...parts];
  for (const list of ordered.filter((list) => list === main || list.rows.length >= min).slice(0, MOST_STRUCTURES)) {
    const found = describe(list, list === main ? rowsBeyond(list, page) : [], page, index);
    if (found.members.length >= min && !structures.has(found.css)) structures.set(found.css, found);
  }
  return [...structures.values()];
}

/** The list that a subscriber wants, or why there is none. One that `mayBeEmpty` may also have a single row. */
export function mainList(region: Region, mayBeEmpty = false): Detected | { none: string } {
  const { page, lists } = listsIn(region);
  const list = choose(lists, page) ?? (mayBeEmpty && !isGate(page) ? loneRow(page) : undefined);
  // A wall has lists of its own, such as the kinds of cookies, but none with dates or prices.
  const wall = list?.rows.some(({ dated, priced }) => dated || priced) ? undefined : namedWall(page);
  return list && !wall ? complete(list, page) : { none: wall ?? whyNoList(page) };
}

/** The list in which several of a feed's items are found again, by link or by title. */
export function structureOf(region: Region, examples: readonly KnownItem[]): Detected | undefined {
  const { page, lists } = listsIn(region);
  const seen = examplesShown(examples, page);
  const list = successor(lists, choose(lists, page), seen, examples.length, page);
  return list && withinSection(complete(list, page), list, seen, examples, page);
}

/** The best list that shows the text, which may be all that its list has. */
export function structureHolding(region: Region, text: string): Detected | undefined {
  const { page, lists } = listsIn(region);
  const showing = blocksShowing(text, page);
  const [innermost] = showing;
  // The part of a page that has its heading is no row, though other parts are built like it.
  const title = page.title && !showing.has(page.title) ? page.title : undefined;
  const found = structureWith((block) => showing.has(block) && !(title && holds(block, title)), lists, page);
  const lone = found || !innermost || title !== page.title ? undefined : loneRowAround(innermost, page);
  return lone ? describe(lone, [], page) : found;
}

/** The list of which the element is a member, or a part of one. */
export function structureAround(region: Region, element: Element): Detected | undefined {
  const { page, lists } = listsIn(region);
  const blocks = new Map(page.blocks.map((block) => [block.element, block]));
  const clicked = blocks.get(closest(element, (at) => blocks.has(at)) ?? element);
  return clicked && structureWith((block) => holds(block, clicked), lists, page);
}

/** The items of a list that the page declares in JSON-LD, with dates as written. */
export function linkedDataItems({ root, base, url }: Region): Fields[] {
  const items = declaredThings(elementsIn([root], isLinkedData)).map((thing) => fieldsOf(thing, base ?? url));
  const byLink = new Map(items.filter(({ title, link }) => title && link).map((item) => [item.link, item]));
  const pages = new Set([...byLink.keys()].map((link) => link?.split("#")[0]));
  return pages.size > 1 ? [...byLink.values()] : [];
}

/** Of lists within lists, the best; but of those that hold no items to speak of, such as menus, the innermost. */
function structureWith(isMeant: (block: Block) => boolean, lists: Ranked[], page: Layout): Detected | undefined {
  const meantIn = ({ rows }: Ranked) => rows.find(({ run }) => run.some(isMeant));
  const main = choose(lists, page);
  const further = main ? rowsBeyond(main, page) : [];
  const example = main && (meantIn(main)?.run[0] ?? further.find(isMeant));
  if (main && example) {
    const belongs = belongingWith(example, [...main.rows.map(({ run }) => run[0]), ...further], page);
    const rows = main.rows.filter(({ run }) => belongs.has(run[0]));
    return describe(
      { ...main, rows },
      further.filter((block) => belongs.has(block)),
      page,
    );
  }
  const holders = lists.filter(meantIn);
  const size = (list: Ranked) => meantIn(list)?.text ?? 0;
  const list =
    holders.find(({ merit, rows }) => merit >= LEAST_MERIT && rows.length > 2) ??
    holders.sort((a, b) => size(a) - size(b))[0];
  return list && complete(list, page);
}
