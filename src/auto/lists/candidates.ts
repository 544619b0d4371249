/** Turns a page's groups of similar blocks into lists that could be its items. */

import { groupBy } from "../../base/groups.ts";
import { looksDated } from "../../dates/looks.ts";
import { type ChildNode, isText } from "../../html/tree.ts";
import { sortIntoKinds } from "../../layout/kinds.ts";
import { ancestorsOf, type Block, holds, type Layout } from "../../layout/layout.ts";
import { leadsToIndex } from "../../layout/targets.ts";
import { agreement, type ListRow, mean, readRows, type Siblings, textLength } from "./rows.ts";
import { elementsByTag, writeSelector } from "./selector.ts";

export interface Candidate {
  rows: ListRow[];
  /** Its rows have no wrapper: each runs from its first element to the next row's. */
  untilNext: boolean;
  /** Its rows are only groups of another candidate's rows. */
  grouping?: boolean;
}

/** In elements. It also bounds how often the children of one parent are read. */
const LONGEST_RUN = 60;

export function findCandidates(page: Layout): Candidate[] {
  const candidates = sortIntoKinds(page.root).flatMap((kind) => {
    const families = byParent(kind);
    // One block in each of several parents is a part of those parents, which are a candidate already.
    if (families.length === kind.length) return [];
    // Without a class, a menu is built like a list of titles, so a container with many rows competes by itself too.
    const isLarge = ({ length }: Siblings) => length >= Math.max(3, kind.length / 10) && length < kind.length;
    const large = kind[0]?.classes.length ? [] : families.filter(isLarge);
    return [families, ...large.map((family) => [family])].map((list) => toCandidate(list, page));
  });
  markGroupings(candidates);
  return candidates;
}

function toCandidate(families: Siblings[], page: Layout): Candidate {
  const runs = unwrappedRuns(families, page);
  const rows = readRows(runs ?? families.flat().map((block) => [block]), page);
  // An item without a wrapper may have its date in the bare text after it, as in a server's index of files.
  for (const row of runs ? rows : [])
    row.dated ||= row.run.some(
      ({ element: { next } }) => next && isText(next) && looksDated(next.data.trim().slice(0, 100)),
    );
  return { rows: linkedRows(alternate(rows) ? rows.filter((_, at) => at % 2 === 0) : rows), untilNext: !!runs };
}

/** The days of an archive, or the sections of a page, hold little but the rows of a finer list. */
function markGroupings(candidates: Candidate[]): void {
  const isItem = ({ head, headed, leadWorth }: ListRow) => leadWorth > 0.5 && (headed || head.element.name === "dt");
  const places = candidates
    .filter(({ rows }) => mean(rows, isItem) >= 0.8)
    .flatMap(({ rows }) => ancestorsOf(rows[0]?.head as Block).map((block) => ({ block, rows })));
  const listsWithin = groupBy(places, ({ block }) => block);
  for (const list of candidates) {
    const isFiner = ({ rows }: { rows: ListRow[] }) =>
      rows.length > list.rows.length && textLength(rows) > textLength(list.rows) * 0.6;
    list.grouping = list.rows.some(({ run }) => run.some((block) => listsWithin.get(block)?.some(isFiner)));
  }
}

export const byParent = (blocks: Block[]): Siblings[] => [...groupBy(blocks, ({ parent }) => parent).values()];

/** Whether rows with a title alternate with rows that have only details. */
function alternate(rows: ListRow[]): boolean {
  const pairs = rows.flatMap((row, at) => (at % 2 ? [] : [[row, rows[at + 1] ?? row] as const]));
  const uneven = pairs.filter(([a, b]) => a.head.parent === b.head.parent && a.title > b.title * 1.3);
  const titles = (side: 0 | 1) => pairs.reduce((sum, pair) => sum + pair[side].title, 0);
  return pairs.length >= 6 && uneven.length >= pairs.length * 0.85 && titles(0) > titles(1) * 2;
}

/** Leaves out headers, placeholders and pagers that are built like the items around them. */
function linkedRows(rows: ListRow[]): ListRow[] {
  const linked = rows.filter(({ lead }) => lead && !leadsToIndex(lead.href));
  // A selector cannot tell headings apart by what follows them.
  const canTell = linked.every(({ head, lead }) => lead && holds(head, lead.block));
  return canTell && linked.length >= Math.max(2, rows.length / 2) ? linked : rows;
}

/** The items, if they have no wrapper: most of the blocks are then followed by the rest of their item. */
function unwrappedRuns(families: Siblings[], page: Layout): Siblings[] | undefined {
  if (families.some((family) => (family[0].parent?.children.length ?? 0) > family.length * LONGEST_RUN))
    return undefined;
  const plain = families.flatMap(runsFrom);
  const followed = innerRuns(plain).filter((run) => run.length > 1 || isWording(run[0].element.next));
  if (!followed.length || followed.length < innerRuns(plain).length * 0.6) return undefined;
  if (followed.every((run) => run.length === 1)) return isWording(plain[0]?.[0].element.prev) ? undefined : plain;

  // An item may start some lines earlier, with its date or its picture.
  let runs = plain;
  for (let opener = openerOf(runs); opener && runs.length === plain.length; opener = openerOf(runs)) {
    const { kind } = opener;
    runs = families.flatMap(([{ parent }]) => runsFrom(parent?.children.filter((block) => block.kind === kind) ?? []));
    if (runs[0]?.[0] !== opener) break;
  }
  const areHeaded = runs.every(([head, next]) => head.heading === head && next);
  const isRegular = areHeaded || agreement(runs.map((run) => run[1]?.element.name)) > 0.5;
  const pairs = runs.filter((run) => holdsTwoItems(run, page));
  return runs.length === plain.length && isRegular && pairs.length < runs.length / 3 ? runs : undefined;
}

/** Alternating cards of two designs are not the halves of one item. */
function holdsTwoItems([head, ...rest]: Siblings, { links }: Layout): boolean {
  const target = ({ firstLink, endLink }: Block) => (endLink > firstLink ? links[firstLink]?.href : undefined);
  const isCard = (block: Block) => target(block) && block.heading !== block && (block.heading || block.images);
  const isPeer = (block: Block) =>
    !block.heading === !head.heading && block.text > head.text / 2 && block.text < head.text * 2;
  return !!isCard(head) && rest.some((block) => isCard(block) && isPeer(block) && target(block) !== target(head));
}

/** Each of these siblings, with those that follow it up to the next. */
export function runsFrom(heads: Block[]): Siblings[] {
  const runs: Siblings[] = [];
  for (const sibling of heads[0]?.parent?.children ?? []) {
    if (sibling === heads[runs.length]) runs.push([sibling]);
    else runs.at(-1)?.push(sibling);
  }
  return runs;
}

/** A parent's last run also holds whatever follows the list, so it is left out. */
const innerRuns = (runs: Siblings[]) => runs.filter((run, at) => runs[at + 1]?.[0].parent === run[0].parent);

const isWording = (node?: ChildNode | null) => !!node && isText(node) && node.data.trim().length > 5;

/** The block before the first run, if most runs end in one like it: each then holds the start of the next item. */
function openerOf(runs: Siblings[]): Block | undefined {
  const head = runs[0]?.[0];
  const before = head?.parent?.children[head.parent.children.indexOf(head) - 1];
  if (!before || (head.heading === head && before.element.name === "p" && !before.dates)) return undefined;
  const repeats = innerRuns(runs).filter((run) => run.length > 1 && run.at(-1)?.kind === before.kind);
  return repeats.length >= innerRuns(runs).length / 2 ? before : undefined;
}

/** Table rows or paragraphs that are all built alike may be the lines of records, each under a bold or linked line. */
export function asRecords({ rows, untilNext }: Candidate, page: Layout): Candidate[] {
  const first = rows[0]?.head;
  if (!first || untilNext || first.margin) return [];
  const lines = [...new Set(rows.map(({ head }) => head.parent))].flatMap((parent) => parent?.children ?? []);
  const byStyle = groupBy(lines, (line) => (line.element.name === first.element.name && titleStyle(line)) || undefined);
  return [...byStyle.values()].flatMap((heads) => {
    if (heads.length < 3 || heads.length > lines.length / 2) return [];
    const runs = byParent(heads).flatMap(runsFrom);
    // Records that start a line late would give each title the link of the next.
    const opener = openerOf(runs);
    if (mean(runs, ({ length }) => length > 1) < 0.7 || (opener && opener.endLink > opener.firstLink)) return [];
    const { strays } = writeSelector(heads, [], elementsByTag(page.region.root));
    return strays ? [] : { rows: readRows(runs, page), untilNext: true };
  });
}

/** Whether all of a block's text is linked, bold, or both. */
function titleStyle(block: Block): string {
  const marks = new Set<string>();
  for (let at: Block | undefined = block; at?.text; at = at.children.find(({ text }) => text >= block.text - 1)) {
    if (at.element.name === "a") marks.add("linked");
    if (at.heading === at || /^(?:b|strong)$/.test(at.element.name)) marks.add("bold");
  }
  return [...marks].sort().join();
}
