/** The headlines that stand outside a list, each in markup of its own. */
import { type Block, inMargin, type Layout, type Link } from "../../layout/layout.ts";
import { leadsToIndex } from "../../layout/targets.ts";
import { addressOf } from "./shapes.ts";

export interface Card {
  block: Block;
  address: string;
  /** Those of its links that lead there. */
  links: Link[];
}

/** A block with more is a part of the page's layout. */
const MOST_LINKS = 12;

/** Whether a link could be an item's: it is shown in the content, outside any sentence, and leads to a page that is no listing. */
export function standsOut({ block, href, inProse, local }: Link): boolean {
  return !(inMargin(block) || block.hidden || inProse || local || leadsToIndex(href));
}

/** Each link's card, in page order: the largest block around it that holds no row, and no link to another of the addresses. */
export function cardsAround(links: readonly Link[], rows: readonly Block[], page: Layout): Card[] {
  const addressAt = ({ href }: Link) => addressOf(href, page.region.base ?? page.region.url);
  const shared = new Set<Block>();
  const share = (from: Block | undefined) => {
    for (let at = from; at && !shared.has(at); at = at.parent) shared.add(at);
  };
  for (const block of [...rows, page.title, page.root]) share(block);
  const owners = new Map<Block, string>();
  for (const link of links) {
    let at: Block | undefined = link.block;
    for (; at && !owners.has(at); at = at.parent) {
      owners.set(at, addressAt(link));
      if (at.holdsMain || at.endLink - at.firstLink > MOST_LINKS) share(at);
    }
    if (at && owners.get(at) !== addressAt(link)) share(at);
  }
  const cards = new Map<Block, Card>();
  for (const link of links.filter(({ block }) => !shared.has(block))) {
    let { block } = link;
    while (block.parent && !shared.has(block.parent)) block = block.parent;
    const card = cards.get(block) ?? { block, address: addressAt(link), links: [] };
    card.links.push(link);
    cards.set(block, card);
  }
  return [...cards.values()];
}
