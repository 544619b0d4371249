/** Finds the cards outside a list that could be more of its items: those built like them, or linked like them. */

import { areAlike } from "../../layout/kinds.ts";
import { type Block, holds, type Layout, type Link } from "../../layout/layout.ts";
import { leadsToIndex } from "../../layout/targets.ts";
import type { AddressTest } from "./addresses.ts";
import { isAdvert, type Row, readRows, type Siblings } from "./rows.ts";

export function cardsOutside(rows: Row[], isOfForm: AddressTest, page: Layout): { twins: Row[]; others: Row[] } {
  const known = new Set(rows.map(({ lead }) => lead?.href));
  // Without a name, any bullet point is built like any other.
  const twins = twinsOf(rows, page).filter(
    ({ lead, run }) => lead && !known.has(lead.href) && run[0].classes.length > 0,
  );
  const taken = [...rows, ...twins];
  return { twins, others: cardsAround(linksOutside(taken, isOfForm, page), taken, page) };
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
function linksOutside(rows: Row[], isOfForm: AddressTest, { links }: Layout): Link[] {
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
