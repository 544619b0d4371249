/** Weighs a candidate as a subscriber would. Each signal is a factor, 1 where it has nothing to say. */

import { announcesSelection, isNamedCarousel, leadsToNextPage } from "../../layout/cues.ts";
import { type Block, headingAbove, type Layout } from "../../layout/layout.ts";
import type { Candidate } from "./candidates.ts";
import { alignment, boxAround, screensFilled } from "./geometry.ts";
import { addressOf, declaredThings, isItemType } from "./linked-data.ts";
import { agreement, isHeadline, mean, type Row } from "./rows.ts";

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

/** As many cards as fill one row. */
const TEASERS = 4;

/** Best first. */
export function rank(candidates: Candidate[], page: Layout): Ranked[] {
  const declared = new Set(declaredThings(page.scripts).map((thing) => lastSegment(addressOf(thing) ?? "")));
  const posts = new Set(candidates.filter(isOfPosts).flatMap(({ rows }) => rows.flatMap(({ run }) => run)));
  const judged = candidates.map((candidate) => ({ candidate, own: ownSignals(candidate, declared) }));
  const content = judged.flatMap(({ candidate: { rows }, own }) =>
    product(own) >= LEAST_MERIT && !rows[0]?.run[0].margin ? [rows] : [],
  );
  const ends = {
    long: firstEnd(content.filter((rows) => rows.length >= 2 * TEASERS && rows[0]?.run[0].main)),
    titled: firstEnd(content.filter((rows) => isNewsUnderTitle(rows, page))),
  };
  return judged
    .map(({ candidate, own }) => {
      const { rows } = candidate;
      const around = placeSignals(rows, page, posts, ends);
      const signals = { ...own, ...around, ...drawnSignals(rows, page) };
      return { ...candidate, signals, paged: around.pager > 1, score: product(signals), merit: product(own) };
    })
    .sort((a, b) => b.score - a.score);
}

function ownSignals({ rows, grouping }: Candidate, declared: Set<string>) {
  const isDeclared = ({ run, lead }: Row) =>
    isItemType(run[0].element.attribs.itemtype) ||
    (declared.size > 1 && !!lead && declared.has(lastSegment(lead.href)));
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
    datesOrPrices: 1 + mean(rows, ({ dated, priced }) => dated || priced),
    images: 1 + mean(rows, ({ pictured }) => pictured) / 2,
    // Items have their link in one place. The parts of a layout only happen to look alike.
    uniform: Math.min(1, 0.3 + Math.max(0, agreement(leadKinds) - 1 / rows.length) * 1.5),
    // The page's JSON-LD or microdata names these as its items.
    declared: 1 + mean(rows, isDeclared),
  };
}

function placeSignals(rows: Row[], page: Layout, posts: Set<Block>, ends: { long: number; titled: number }) {
  const { root, title, links } = page;
  const text = mean(rows, (row) => row.text) * rows.length;
  const first = rows[0]?.run[0];
  const end = rows.at(-1)?.run[0].endLink ?? 0;
  const holders = first ? ancestorsOf(first) : [];
  const start = first?.start ?? 0;
  const isTimeless = !rows.some(({ dated, priced }) => dated || priced);
  const isSlide = [first, ...holders.slice(0, 3)].some((block) => block && isNamedCarousel(block.element));
  return {
    // Three teasers are not the list, however rich; but neither must a tag cloud win by numbers.
    count: Math.log2(Math.min(rows.length, 40)) ** 1.5,
    // The list is what its page is mostly made of.
    share: (Math.max(1, text) / Math.max(1, root.text)) ** 0.25,
    // Menus, sidebars and footers are the same on every page of a site, and a carousel is a selection.
    place: mean(rows, ({ run: [{ parent }] }) => (parent?.margin ? 0.2 : parent?.main ? 1.5 : 1)) / (isSlide ? 2 : 1),
    // A page's title comes before what it names.
    order: mean(rows, ({ run: [head] }) => (title && head.end <= title.start ? 0.6 : 1)),
    // "Most read" and "You may also like" are picked from other lists.
    selection: first && announcesSelection(headingAbove(first, page)) ? 0.3 : 1,
    // A row of undated cards below a long list points to other parts of the site.
    teasers: isTimeless && start >= ends.long && rows.length <= TEASERS ? 0.6 : 1,
    // So does an undated section below the dated list that the page's title names.
    sequel: isTimeless && start >= ends.titled && first && headingAbove(first, page) ? 0.25 : 1,
    // Only the main list goes on over further pages.
    pager: links.slice(end, end + PAGER_REACH).some(({ block }) => leadsToNextPage(block.element)) ? 1.5 : 1,
    // The links that a post recommends are part of that post.
    nested: holders.some((block) => posts.has(block)) && mean(rows, ({ dated }) => dated) < 0.5 ? 0.3 : 1,
    visible: rows.some(({ run }) => !run[0].hidden) ? 1 : 0.3,
  };
}

function firstEnd(lists: Row[][]): number {
  return lists.reduce((end, rows) => Math.min(end, rows.at(-1)?.run[0].end ?? end), Number.POSITIVE_INFINITY);
}

function isNewsUnderTitle(rows: Row[], { title }: Layout): boolean {
  const first = rows[0]?.run[0];
  const follows = !!title && !!first && first.start >= title.end && first.firstLink === title.endLink;
  return follows && rows.length > TEASERS && rows.every(({ dated, lead }) => dated && lead);
}

function isCard({ dated, priced, pictured, headed, title, text }: Row): boolean {
  return (dated || priced) && (pictured || headed) && text > title;
}

function isOfPosts({ rows, grouping }: Candidate): boolean {
  if (grouping) return false;
  return mean(rows, ({ dated, lead, leadWorth }) => dated && !!lead && isHeadline(lead) && leadWorth === 1) > 0.8;
}

function ancestorsOf(block: Block): Block[] {
  const ancestors: Block[] = [];
  for (let at = block.parent; at; at = at.parent) ancestors.push(at);
  return ancestors;
}

function drawnSignals(rows: Row[], { region }: Layout): Record<string, number> {
  if (!region.boxes) return {};
  const boxes = rows.flatMap(({ run }) => boxAround(run, region) ?? []);
  return {
    aligned: 0.6 + 0.4 * alignment(boxes),
    area: 0.1 + Math.sqrt(Math.min(2, screensFilled(boxes))),
  };
}

function product(signals: Record<string, number>): number {
  return Object.values(signals).reduce((result, factor) => result * factor, 1);
}

/** Enough of an address to know it again, whether it is written absolute or relative. */
function lastSegment(href: string): string {
  const [path = ""] = href.split(/#|[?&]utm_/, 1);
  return path.split("/").findLast(Boolean) ?? "";
}
