/** Ranks the candidates. A score is the product of its signals, each of which is 1 where it does not apply. */

import { announcesSelection, isNamedCarousel } from "../../layout/cues.ts";
import { ancestorsOf, type Block, headingAbove, type Layout } from "../../layout/layout.ts";
import { leadsToNextPage } from "../../layout/targets.ts";
import { asRecords, type Candidate } from "./candidates.ts";
import { declaredThings, isItemType, urlOfThing } from "./linked-data.ts";
import { agreement, isDatedOrPriced, type ListRow, mean, textLength } from "./rows.ts";

export interface Ranked extends Candidate {
  signals: Record<string, number>;
  /** A link to the next page follows it. */
  paged: boolean;
  score: number;
  /** How much its rows look like items, wherever they stand and however many they are. */
  merit: number;
}

/** Below this merit, rows are bare words that link somewhere, or text that leads nowhere. */
export const LEAST_MERIT = 0.55;
/** A pager's link to the second page comes within this many links of its list. */
const PAGER_REACH = 6;
/** In pixels. A narrower list is a side column. */
const MAIN_WIDTH = 640;

/** Best first. The best three also compete as records of several lines. */
export function rank(candidates: Candidate[], page: Layout): Ranked[] {
  const declared = new Set(declaredThings(page.scripts).map((thing) => lastSegment(urlOfThing(thing) ?? "")));
  const subjects = candidates.filter(
    (list) => mayBeSubject(list, page) && product(ownSignals(list, declared)) >= LEAST_MERIT,
  );
  const firstEnd = subjects.reduce((end, { rows }) => Math.min(end, rows.at(-1)?.head.end ?? end), page.root.end);
  const weigh = (candidate: Candidate): Ranked => {
    const own = ownSignals(candidate, declared);
    const signals = { ...own, ...placeSignals(candidate.rows, page, firstEnd) };
    return { signals, paged: signals.pager > 1, score: product(signals), merit: product(own), ...candidate };
  };
  const byScore = (a: Ranked, b: Ranked) => b.score - a.score;
  const lists = candidates.map(weigh).sort(byScore);
  const records = lists.slice(0, 3).flatMap((list) => asRecords(list, page));
  return [...lists, ...records.map(weigh)].sort(byScore);
}

function ownSignals({ rows, grouping }: Candidate, declared: Set<string>) {
  const isDeclared = ({ head, lead }: ListRow) =>
    isItemType(head.element.attribs.itemtype) || (declared.size > 1 && !!lead && declared.has(lastSegment(lead.href)));
  const leadKinds = rows.map(({ lead }) => lead?.block.kind);
  return {
    // An item leads to a page of its own. Failing that, it has a heading.
    links: mean(rows, ({ lead, leadWorth, headed }) => Math.max(leadWorth, headed && !lead ? 0.25 : 0.1)),
    // Where many hold several such links, they are the months of an archive or the rows of a grid.
    single: grouping || mean(rows, ({ crowded }) => crowded) > 0.2 ? 0.3 : 1,
    // A title is a phrase, where a menu has a word or two. A card is no menu, even if it is called "v2" or "Socks".
    titles: mean(rows, (row) => Math.max(isCard(row) ? 0.7 : 0.1, Math.min(1, row.title / 35))),
    // An item says more than its title: a summary, a price, an author.
    details: 1 + mean(rows, ({ text, title }) => Math.min(1, Math.sqrt(Math.max(0, text - title) / 150))),
    headings: 1 + mean(rows, ({ headed }) => headed) / 2,
    // What has a date or a price is what changes, and so what people subscribe to.
    datesOrPrices: 1 + mean(rows, isDatedOrPriced),
    images: 1 + mean(rows, ({ pictured }) => pictured) / 2,
    // Items have their link in one place. The parts of a layout only happen to look alike.
    uniform: Math.min(1, 0.3 + Math.max(0, agreement(leadKinds) - 1 / rows.length) * 1.5),
    // The page's JSON-LD or microdata names these as its items.
    declared: 1 + mean(rows, isDeclared),
  };
}

function placeSignals(rows: ListRow[], page: Layout, firstEnd: number) {
  const { root, title, links, region } = page;
  const first = rows[0]?.head ?? root;
  const end = rows.at(-1)?.head.endLink ?? 0;
  const inCarousel = [first, ...ancestorsOf(first).slice(0, 3)].some(({ element }) => isNamedCarousel(element));
  const isUndated = !rows.some(isDatedOrPriced);
  const isHidden = rows.every(({ head }) => head.hidden);
  // Unless the page was rendered, a script may yet show what its markup hides.
  const isUndrawn = region.boxes && (isHidden || rows.some(({ head }) => head.parent?.hidden));
  const width = (region.boxes?.get(first.parent?.element ?? first.element) ?? region.boxes?.get(first.element))?.width;
  return {
    // Three teasers are not the list, however rich; but neither must a tag cloud win by numbers.
    count: Math.log2(Math.min(rows.length, 40)) ** 1.5,
    // The list is what its page is mostly made of.
    share: (Math.max(1, textLength(rows)) / Math.max(1, root.text)) ** 0.25,
    // Menus, sidebars and footers are the same on every page of a site.
    place: mean(rows, ({ head: { parent } }) => (parent?.margin ? 0.2 : parent?.main ? 1.5 : 1)),
    // A page's title comes before its list, and often right before.
    order: title && first.end <= title.start ? 0.6 : followsTitle(first, page) ? 2 : 1,
    // "Most read", "You may also like" and carousels are picked from other lists.
    selection: announcesSelection(headingAbove(first, page)) ? 0.2 : inCarousel ? 0.5 : 1,
    // A short, undated section below the page's own list points to other parts of the site.
    section: first.start >= firstEnd && rows.length < 10 && isUndated && headingAbove(first, page) ? 0.4 : 1,
    // Only the main list goes on over further pages.
    pager: links.slice(end, end + PAGER_REACH).some(({ block }) => leadsToNextPage(block.element)) ? 1.5 : 1,
    // On a rendered page, the list is drawn, and in the main column.
    visible: isUndrawn ? 0.1 : isHidden ? 0.3 : Math.min(1, (width || MAIN_WIDTH) / MAIN_WIDTH),
  };
}

const followsTitle = (first: Block, { title }: Layout) =>
  !!title && first.start >= title.end && first.firstLink - title.endLink <= 2;

/** A long list in the main column, or a dated one under the title. */
function mayBeSubject({ rows }: Candidate, page: Layout): boolean {
  const first = rows[0]?.head;
  if (!first || first.margin || rows.length < 5) return false;
  return (first.main && rows.length >= 8) || (followsTitle(first, page) && rows.every(({ dated }) => dated));
}

function isCard({ dated, priced, pictured, headed, title, text }: ListRow): boolean {
  return (dated || priced) && (pictured || headed) && text > title;
}

function product(signals: Record<string, number>): number {
  return Object.values(signals).reduce((result, factor) => result * factor, 1);
}

/** The part of an address that is the same whether it is absolute or relative. */
function lastSegment(href: string): string {
  const [path = ""] = href.split(/#|[?&]utm_/, 1);
  return path.split("/").findLast(Boolean) ?? "";
}
