/** Finds the items that a list's own markup leaves out: the newest as a hero, a few featured, one built differently. */

import { memo } from "../../base/memo.ts";
import { announcesSelection, isNamedCarousel, leadsToIndex, saysFeatured } from "../../layout/cues.ts";
import { areAlike } from "../../layout/kinds.ts";
import {
  ancestorsOf,
  type Block,
  commonAncestor,
  headingAbove,
  holds,
  type Layout,
  type Link,
} from "../../layout/layout.ts";
import { type Features, scoreOf } from "../ranker.ts";
import { type AddressTest, addressTest } from "./addresses.ts";
import { boxAround } from "./geometry.ts";
import { isAdvert, isHeadline, mean, type Row, readRows, type Siblings } from "./rows.ts";
import type { Ranked } from "./signals.ts";
import weights from "./weights.json" with { type: "json" };

/** Cards of one kind outside a list, which join it or stay out together, since one selector must name them. */
export interface Part {
  cards: Row[];
  features: Features;
}

/** A list no longer than this may be only the featured items above the real one. */
const SHORT = 4;

export function featuredBeside(list: Ranked, page: Layout): Block[] {
  return blocksJoining(partsBeside(list, page), weights.part);
}

export function blocksJoining(parts: Part[], by: Features): Block[] {
  return parts.flatMap(({ cards, features }) => (scoreOf(features, by) > 0 ? cards.map(itemWithin) : []));
}

export function partsBeside({ rows, untilNext, paged }: Ranked, page: Layout): Part[] {
  const [first, last] = [rows[0]?.run[0], rows.at(-1)?.run[0]];
  if (!first || !last || untilNext) return [];
  const { title, links, region } = page;
  const list = commonAncestor(first, last);
  const isOfForm = addressTest(rows, page);
  const known = new Set(rows.map(({ lead }) => lead?.href));
  // Without a name, any bullet point is built like any other.
  const twins = twinsOf(rows, page).filter(
    ({ lead }) => lead && !known.has(lead.href) && (first.classes.length > 0 || isOfForm(lead.href)),
  );
  const isTwin = new Set(twins);
  const kinds = new Map<number, Row[]>();
  const add = (card: Row) => kinds.get(card.run[0].kind)?.push(card) ?? kinds.set(card.run[0].kind, [card]);
  for (const card of [
    ...twins,
    ...cardsAround(outsiders([...rows, ...twins], isOfForm, page), [...rows, ...twins], page),
  ])
    add(card);

  const usual = MARKS.map((mark) => mean(rows, (row) => row[mark]));
  const [usualTitle, usualText] = [mean(rows, (row) => row.title), mean(rows, (row) => row.text)];
  const names = [first, list, list.parent].map((block) => `${block?.classes.join(" ")} ${block?.element.attribs.id}`);
  const isOpening =
    !paged &&
    (rows.length <= SHORT ||
      (rows.length <= 2 * SHORT && saysFeatured(`${names.join(" ")} ${headingAbove(first, page)}`)));
  const repeats = memo(
    (block: Block) =>
      !holds(block, first) &&
      !holds(list, block) &&
      links.slice(block.firstLink, block.endLink).some(({ href }) => known.has(href)),
  );
  const listBox = boxAround([first], region);

  return [...kinds.values()].flatMap((cards) => {
    const [head, tail] = [cards[0]?.run[0], cards.at(-1)?.run[0]];
    if (!head || !tail) return [];
    const isSibling = head.parent === first.parent || head.parent === last.parent;
    const isAmong = isSibling || (head.start > first.start && head.start < last.start);
    const headlines = mean(cards, ({ lead }) => !!lead && isHeadline(lead) && isOfForm(lead.href));
    const [isAbove, isBelow] = [!isAmong && head.start < first.start, !isAmong && head.start > first.start];
    const between = isAbove ? first.firstLink - tail.endLink : isBelow ? head.firstLink - last.endLink : 0;
    const box = boxAround([head], region);
    const features = {
      bias: 1,
      form: mean(cards, ({ lead }) => !!lead && isOfForm(lead.href)),
      hero: isAbove && cards.length <= 2 * SHORT && between <= 10 ? headlines : 0,
      peer: isSibling ? headlines : 0,
      twin: mean(cards, (card) => isTwin.has(card)),
      among: +isAmong,
      below: +isBelow,
      sequel: +(isBelow && isOpening),
      headed: +(isBelow && !isOpening && !!headingAbove(head, page)),
      far: Math.log1p(Math.max(0, between) / 3),
      poorer:
        isBelow && isOpening
          ? 0
          : MARKS.reduce((sum, mark, at) => sum + Math.max(0, (usual[at] ?? 0) - mean(cards, (card) => card[mark])), 0),
      unpriced: first.prices ? mean(cards, ({ priced }) => !priced) : 0,
      dated: mean(cards, ({ dated, priced }) => dated || priced),
      pictured: mean(cards, ({ pictured }) => pictured),
      headline: mean(cards, ({ headed }) => headed),
      outranks: mean(
        cards,
        ({ run: [{ heading }], lead }) =>
          !!lead && isHeadline(lead) && !!heading && heading.element.name < (first.heading?.element.name ?? "h2"),
      ),
      shortTitle: mean(cards, (card) => Math.max(0, 1 - card.title / Math.min(30, usualTitle))),
      shortText: mean(cards, (card) => Math.max(0, 1 - card.text / Math.min(150, usualText))),
      outsideMain: +(first.main && !head.main),
      beforeTitle: +(!!title && title.start < first.start && head.end <= title.start),
      selection: +announcesSelection(headingAbove(head, page)),
      carousel: +[head, ...ancestorsOf(head).slice(0, 3)].some(({ element }) => isNamedCarousel(element)),
      repeats: +(!!head.parent && repeats(head.parent)),
      narrow: +(!!box && !!listBox && box.y >= listBox.y && box.width < listBox.width && isAbove),
    };
    return { cards, features };
  });
}

const MARKS = ["dated", "pictured", "headed"] as const;

/** The card around a list's only item is the whole list, which the next item will join. */
function itemWithin({ run: [card], lead }: Row): Block {
  if (/^(?:li|article|tr)$/.test(card.element.name)) return card;
  for (let at = lead?.block; at && at !== card; at = at.parent)
    if (/^(?:li|article|tr)$/.test(at.element.name) && at.text > card.text / 2) return at;
  return card;
}

/** The list's own card in a container of another kind: pinned topics before it, or its rest after a banner. */
function twinsOf(rows: Row[], page: Layout): Row[] {
  const heads = new Set(rows.map(({ run }) => run[0]));
  const [sample = page.root] = heads;
  const parents = new Set(rows.map(({ run }) => run[0].parent));
  const twins: Siblings[] = [];
  const isLike = (block: Block) =>
    (parents.has(block.parent) && block.element.name === sample.element.name) || areAlike(block, sample);
  const visit = (block: Block) => {
    // Rows of the list's own kind and place that are not in it were left out on purpose.
    if (block.kind === sample.kind && parents.has(block.parent)) return;
    if (heads.has(block) || block.hidden || block.margin !== sample.margin) return;
    if (block.classes[0] === sample.classes[0] && !holds(block, sample) && isLike(block)) twins.push([block]);
    else for (const child of block.children) visit(child);
  };
  visit(page.root);
  return readRows(twins, page).filter((twin) => twin.leadWorth > 0.5 && !isAdvert(twin));
}

/** The links outside the list that could lead to more of its items. */
function outsiders(rows: Row[], isOfForm: AddressTest, { links }: Layout): Link[] {
  const inList = new Set(rows.flatMap(({ run }) => links.slice(run[0].firstLink, run[0].endLink)));
  return links.filter((link) => {
    const { block, href, local, inProse } = link;
    if (local || inProse || block.hidden || inList.has(link)) return false;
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
