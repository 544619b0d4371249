/** The headlines outside a feed's rows that are its items all the same: those that the page never had, and those that it knows. */

import { type AnyNode, type ChildNode, closest, type Element, elementsIn } from "../../html/tree.ts";
import { announcesSelection } from "../../layout/cues.ts";
import { type Block, headingAbove, type Layout, type Link, type Region } from "../../layout/layout.ts";
import { hrefOf, leadsToIndex } from "../../layout/targets.ts";
import { layoutOf } from "../../layout/walk.ts";
import type { KnownItem } from "../../model/index.ts";
import { inMargin } from "./sections.ts";
import { addressIn, addressOf, shapeTest } from "./shapes.ts";

/** The nodes of one row. */
export type Member = readonly ChildNode[];

/** In characters. */
const SHORTEST_HEADLINE = 20;
/** Beside those that the page has now, so many of its earlier links are remembered. */
const MOST_REMEMBERED = 1000;

/** Short, since a page has hundreds of links. A clash costs nothing but a headline outside the list. */
function markOf(href: string): string {
  let hash = 0;
  for (let at = 0; at < href.length; at++) hash = Math.imul(hash ^ href.charCodeAt(at), 16777619);
  return (hash >>> 0).toString(36);
}

/** A page's links, against the marks of those that it has had. `isNew` holds for none at a first reading. */
export function linksOf({ root }: Region, had: string | undefined) {
  const anchors = elementsIn([root], (element) => !!hrefOf(element));
  const marks = new Map(anchors.map((anchor) => [anchor, markOf(anchor.attribs.href ?? "")]));
  const before = new Set(had?.split(" ") ?? marks.values());
  const isNew = (anchor: Element) => marks.has(anchor) && !before.has(marks.get(anchor) ?? "");
  /** Links that are `waiting` count as new next time too. */
  const remember = (waiting: ReadonlySet<Element>) => {
    const now = new Set(anchors.flatMap((anchor) => (waiting.has(anchor) ? [] : (marks.get(anchor) ?? []))));
    return [...now, ...[...before].filter((mark) => !now.has(mark)).slice(0, MOST_REMEMBERED)].join(" ");
  };
  return { anchors, isNew, remember };
}

export interface Newcomer {
  element: Element;
  href: string;
  isNew: boolean;
}

/** With `isAmongRows`, the user has said which list is meant, and only what stands in its containers counts. */
export function newcomersTo(
  members: readonly Member[],
  known: readonly KnownItem[],
  links: ReturnType<typeof linksOf>,
  region: Region,
  isAmongRows: boolean,
): { newcomers: Newcomer[]; had: string } {
  const addressAt = (anchor: Element) => addressOf(anchor.attribs.href ?? "", region.base);
  const rows = new Set<AnyNode>(members.flat());
  const inside: Element[] = [];
  const outside: Element[] = [];
  for (const anchor of links.anchors) (closest(anchor, (element) => rows.has(element)) ? inside : outside).push(anchor);
  const fresh = outside.filter(links.isNew);
  const items = new Set(known.flatMap(({ link }) => link?.split("#")[0] || []));
  for (const address of known.length > 0 ? members.map((member) => addressIn(member, region.base)) : [])
    items.delete(address ?? "");
  // Where half of the page's links are new at once, the site has moved or shows its archive.
  const isNews = fresh.length <= Math.max(3, links.anchors.length / 2);
  const isShaped = shapeTest(known.flatMap(({ link }) => link || []));
  const wanted = new Set(
    isNews ? fresh.filter((anchor) => isShaped(addressAt(anchor)) && !leadsToIndex(addressAt(anchor))) : [],
  );
  const waiting = new Set(wanted);
  for (const anchor of items.size > 0 ? outside : []) if (items.has(addressAt(anchor))) wanted.add(anchor);
  if (wanted.size === 0) return { newcomers: [], had: links.remember(waiting) };

  const page = layoutOf(region);
  const inRows = new Set(inside.map(addressAt));
  const parents = new Set(members.map(([head]) => head?.parent));
  const newcomers = new Map<string, Newcomer>();
  for (const link of page.links.filter(({ block }) => wanted.has(block.element))) {
    const address = addressAt(link.block.element);
    if (!isInContent(link) || inRows.has(address) || newcomers.has(address)) continue;
    const card = cardOf(link, page, rows, isShaped);
    if (isHeadline(link, card, page) && (!isAmongRows || parents.has(card.element.parent)))
      newcomers.set(address, { element: card.element, href: link.href, isNew: links.isNew(link.block.element) });
  }
  // A link in a sidebar today may be a headline tomorrow.
  for (const anchor of waiting) if (newcomers.has(addressAt(anchor))) waiting.delete(anchor);
  return { newcomers: [...newcomers.values()], had: links.remember(waiting) };
}

const isInContent = ({ block, inProse, local }: Link) => !(inMargin(block) || block.hidden || inProse || local);

/** Its words are in the link or, as above "Read more", in its card's heading. */
function isHeadline({ block, inHeading }: Link, card: Block, page: Layout): boolean {
  const hasWords =
    block.text >= SHORTEST_HEADLINE ||
    (inHeading && block.text > 0) ||
    (!!card.heading && !card.heading.linkText && card.heading.text >= SHORTEST_HEADLINE);
  return hasWords && !announcesSelection(headingAbove(card.element.name === "li" ? (card.parent ?? card) : card, page));
}

/** As much around a link as holds no row and no other item's link. */
function cardOf(
  link: Link,
  { links, region }: Layout,
  rows: ReadonlySet<AnyNode>,
  isShaped: (address: string) => boolean,
): Block {
  const own = addressOf(link.href, region.base);
  const isOthers = ({ href, block }: Link) =>
    (addressOf(href, region.base) !== own && isShaped(addressOf(href, region.base))) ||
    closest(block.element, (element) => rows.has(element));
  let card = link.block;
  for (let at = card.parent; at?.parent && !at.holdsMain && at.endLink - at.firstLink <= 8; at = at.parent) {
    if (links.slice(at.firstLink, at.endLink).some(isOthers)) break;
    card = at;
  }
  return card;
}
