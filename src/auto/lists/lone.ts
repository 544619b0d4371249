/** A list of one. With nothing to compare it to, a row is taken only with an example, or with empty="ok". */
import { type Block, holds, type Layout } from "../../layout/layout.ts";
import { holdsArticle } from "./refusal.ts";
import { hasRowTag, isHeadline, readRows } from "./rows.ts";
import { type Ranked, rank } from "./signals.ts";

const SHORTEST_TITLE = 8;

/** The row that the block is in: as much around it as has no other heading. */
export function loneRowAround(block: Block, page: Layout): Ranked | undefined {
  const headings = page.blocks.filter((each) => each.heading === each && !holds(each, block) && !holds(block, each));
  let row = block;
  for (let at = block.parent; at && !hasRowTag(row); at = at.parent) {
    if (at.holdsMain || at.element.name === "body" || headings.some((heading) => holds(at, heading))) break;
    // A mere wrapper is the container that later rows will join, and no part of the row.
    if (at.text > row.text || hasRowTag(at)) row = at;
  }
  const rows = readRows([[row]], page);
  const isItem = rows.every(({ lead, crowded, dated, headed }) => !crowded && (lead || dated || headed));
  return isItem ? rank([{ rows, untilNext: false }], page)[0] : undefined;
}

/** The only titled link below the page's heading, if it is a headline or stands in a list or table. */
export function loneRow(page: Layout): Ranked | undefined {
  const { title, links } = page;
  if (holdsArticle(page)) return undefined;
  const titled = links.filter(
    ({ block, local, inProse }) =>
      block.text >= SHORTEST_TITLE &&
      (block.main || (!!title && block.start >= title.end)) &&
      !(local || inProse || block.margin || block.hidden),
  );
  const rows = titled.filter((link) => isHeadline(link) || /^(?:li|td)$/.test(link.block.parent?.element.name ?? ""));
  const [only] = rows;
  return only && rows.every(({ href }) => href === only.href) ? loneRowAround(only.block, page) : undefined;
}
