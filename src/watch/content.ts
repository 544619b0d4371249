/** A page's lines, and which of them a watch is for. That is more than the main text: a miss is worse than a false alarm. */

import { chancesTogether } from "../auto/main-text/choose.ts";
import { readText } from "../auto/main-text/features.ts";
import weights from "../auto/main-text/weights.json" with { type: "json" };
import { closest } from "../html/tree.ts";
import { isMarginByRole } from "../layout/cues.ts";
import { type Block, holds, type Layout } from "../layout/layout.ts";
import type { PageLine } from "../layout/page-lines.ts";
import type { WatchedLine } from "../model/index.ts";

/** The chance of being main text that a line needs, by where it stands. */
const LEAST = { text: 0.03, link: 0.1, outsideMain: 0.15, namedMargin: 0.3, markedMargin: 0.75 };

export function contentLines(layout: Layout): WatchedLine[] {
  const page = readText(layout, true);
  const { lines } = page;
  const chances = chancesTogether(page, weights);
  const isSure = (line: PageLine, at: number) => !line.block.margin && (chances[at] ?? 0) >= 0.5;
  const [first, last] = [lines.findIndex(isSure), lines.findLastIndex(isSure)];

  const counts = ({ block, length, linkLength }: PageLine, at: number) => {
    const [chance = 0, isLink, isAmid] = [chances[at], linkLength > 0.8 * length, first < at && at < last];
    const isMarked = block.margin && closest(block.element, (each) => each.name !== "header" && isMarginByRole(each));
    if (isMarked) return !isLink && chance >= LEAST.markedMargin;
    if (layout.title && holds(layout.title, block)) return true;
    if (block.margin && isContentsHeader(block)) return !isLink && chance >= LEAST.text;
    if (block.margin) return !isLink && chance >= LEAST.namedMargin;
    if (layout.root.holdsMain && !block.main) return chance >= LEAST.outsideMain;
    return isLink ? chance >= (isAmid ? LEAST.text : LEAST.link) : block.main || isAmid || chance >= LEAST.text;
  };
  const counted = lines.map(counts);
  // An unclosed tag can put a whole page into its menu.
  const likeliest = counted.includes(true) ? 1 : chances.reduce((most, chance) => Math.max(most, chance), 0);
  const isContent = (at: number) =>
    counted[at] || (likeliest < 1 && (chances[at] ?? 0) >= Math.max(0.2, likeliest / 2));
  return lines.map(({ text }, at) => (isContent(at) ? { text } : { text, isAside: true }));
}

/** An article's or a section's own header is no margin of the page. */
function isContentsHeader(block: Block): boolean {
  let top = block;
  while (top.parent?.margin) top = top.parent;
  const isOwn = top.main || closest(top.element, ({ name }) => name === "article");
  return top.element.name === "header" && !!isOwn;
}
