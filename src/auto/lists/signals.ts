/** Weighs a candidate as a subscriber would. Each signal is a factor, 1 where it has nothing to say; its log is a feature. */

import { announcesSelection, isNamedCarousel } from "../../layout/cues.ts";
import { ancestorsOf, type Block, headingAbove, type Layout } from "../../layout/layout.ts";
import { leadsToNextPage } from "../../layout/targets.ts";
import { type Features, scoreOf, type Weights } from "../ranker.ts";
import type { Candidate } from "./candidates.ts";
import { alignment, boxAround, screensFilled } from "./geometry.ts";
import { addressOf, declaredThings, isItemType } from "./linked-data.ts";
import { agreement, isHeadline, mean, type Row } from "./rows.ts";
import { variantsOf } from "./variants.ts";
import weights from "./weights.json" with { type: "json" };

export interface Ranked extends Candidate {
  features: Features;
  /** The factor that each feature, with its weight, puts into the score. */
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

/** A number, or four words in a row. */
const ITEM_ADDRESS = /\d|(?:[-_][^-_/]{1,30}){3}/;

/** How many of the best lists also compete in other shapes. */
const VARIED = 3;

/** The candidates, and the best ones' variants, best first. */
export function rank(candidates: Candidate[], page: Layout): Ranked[] {
  const declared = new Set(declaredThings(page.scripts).map((thing) => lastSegment(addressOf(thing) ?? "")));
  const posts = new Set(candidates.filter(isOfPosts).flatMap(({ rows }) => rows.flatMap(({ run }) => run)));
  const judged = candidates.map((candidate) => ({ candidate, own: ownSignals(candidate, declared) }));
  const firstEnd = judged
    .filter(({ candidate, own }) => product(own) >= LEAST_MERIT && mayBeSubject(candidate.rows, page))
    .reduce((end, { candidate }) => Math.min(end, candidate.rows.at(-1)?.run[0].end ?? end), page.root.end);
  const weigh = (candidate: Candidate, own = ownSignals(candidate, declared)): Ranked => {
    const around = placeSignals(candidate, page, posts, firstEnd);
    const features: Features = {};
    const signals: Record<string, number> = { ...own, ...around, ...drawnSignals(candidate.rows, page) };
    for (const name in signals) {
      features[name] = Math.log(Math.max(signals[name] ?? 1, 0.01));
      signals[name] = Math.exp(features[name] * ((weights.list as Weights)[name] ?? 0));
    }
    const score = Math.exp(scoreOf(features, weights.list));
    return { ...candidate, features, signals, paged: around.pager > 1, score, merit: product(own) };
  };
  const byScore = (a: Ranked, b: Ranked) => b.score - a.score;
  const lists = judged.map(({ candidate, own }) => weigh(candidate, own)).sort(byScore);
  const variants = variantsOf(lists.slice(0, VARIED), page).map((variant) => weigh(variant));
  return [...lists, ...variants].sort(byScore);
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

function placeSignals({ rows, variant }: Candidate, page: Layout, posts: Set<Block>, firstEnd: number) {
  const { root, title, links } = page;
  const text = mean(rows, (row) => row.text) * rows.length;
  const first = rows[0]?.run[0];
  const end = rows.at(-1)?.run[0].endLink ?? 0;
  const holders = first ? ancestorsOf(first) : [];
  const isTimeless = !rows.some(({ dated, priced }) => dated || priced);
  return {
    // Three teasers are not the list, however rich; but neither must a tag cloud win by numbers.
    count: Math.log2(Math.min(rows.length, 40)) ** 1.5,
    // The list is what its page is mostly made of.
    share: (Math.max(1, text) / Math.max(1, root.text)) ** 0.25,
    // Menus, sidebars and footers are the same on every page of a site, and a carousel is a selection.
    place:
      mean(rows, ({ run: [{ parent }] }) => (parent?.margin ? 0.2 : parent?.main ? 1.5 : 1)) /
      (first && isInCarousel(first) ? 2 : 1),
    // A page's title comes before what it names.
    order: mean(rows, ({ run: [head] }) => (title && head.end <= title.start ? 0.6 : 1)),
    // The list follows it at once.
    announced: followsTitle(first, page) ? 2 : 1,
    // An undated section below the page's own list points to other parts of the site.
    sequel: first && first.start >= firstEnd && isTimeless && headingAbove(first, page) ? 0.4 : 1,
    // "Most read" and "You may also like" are picked from other lists.
    selection: first && announcesSelection(headingAbove(first, page)) ? 0.3 : 1,
    // Only the main list goes on over further pages.
    pager: links.slice(end, end + PAGER_REACH).some(({ block }) => leadsToNextPage(block.element)) ? 1.5 : 1,
    // The links that a post recommends are part of that post.
    nested: holders.some((block) => posts.has(block)) && mean(rows, ({ dated }) => dated) < 0.5 ? 0.3 : 1,
    // Blocks that only share a name may be different lists.
    united: variant === "united" ? 0.8 : 1,
    // A list is better without the rows that break its habits.
    trimmed: variant === "trimmed" ? 1.5 : 1,
    // An item's address has a number or spells a title, where a section's has a word or two.
    addresses: 1 + mean(rows, ({ lead }) => !!lead && !lead.local && ITEM_ADDRESS.test(lead.href)) / 2,
    visible: rows.some(({ run }) => !run[0].hidden) ? 1 : 0.3,
  };
}

export function isInCarousel(block: Block): boolean {
  const near = [block, block.parent, block.parent?.parent, block.parent?.parent?.parent];
  return near.some((at) => at && isNamedCarousel(at.element));
}

function followsTitle(first: Block | undefined, { title }: Layout): boolean {
  return !!title && !!first && first.start >= title.end && first.firstLink - title.endLink <= 2;
}

/** A long list in the main column, or a dated one under the title. */
function mayBeSubject(rows: Row[], page: Layout): boolean {
  const first = rows[0]?.run[0];
  if (!first || first.margin || rows.length < 5) return false;
  return (first.main && rows.length >= 8) || (followsTitle(first, page) && rows.every(({ dated }) => dated));
}

function isCard({ dated, priced, pictured, headed, title, text }: Row): boolean {
  return (dated || priced) && (pictured || headed) && text > title;
}

function isOfPosts({ rows, grouping }: Candidate): boolean {
  if (grouping) return false;
  return mean(rows, ({ dated, lead, leadWorth }) => dated && !!lead && isHeadline(lead) && leadWorth === 1) > 0.8;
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
