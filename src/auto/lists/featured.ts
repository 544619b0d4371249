/** Finds the items that a list's own markup leaves out: the newest as a hero, a few featured, one built differently. */

import { announcesSelection, isNamedCarousel, leadsToIndex, saysFeatured } from "../../layout/cues.ts";
import { areAlike } from "../../layout/kinds.ts";
import { type Block, commonAncestor, headingAbove, holds, type Layout, type Link } from "../../layout/layout.ts";
import { type AddressTest, addressTest } from "./addresses.ts";
import { boxAround } from "./geometry.ts";
import { isAdvert, isHeadline, mean, type Row, readRows, type Siblings } from "./rows.ts";
import type { Ranked } from "./signals.ts";

/** More than this before a list are a list of their own. */
const MOST_FEATURED = 8;
/** A list no longer than this may be outweighed by the featured items above it, or be those items. */
const SHORT = 4;

export function featuredBeside({ rows, untilNext, paged }: Ranked, page: Layout): Block[] {
  const [first, last] = [rows[0]?.run[0], rows.at(-1)?.run[0]];
  if (!first || !last || untilNext) return [];
  const list = commonAncestor(first, last);
  const isOfForm = addressTest(rows, page);
  const cards = cardsAround(outsiders(rows, isOfForm, page), rows, page);
  const twins = twinsNear(list, rows, isOfForm, page);
  const others = cards.filter(({ run }) => !twins.some((twin) => holds(twin, run[0]) || holds(run[0], twin)));
  const parents = new Set(rows.map(({ run }) => run[0].parent));
  const isAmong = ({ run: [card] }: Row) => parents.has(card.parent) || (card.start > first.start && holds(list, card));
  const heroes = others.filter(
    (card) => !isAmong(card) && card.run[0].start < first.start && isHero(card, first, page),
  );
  const variants = others.filter(
    (card) => isAmong(card) && (isRich(card, rows) || (card.title >= 25 && !first.prices)),
  );
  const found = [...(heroes.length <= MOST_FEATURED ? heroes : []), ...variants].map(({ run }) => run[0]);
  const below = others.filter((card) => !isAmong(card) && card.run[0].start >= last.end);
  const rest = paged || rows.length > MOST_FEATURED ? [] : listBelow(below, rows, list, page);
  return withTheirLike([...twins, ...found, ...rest], rows);
}

/** Where the best list is only a featured block, new items arrive in the plainer list that follows it. */
function listBelow(cards: Row[], rows: Row[], list: Block, page: Layout): Block[] {
  const [head, next] = [rows[0]?.run[0], cards[0]];
  if (!head || !next) return [];
  const plainRows = cards.filter(({ run }) => run[0].kind === next.run[0].kind);
  const names = [head, list, list.parent].map((block) => `${block?.classes.join(" ")} ${block?.element.attribs.id}`);
  const isFeatured = saysFeatured(`${names.join(" ")} ${headingAbove(head, page)}`);
  const isItem = ({ dated, headed, text, title }: Row) => dated || (headed && text > title);
  if (!isFeatured && (rows.length > SHORT || plainRows.length > SHORT || !plainRows.every(isItem))) return [];
  const blocks = plainRows.map(itemWithin);
  const [first = head] = blocks;
  // "Recent posts" repeats the list and goes on with older ones.
  const own = new Set(rows.map(({ lead }) => lead?.href));
  const { firstLink, endLink } = first.parent && !holds(first.parent, head) ? first.parent : first;
  if (!isFeatured && page.links.slice(firstLink, endLink).some(({ href }) => own.has(href))) return [];
  const isNear = first.firstLink - list.endLink <= 3 && mean(plainRows, ({ title }) => title) >= 15;
  return isNear && !announcesSelection(headingAbove(first, page)) ? blocks : [];
}

/** The card around a list's only item is the whole list, which the next item will join. */
function itemWithin({ run: [card], lead }: Row): Block {
  for (let at = lead?.block; at && at !== card; at = at.parent)
    if (/^(?:li|article|tr)$/.test(at.element.name)) return at;
  return card;
}

/** No selector could tell a row that narrowly failed a test from its like around it that passed. */
function withTheirLike(blocks: Block[], rows: Row[]): Block[] {
  const chosen = new Set(blocks);
  const kinds = new Set(blocks.map(({ kind }) => kind));
  kinds.delete(rows[0]?.run[0].kind ?? 0);
  for (const parent of new Set(blocks.map(({ parent }) => parent))) {
    const like =
      parent?.children.filter(({ kind, firstLink, endLink }) => kinds.has(kind) && endLink > firstLink) ?? [];
    if (like.filter((block) => chosen.has(block)).length >= like.length * 0.7)
      for (const block of like) chosen.add(block);
  }
  return [...chosen];
}

/** The list's own card in a container of another kind: pinned topics before it, or its rest after a banner. */
function twinsNear(list: Block, rows: Row[], isOfForm: AddressTest, page: Layout): Block[] {
  const heads = new Set(rows.map(({ run }) => run[0]));
  const [sample = list] = heads;
  const [name] = sample.classes;
  const known = new Set(rows.map(({ lead }) => lead?.href));
  const twins: Block[] = [];
  let ended = false;
  const visit = (block: Block) => {
    if (ended || heads.has(block) || block.hidden || isNamedCarousel(block.element)) return;
    if (block.classes[0] === name && !holds(block, sample) && areAlike(block, sample)) twins.push(block);
    // After the list, a heading starts another.
    else if (block.heading === block && block.start >= list.end) ended = true;
    else for (const child of block.children) visit(child);
  };
  visit(widen(widen(list)));
  const title = mean(rows, (row) => row.title);
  return readRows(
    twins.map((block): Siblings => [block]),
    page,
  )
    .filter((twin) => twin.lead && twin.leadWorth > 0.5 && !known.has(twin.lead.href) && twin.title > title / 3)
    .filter((twin) => isRich(twin, rows) && !isAdvert(twin))
    .filter(({ lead, dated, pictured }) => name || (lead && isOfForm(lead.href) && (dated || pictured)))
    .map(({ run }) => run[0]);
}

/** The nearest ancestor that adds a few links to the block's own. */
function widen(block: Block): Block {
  let at = block;
  while (at.parent && at.endLink - at.firstLink < block.endLink - block.firstLink + 3) at = at.parent;
  return at;
}

/** The links outside the list that could lead to more of its items. */
function outsiders(rows: Row[], isOfForm: AddressTest, { links }: Layout): Link[] {
  const inList = new Set(rows.flatMap(({ run }) => links.slice(run[0].firstLink, run[0].endLink)));
  const inMain = rows[0]?.run[0].main;
  // A lead story may span the page above its main column.
  const isTopHeadline = ({ block }: Link) => (block.heading ?? block.parent)?.element.name === "h1";
  return links.filter((link) => {
    const { block, href, local, inProse } = link;
    if (local || inProse || block.hidden || (inMain && !block.main && !isTopHeadline(link)) || inList.has(link))
      return false;
    return !inMargin(block) && !leadsToIndex(href) && isOfForm(href);
  });
}

/** A card's own header is no margin of the page. */
function inMargin(block: Block): boolean {
  let at = block;
  while (at.parent?.margin) at = at.parent;
  return at.margin && !(at.element.name === "header" && at.heading && at.endLink - at.firstLink <= 5);
}

/** For each address, the largest block that holds it and neither another of them nor a part of the list. */
function cardsAround(links: Link[], rows: Row[], page: Layout): Row[] {
  const shared = new Set<Block>();
  const owners = new Map<Block, string>();
  const share = (from: Block | undefined) => {
    for (let at = from; at && !shared.has(at); at = at.parent) shared.add(at);
  };
  for (const { run } of rows) share(run[0]);
  share(page.title);
  for (const { block, href } of links) {
    let at: Block | undefined = block;
    for (; at && !owners.has(at); at = at.parent) owners.set(at, href);
    if (at && owners.get(at) !== href) share(at);
  }
  const cards = [...owners].filter(([block]) => !shared.has(block) && block.parent && shared.has(block.parent));
  return cards.flatMap(([block, href]) => {
    const [row] = readRows([[block]], page);
    return row?.lead?.href === href && !block.margin && !isAdvert(row) ? row : [];
  });
}

function isHero(card: Row, first: Block, { region, title }: Layout): boolean {
  const [block] = card.run;
  if (title && title.start < first.start && block.end <= title.start) return false;
  const [box, listBox] = [boxAround(card.run, region), boxAround([first], region)];
  if (box && listBox && box.y >= listBox.y && box.width < listBox.width) return false;
  if (first.prices && !card.priced) return false;
  if (isLeadStory(card, first)) return true;
  // Without a date, a short name is more likely a topic's or a promotion's.
  const isNamed = card.headed ? card.dated || card.title > 20 : card.title >= 25 && !first.heading;
  return isNamed && (card.pictured || card.dated || card.text > card.title + 60);
}

/** A headline of a higher rank than the list's own needs no picture, and hardly a summary. */
function isLeadStory({ run: [{ heading }], lead, title, text }: Row, first: Block): boolean {
  if (!heading || !lead || !isHeadline(lead)) return false;
  const outranks = heading.element.name < (first.heading?.element.name ?? "h2");
  return outranks && (title > 20 || (title > 10 && text > title));
}

/** It shows about as much as the list's items do. */
function isRich(card: Row, [sample = card]: Row[]): boolean {
  const isNamed = sample.headed ? card.headed : card.title >= Math.min(15, sample.title);
  const isLike = card.dated || card.priced || (!sample.dated && !sample.priced && card.pictured);
  return isNamed && (isLike || (card.text >= sample.text / 2 && !sample.pictured === !card.pictured));
}
