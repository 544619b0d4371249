/** Table rows or paragraphs that are all built alike may be the lines of records, each under a line that is all title. */
import { groupBy } from "../../base/groups.ts";
import type { Block, Layout } from "../../layout/layout.ts";
import { byParent, type Candidate, openerOf, runsFrom } from "./candidates.ts";
import { mean, readRows } from "./rows.ts";
import { indexOf, writeSelector } from "./selector.ts";

export function asRecords({ rows, untilNext }: Candidate, page: Layout): Candidate[] {
  const first = rows[0]?.run[0];
  if (!first || untilNext || first.margin) return [];
  const lines = [...new Set(rows.map(({ run }) => run[0].parent))].flatMap((parent) => parent?.children ?? []);
  const byStyle = groupBy(lines, (line) => (line.element.name === first.element.name && titleStyle(line)) || undefined);
  return [...byStyle.values()].flatMap((heads) => {
    if (heads.length < 3 || heads.length > lines.length / 2) return [];
    const runs = byParent(heads).flatMap(runsFrom);
    const records = readRows(runs, page, true);
    if (mean(records, ({ run }) => run.length > 1) < 0.7) return [];
    // Records that start a line late would give each title the link of the next.
    const opener = openerOf(runs);
    if (opener && opener.endLink > opener.firstLink) return [];
    const { strays } = writeSelector(heads, [], indexOf(page.region.root));
    return strays ? [] : { rows: records, untilNext: true };
  });
}

/** How all of a block's text is set off, if it is. */
function titleStyle(block: Block): string {
  const marks = new Set<string>();
  for (let at: Block | undefined = block; at?.text; at = at.children.find(({ text }) => text >= block.text - 1)) {
    if (at.element.name === "a") marks.add("linked");
    if (at.heading === at || /^(?:b|strong)$/.test(at.element.name)) marks.add("bold");
  }
  return [...marks].sort().join();
}
