/** Turns the kinds of a page into lists that could be its items. */

import { looksDated } from "../../dates/looks.ts";
import { type ChildNode, isText } from "../../html/tree.ts";
import { sortIntoKinds } from "../../layout/kinds.ts";
import { ancestorsOf, type Block, holds, type Layout } from "../../layout/layout.ts";
import { leadsToIndex } from "../../layout/targets.ts";
import { agreement, type ListRow, mean, readRows, type Siblings } from "./rows.ts";

export interface Candidate {
  rows: ListRow[];
  untilNext: boolean;
  /** Another candidate has the items that these rows hold several of. */
  grouping?: boolean;
}

/** In elements. It also bounds how often the children of one parent are read. */
const LONGEST_RUN = 60;

export function findCandidates(page: Layout): Candidate[] {
  const candidates = sortIntoKinds(page.root).flatMap((kind) => {
    const families = byParent(kind);
    // One block in each of several parents is a part of those parents, which are a candidate already.
    if (families.every(({ length }) => length === 1)) return [];
    // The icons in preformatted text only mark its lines.
    if (kind.every(({ element, parent }) => element.name === "img" && parent?.element.name === "pre")) return [];
    // Without a name, a menu is built like a list of titles, so a container with many of them competes by itself too.
    const isLarge = ({ length }: Siblings) => length >= Math.max(3, kind.length / 10) && length < kind.length;
    const large = kind[0]?.classes.length ? [] : families.filter(isLarge);
    return [families, ...large.map((family) => [family])].map((list) => toCandidate(list, page));
  });
  return markGroupings(candidates);
}

/** The days of an archive, or the sections of a page, hold little but the rows of a finer list. */
function markGroupings(candidates: Candidate[]): Candidate[] {
  const text = ({ rows }: Candidate) => mean(rows, (row) => row.text) * rows.length;
  const listsOf = new Map<Block, Candidate[]>();
  for (const list of candidates)
    for (const block of list.rows.flatMap(({ run }) => run)) listsOf.set(block, [...(listsOf.get(block) ?? []), list]);
  for (const finer of candidates) {
    const [first] = finer.rows;
    const isItem = ({ run, headed, leadWorth }: ListRow) => leadWorth > 0.5 && (headed || run[0].element.name === "dt");
    if (!first || mean(finer.rows, isItem) < 0.8) continue;
    for (const list of ancestorsOf(first.run[0]).flatMap((block) => listsOf.get(block) ?? []))
      list.grouping ||= finer.rows.length > list.rows.length && text(finer) > text(list) * 0.6;
  }
  return candidates;
}

/** The blocks are in document order and equally deep, so siblings are next to each other. */
export function byParent(blocks: Block[]): Siblings[] {
  const families: Siblings[] = [];
  for (const block of blocks) {
    const family = families.at(-1);
    if (family && family[0].parent === block.parent) family.push(block);
    else families.push([block]);
  }
  return families;
}

function toCandidate(families: Siblings[], page: Layout): Candidate {
  const files = datedLines(families);
  if (files) return { rows: readRows(files, page, true), untilNext: true };
  const runs = unwrappedRuns(families, page);
  const rows = readRows(runs ?? families.flat().map((block): Siblings => [block]), page, !!runs);
  return { rows: linkedRows(takeTurns(rows) ? rows.filter((_, at) => at % 2 === 0) : rows), untilNext: !!runs };
}

/** A directory index is preformatted text, in which a date follows each file but neither the parent nor a column's name. */
function datedLines(families: Siblings[]): Siblings[] | undefined {
  if (!families.every(([{ element, parent }]) => element.name === "a" && parent?.element.name === "pre"))
    return undefined;
  const links = families.flat();
  const dated = links.filter(
    ({ element: { next } }) => next && isText(next) && looksDated(next.data.trim().slice(0, 40)),
  );
  return dated.length >= 2 && dated.length >= (links.length - 5) / 2
    ? dated.map((block): Siblings => [block])
    : undefined;
}

/** Whether rows with a title alternate with rows that have only details. */
function takeTurns(rows: ListRow[]): boolean {
  const firsts = rows.flatMap((row, at) => (at % 2 ? [] : [[row, rows[at + 1] ?? row] as const]));
  const uneven = firsts.filter(
    ([one, next]) => one.run[0].parent === next.run[0].parent && one.title > next.title * 1.3,
  );
  const titles = (side: 0 | 1) => firsts.reduce((sum, pair) => sum + pair[side].title, 0);
  return firsts.length >= 6 && uneven.length >= firsts.length * 0.85 && titles(0) > titles(1) * 2;
}

/** Leaves out headers, placeholders and pagers that are built like the items around them. */
function linkedRows(rows: ListRow[]): ListRow[] {
  const linked = rows.filter(({ lead }) => lead && !leadsToIndex(lead.href));
  // A selector cannot tell headings apart by what follows them.
  const canTell = linked.every(({ run, lead }) => lead && holds(run[0], lead.block));
  return canTell && linked.length >= Math.max(2, rows.length / 2) ? linked : rows;
}

/**
 * Where items have no wrapper, most of a kind's blocks are followed by the rest of their item. A kind that also comes
 * before the first block is no such rest: it starts the item (a date, a picture), or it heads a group of items.
 */
function unwrappedRuns(families: Siblings[], page: Layout): Siblings[] | undefined {
  if (families.some((family) => (family[0].parent?.children.length ?? 0) > family.length * LONGEST_RUN))
    return undefined;
  const plain = families.flatMap(runsFrom);
  const between = plain.filter((run, at) => plain[at + 1]?.[0].parent === run[0].parent);
  const followed = between.filter((run) => run.length > 1 || isWording(run[0].element.next));
  if (!followed.length || followed.length < between.length * 0.6) return undefined;
  if (followed.every((run) => run.length === 1)) return isWording(plain[0]?.[0].element.prev) ? undefined : plain;

  // An item of several lines may start more than one line earlier.
  let runs = plain;
  for (let opener = openerOf(runs); opener && runs.length === plain.length; opener = openerOf(runs)) {
    const { kind } = opener;
    runs = families.flatMap(([{ parent }]) => runsFrom(parent?.children.filter((block) => block.kind === kind) ?? []));
    if (runs[0]?.[0] !== opener) break;
  }
  const isRegular = agreement(runs.map((run) => run[1]?.element.name)) > 0.5 || runs.every(startsWithHeading);
  const pairs = runs.filter((run) => holdsTwoItems(run, page));
  return runs.length === plain.length && isRegular && pairs.length < runs.length / 3 ? runs : undefined;
}

function startsWithHeading([head, next]: Siblings): boolean {
  return head.heading === head && !!next;
}

/** Cards of two builds that take turns are not the halves of one item. */
function holdsTwoItems([head, ...rest]: Siblings, { links }: Layout): boolean {
  const target = ({ firstLink, endLink }: Block) => (endLink > firstLink ? links[firstLink]?.href : undefined);
  const isCard = (block: Block) => target(block) && block.heading !== block && (block.heading || block.images);
  const isPeer = (block: Block) =>
    !block.heading === !head.heading && block.text > head.text / 2 && block.text < head.text * 2;
  return !!isCard(head) && rest.some((block) => isCard(block) && isPeer(block) && target(block) !== target(head));
}

export function runsFrom(heads: Block[]): Siblings[] {
  const runs: Siblings[] = [];
  for (const sibling of heads[0]?.parent?.children ?? []) {
    if (sibling === heads[runs.length]) runs.push([sibling]);
    else runs.at(-1)?.push(sibling);
  }
  return runs;
}

function isWording(node: ChildNode | null | undefined): boolean {
  return !!node && isText(node) && node.data.trim().length > 5;
}

/** The block before the first run, if its like ends most runs: each then holds the start of the next item. */
export function openerOf(runs: Siblings[]): Block | undefined {
  const head = runs[0]?.[0];
  const before = head?.parent?.children[head.parent.children.indexOf(head) - 1];
  if (!before || (head.heading === head && before.element.name === "p" && !before.dates)) return undefined;
  const between = runs.filter((run, at) => runs[at + 1]?.[0].parent === run[0].parent);
  const repeats = between.filter((run) => run.length > 1 && run.at(-1)?.kind === before.kind);
  return repeats.length >= between.length / 2 ? before : undefined;
}
