/** Headlines outside a feed's list that count as its items: links that are new to the page, and those of known items. */

import { type AnyNode, closest, type Element, elementsIn } from "../../html/tree.ts";
import { announcesSelection } from "../../layout/cues.ts";
import { type Block, headingAbove, type Layout, type Link, type Region } from "../../layout/layout.ts";
import { layoutOf } from "../../layout/walk.ts";
import type { KnownItem } from "../../model/index.ts";
import { cardsAround, standsOut } from "./cards.ts";
import { addressIn, addressOf, isAnchor, itemShapeTest } from "./shapes.ts";
import type { Member } from "./structure.ts";

/** In characters. */
const SHORTEST_HEADLINE = 10;
const MANY_AT_ONCE = 30;
/** Beside those that the page has now, so many of its earlier links are remembered. */
const MOST_REMEMBERED = 1000;

/** A short hash, since a page has hundreds of links. A collision can only miss a headline outside the list. */
function markOf(href: string): string {
  let hash = 0;
  for (let at = 0; at < href.length; at++) hash = Math.imul(hash ^ href.charCodeAt(at), 16777619);
  return (hash >>> 0).toString(36);
}

/** A page's links, in and outside its rows, compared with the hashes of those that it `had`. At first none is new. */
export function linksAround(members: readonly Member[], { root }: Region, had: string | undefined) {
  const anchors = elementsIn([root], isAnchor);
  const marks = anchors.map(({ attribs }) => markOf(attribs.href ?? ""));
  const before = new Set(had?.split(" "));
  const added = new Set(had === undefined ? [] : anchors.filter((_, at) => !before.has(marks[at] ?? "")));
  const inside = new Set(elementsIn(members.flat(), isAnchor));
  const outside = anchors.filter((anchor) => !inside.has(anchor));
  const fresh = new Set(outside.filter((anchor) => added.has(anchor)));
  /** Links that are `waiting` count as new next time too. */
  const remember = (waiting: ReadonlySet<Element>) => {
    const now = new Set(marks.filter((_, at) => !waiting.has(anchors[at] as Element)));
    return [...now, ...[...before].filter((mark) => !now.has(mark)).slice(0, MOST_REMEMBERED)].join(" ");
  };
  return { members, inside, outside, added, fresh, remember };
}

export type PageLinks = ReturnType<typeof linksAround>;

/** With `isAmongRows`, the user has said which list is meant, and only what stands in its containers counts. */
export function newcomersTo(
  { members, inside, outside, fresh, remember }: PageLinks,
  known: readonly KnownItem[],
  region: Region,
  isAmongRows: boolean,
) {
  if (known.length === 0) return { newcomers: [], had: remember(new Set()) };
  const addressAt = (anchor: Element) => addressOf(anchor.attribs.href ?? "", region.base);
  const items = new Set(known.flatMap(({ link }) => link?.split("#")[0] || []));
  for (const member of members) items.delete(addressIn(member, region.base) ?? "");
  // Where many links, and half of the page's, are new at once, the site has moved or shows its archive.
  const isNews = fresh.size <= Math.max(MANY_AT_ONCE, (inside.size + outside.length) / 2);
  const isShaped = itemShapeTest(known);
  const waiting = new Set(isNews ? [...fresh].filter((anchor) => isShaped(addressAt(anchor))) : []);
  const parents = new Set(members.map(([head]) => head?.parent));
  const isKnown = (anchor: Element) =>
    (!isAmongRows || closest(anchor, (each) => parents.has(each))) && items.has(addressAt(anchor));
  const wanted = new Set([...waiting, ...(items.size > 0 ? outside.filter(isKnown) : [])]);
  if (wanted.size === 0) return { newcomers: [], had: remember(waiting) };

  const page = layoutOf(region);
  const rows = new Set<AnyNode>(members.flat());
  const taken = new Set([...inside].map(addressAt));
  const isItems = ({ block: { element } }: Link) =>
    wanted.has(element) || (!inside.has(element) && isShaped(addressAt(element)));
  const blocks = page.blocks.filter(({ element }) => rows.has(element));
  const newcomers = cardsAround(page.links.filter(isItems), blocks, page).flatMap(({ block, address, links }) => {
    const link = links.find((each) => wanted.has(each.block.element) && isHeadlineOf(block, each, page));
    if (!link || taken.has(address) || (isAmongRows && !parents.has(block.element.parent))) return [];
    taken.add(address);
    return { element: block.element, href: link.href, isNew: fresh.has(link.block.element) };
  });
  // A link in a sidebar today may be a headline tomorrow.
  for (const anchor of waiting) if (taken.has(addressAt(anchor))) waiting.delete(anchor);
  return { newcomers, had: remember(waiting) };
}

/** A headline's words are in the link or, where that says "Read more", in its card's heading. */
function isHeadlineOf(card: Block, link: Link, page: Layout): boolean {
  const { text } = link.block;
  const hasWords =
    text >= SHORTEST_HEADLINE ||
    (link.inHeading && text > 0) ||
    (!!card.heading && !card.heading.linkText && card.heading.text >= SHORTEST_HEADLINE);
  const list = card.element.name === "li" ? (card.parent ?? card) : card;
  return hasWords && standsOut(link) && !announcesSelection(headingAbove(list, page));
}
