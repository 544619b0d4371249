/** Measures the rows of a candidate list: where each leads, how long its title is, and what else it shows. */

import { tally } from "../../base/groups.ts";
import { lengthOf, textOf } from "../../html/text.ts";
import { canonicalLink } from "../../html/url.ts";
import type { Block, Layout, Link } from "../../layout/layout.ts";
import { leadsToIndex } from "../../layout/targets.ts";
import { folderOf } from "./shapes.ts";

/** An element, with the siblings that belong to it where the item has no wrapper. */
export type Siblings = [Block, ...Block[]];

export interface ListRow {
  run: Siblings;
  /** The first of those blocks. */
  head: Block;
  /** The likeliest of its links that the other rows do not share. */
  lead?: Link;
  /** How well the lead serves as an item's address, from 0 to 1. */
  leadWorth: number;
  /** It holds several links like its lead, and so is a group of items. */
  crowded: boolean;
  /** Lengths, in characters. */
  title: number;
  text: number;
  headed: boolean;
  dated: boolean;
  priced: boolean;
  pictured: boolean;
}

/** An item's own link comes early, however many its text holds. */
const LINKS_READ = 24;

export function readRows(runs: Siblings[], page: Layout): ListRow[] {
  const linksByRun = runs.map(([{ firstLink, endLink }, ...rest]) =>
    page.links.slice(firstLink, Math.min(firstLink + LINKS_READ, rest.at(-1)?.endLink ?? endLink)),
  );
  const holders = tally(linksByRun.flatMap((links) => [...new Set(links.map(({ href }) => href))]));
  // A pinned item may stand in its list twice, and a recurring event more often.
  const isOwn = ({ href }: Link) => (holders.get(href) ?? 0) <= Math.max(1, runs.length / 3);
  const rows = runs.map((run, at) => readRow(run, linksByRun[at]?.filter(isOwn) ?? []));
  // Where every summary ends in the same words, that link is no passing mention but "Read more".
  const endings = rows.map(({ lead }, at) => (lead?.inProse ? textOf([lead.block.element]) : at));
  const isButton = rows.length > 2 && agreement(endings) > 0.8;
  for (const row of rows) {
    if (isButton && row.lead?.inProse && !row.lead.local) row.leadWorth = 0.8;
    row.leadWorth /= Math.sqrt((row.lead && holders.get(row.lead.href)) ?? 1);
  }
  return rows;
}

function readRow(run: Siblings, links: Link[]): ListRow {
  const lead = likeliest(links);
  const heading = run.find((block) => block.heading)?.heading;
  const total = (count: (block: Block) => number) => run.reduce((sum, block) => sum + count(block), 0);
  const longest = run.reduce((most, block) => Math.max(most, block.longestText), 0);
  const images = total((block) => block.images);
  const crowd = lead ? crowdAround(lead, links, images) : 1;
  const named = Math.max(heading?.text ?? 0, lead ? labelOf(lead) : 0);
  return {
    run,
    head: run[0],
    lead,
    leadWorth: lead ? worthOf(lead) / crowd : 0,
    crowded: crowd > 1,
    // Beside a link that says only "PDF" or "More", the title is plain text.
    title: Math.max(named, Math.min(longest, 40) / 2),
    text: total((block) => block.text),
    headed: !!heading,
    dated: total((block) => block.dates) > 0,
    priced: total((block) => block.prices) > 0,
    pictured: images > 0,
  };
}

function likeliest(links: Link[]): Link | undefined {
  let lead: Link | undefined;
  let most = 0;
  for (const link of links) {
    const appeal =
      worthOf(link) * (10 + Math.min(labelOf(link), link.block.text ? 50 : 10)) * (isHeadline(link) ? 6 : 1);
    if (appeal > most) [lead, most] = [link, appeal];
  }
  return lead;
}

export function isHeadline({ inHeading, block }: Link): boolean {
  return inHeading || !!block.heading;
}

export const isDatedOrPriced = ({ dated, priced }: ListRow) => dated || priced;

export const hasRowTag = ({ element }: Block) => /^(?:li|article|tr)$/.test(element.name);

function worthOf({ href, local, inProse }: Link): number {
  if (inProse) return 0.2;
  return local || leadsToIndex(href) ? 0.3 : 1;
}

function labelOf({ block }: Link): number {
  const { attribs } = block.element;
  // A link around a whole card holds more than its title.
  if (block.text) return block.heading?.text ?? Math.min(block.text, Math.max(block.longestText, 35));
  return lengthOf(attribs.title ?? attribs["aria-label"] ?? block.children[0]?.element.attribs.alt ?? "");
}

/** How many links like the lead a row holds: a row of three cards, or a whole menu, is no item. */
function crowdAround(lead: Link, links: Link[], images: number): number {
  const { kind, parent, text } = lead.block;
  const peers = links.filter(({ block, href, inProse }) => block.kind === kind && href !== lead.href && !inProse);
  if (!peers.length) return 1;
  const count = (some: Link[]) => new Set(some.map(({ href }) => href)).size;
  const apart = peers.filter(({ block }) => block.parent !== parent && block.text >= text / 3);
  const isList = text > 0 && apart.length > 0 && apart.every(({ block }) => block.parent?.element.name === "li");
  if (isList || apart.length > 4 || (apart.length > 0 && images > apart.length)) return 1 + count(apart);
  // A few short ones are an item's author, topics or documents.
  const long = peers.filter(({ block }) => block.text >= Math.max(20, text / 2));
  // A notice and its author's page lie in different parts of the site.
  const isPeer = (peer: Link) =>
    isHeadline(peer) || long.length > 2 || folderOf(canonicalLink(peer.href)) === folderOf(canonicalLink(lead.href));
  return 1 + count(long.filter(isPeer));
}

/** The mean of a value, or the share of the rows that pass a test. */
export function mean<Row>(rows: Row[], value: (row: Row) => number | boolean): number {
  return rows.reduce((sum, row) => sum + Number(value(row)), 0) / rows.length;
}

export const textLength = (rows: ListRow[]) => rows.reduce((sum, { text }) => sum + text, 0);

/** The share of the values that the commonest of them takes. */
export function agreement(values: unknown[]): number {
  return [...tally(values).values()].reduce((most, count) => Math.max(most, count), 0) / Math.max(1, values.length);
}
