/** Other shapes of a good list: with its like from elsewhere on the page, without its odd rows, or in records. */

import { tally } from "../../base/groups.ts";
import { announcesSelection } from "../../layout/cues.ts";
import { type Block, commonAncestor, headingAbove, type Layout } from "../../layout/layout.ts";
import { addressTest, formOf } from "./addresses.ts";
import { byParent, type Candidate, runsFrom, toCandidate } from "./candidates.ts";
import { sharedNames } from "./names.ts";
import { mean, type Row, readRows, type Siblings } from "./rows.ts";
import { indexOf, LAST_RESORT, writeSelector } from "./selector.ts";

/** What this share of a list's rows do is its habit. */
const MOST = 0.7;

type Paged = Candidate & { paged: boolean };

export function variantsOf(lists: Paged[], page: Layout): Candidate[] {
  const taken = new Set<Block>();
  return lists.flatMap((list) => [...united(list, taken, page), ...trimmed(list, page), ...inRecords(list, page)]);
}

/** A site names its card alike in every section, however differently the sections are built. */
function united({ rows, paged }: Paged, taken: Set<Block>, page: Layout): Candidate[] {
  const heads = rows.map(({ run }) => run[0]);
  const [first, last] = [heads[0], heads.at(-1)];
  if (!first || !last || first.margin || taken.has(first)) return [];
  if (!first.classes.length && first.element.name !== "article") return [];
  const [best] = sharedNames(heads.map(({ element }) => element));
  const name = best?.telling && best.css.split(".")[1];
  const isNamedAlike = ({ element, classes }: Block) =>
    element.name === first.element.name &&
    (name ? classes.includes(name) : element.attribs.class === first.element.attribs.class);
  const like: Block[] = [];
  // A list that goes on over further pages ends at its pager.
  for (const block of paged ? page.blocks.slice(0, commonAncestor(first, last).parent?.end) : page.blocks) {
    const isPlacedAlike = !block.margin && block.hidden === first.hidden && block.main === first.main;
    if (isPlacedAlike && isNamedAlike(block) && block.start >= (like.at(-1)?.end ?? 0)) like.push(block);
  }
  if (like.length <= heads.length || !like.includes(first)) return [];

  const isOfForm = addressTest(rows, page);
  const parents = new Set(heads.map(({ parent }) => parent));
  const continues = ([head, ...rest]: Siblings) =>
    !announcesSelection(headingAbove(head, page)) &&
    page.links.slice(head.firstLink, (rest.at(-1) ?? head).endLink).some(({ href }) => isOfForm(href));
  const families = byParent(like).filter((family) => parents.has(family[0].parent) || continues(family));
  if (new Set(families.flat().map(({ kind }) => kind)).size < 2) return [];
  const union = toCandidate(families, page);
  for (const { run } of union.rows) taken.add(run[0]);
  return union.rows.length > rows.length ? [{ ...union, variant: "united" }] : [];
}

/** An item may lead elsewhere, or lack a date. A pager, a promotion or a menu among the items does both. */
function trimmed({ rows, untilNext, grouping }: Candidate, page: Layout): Candidate[] {
  if (untilNext || rows.length < 5) return [];
  const breaks = (habit: (row: Row) => unknown) => {
    const [usual] =
      [...tally(rows.map(habit))].find(([value, count]) => value !== false && count >= rows.length * MOST) ?? [];
    return (row: Row) => usual !== undefined && habit(row) !== usual;
  };
  const leadsElsewhere = breaks(({ lead }) => lead && formOf(lead.href));
  const isBare = breaks(({ dated, priced }) => dated || priced);
  const isBuiltOtherwise = breaks(({ lead }) => lead?.block.kind);
  const isOdd = (row: Row) => isBare(row) || (isBuiltOtherwise(row) && row.crowded);
  const kept = rows.filter((row) => !(leadsElsewhere(row) && isOdd(row)));
  if (kept.length === rows.length) return [];
  return canBeNamed(kept, page) ? [{ rows: kept, untilNext, grouping, variant: "trimmed" }] : [];
}

/** Table rows or paragraphs that are all built alike may be the lines of records, each under a line that is all title. */
function inRecords({ rows, untilNext }: Candidate, page: Layout): Candidate[] {
  const first = rows[0]?.run[0];
  if (!first || untilNext || first.margin) return [];
  const parents = new Set(rows.map(({ run }) => run[0].parent));
  const lines = [...parents].flatMap((parent) => parent?.children ?? []);
  const looks = lines.map((line) => (line.element.name === first.element.name ? titleLook(line) : ""));
  return [...tally(looks)].flatMap(([look, count]) => {
    if (!look || count < 3 || count > lines.length / 2) return [];
    const runs = byParent(lines.filter((_, at) => looks[at] === look)).flatMap(runsFrom);
    const records = readRows(runs, page, true);
    const isRegular = mean(records, ({ run }) => run.length > 1) >= MOST;
    return isRegular && canBeNamed(records, page) ? [{ rows: records, untilNext: true }] : [];
  });
}

/** How all of a block's text is set off, if it is. */
function titleLook(block: Block): string {
  const marks = new Set<string>();
  for (let at: Block | undefined = block; at?.text; at = at.children.find(({ text }) => text >= block.text - 1)) {
    if (at.element.name === "a") marks.add("linked");
    if (at.heading === at || /^(?:b|strong)$/.test(at.element.name)) marks.add("bold");
  }
  return [...marks].sort().join();
}

function canBeNamed(rows: Row[], page: Layout): boolean {
  const elements = rows.map(({ run }) => run[0].element);
  const { exact, cost } = writeSelector(elements, new Set(elements), indexOf(page.region.root));
  return exact && cost < LAST_RESORT;
}
