/** A page's lines, and which of them a watch is for. That is more than the main text: a miss is worse than a false alarm. */

import { chancesTogether } from "../auto/main-text/choose.ts";
import { readText } from "../auto/main-text/features.ts";
import weights from "../auto/main-text/weights.json" with { type: "json" };
import { foldSpaces, shorten, textOf } from "../html/text.ts";
import { closest, type Element } from "../html/tree.ts";
import { isMarginByRole } from "../layout/cues.ts";
import { type Block, commonAncestor, holds, type Layout } from "../layout/layout.ts";
import type { PageLine } from "../layout/page-lines.ts";
import { fileOf } from "../layout/targets.ts";
import type { WatchedLine } from "../model/index.ts";
import { type List, listsAmong } from "./order.ts";

/** The chance of being main text that a line needs, and that it needs in a menu, sidebar or footer. */
const [LEAST, LEAST_IN_MARGIN] = [0.05, 0.75];

/** A longer element with such a class is a part of the layout, and no alert. */
const LONGEST_ALERT = 1000;
const ALERT = /(?:^|[\s_-])alert(?:$|[\s_-])/i;

export interface Content {
  lines: WatchedLine[];
  details: WatchedLine[];
  lists: List[];
}

export function contentOfPage(layout: Layout): Content {
  const page = readText(layout, true);
  const { lines } = page;
  const chances = chancesTogether(page, weights);
  const isSure = (line: PageLine, at: number) => !line.block.margin && (chances[at] ?? 0) >= 0.5;
  const [first, last] = [lines.findIndex(isSure), lines.findLastIndex(isSure)];
  const holders = new Set(lines.filter(isSure).map(({ block }) => block.parent));
  const [opening = layout.root, closing = layout.root] = [lines[first]?.block.parent, lines[last]?.block];
  const body = commonAncestor(opening, closing);

  // An `<aside>` among the article's own paragraphs, such as "Key facts".
  const isInBox = (block: Block): boolean => {
    if (block.parent?.margin) return isInBox(block.parent);
    const { margin, main, element, parent, linkText, text } = block;
    return (
      margin &&
      holders.has(parent) &&
      linkText < text / 2 &&
      (main || !!closest(element, ({ name }) => name === "article"))
    );
  };
  const alerts = layout.blocks.filter(isAlert);

  const counts = ({ block, length, linkLength }: PageLine, at: number) => {
    const [chance = 0, isLink, isAmid] = [chances[at], linkLength > 0.8 * length, first < at && at < last];
    if (alerts.some((alert) => holds(alert, block)) || (!isLink && isInBox(block))) return true;
    if (isMarked(block)) return !isLink && chance >= LEAST_IN_MARGIN;
    if (layout.title && holds(layout.title, block)) return true;
    if (block.margin) return !isLink && chance >= LEAST;
    return chance >= LEAST || (!isLink && (block.main || isAmid));
  };
  const counted = lines.map(counts);
  // An unclosed tag can put a whole page into its menu.
  const likeliest = counted.includes(true) ? 1 : chances.reduce((most, chance) => Math.max(most, chance), 0);
  const isContent = (at: number) =>
    counted[at] || (likeliest < 1 && (chances[at] ?? 0) >= Math.max(0.2, likeliest / 2));
  const told = new Set(lines.filter((_, at) => isContent(at)).map(({ block }) => block));
  const isWithin = (block: Block) =>
    [block, block.parent, block.parent?.parent].some(
      (each) => each && told.has(each) && each.margin === block.margin,
    ) ||
    (block.main && !isMarked(block)) ||
    (block.margin ? isInBox(block) : holds(body, block));
  const lineOf = (text: string, counts?: boolean) => (counts ? { text } : { text, isAside: true });
  return {
    lines: lines.map(({ text }, at) => lineOf(text, isContent(at))),
    details: layout.blocks.flatMap((block) => {
      const text = detailOf(block.element, layout.region.base);
      return text ? lineOf(text, isWithin(block)) : [];
    }),
    lists: listsAmong(lines),
  };
}

/** It is in a margin that the markup itself calls one, as `<nav>` does, and not merely a class. */
const isMarked = ({ margin, element }: Block) =>
  margin && closest(element, (each) => each.name !== "header" && isMarginByRole(each));

const isAlert = ({ element: { attribs }, text }: Block) =>
  attribs.role === "alert" || attribs.role === "status" || (text < LONGEST_ALERT && ALERT.test(attribs.class ?? ""));

const LONGEST_DETAIL = 300;

/** Where a link to a file leads, a button that is off, or a picture's words. Those of a picture that leads to a page only name that page. */
export function detailOf(element: Element, base: string | undefined): string | undefined {
  const { name, attribs } = element;
  const file = name === "a" && fileOf(element, base);
  if (file) return `${shorten(textOf([element]), 60) || "link"}: ${file.slice(0, LONGEST_DETAIL)}`;
  if (name === "button" && "disabled" in attribs) return `disabled: ${shorten(textOf([element]), 60)}`;
  const words = name === "img" && foldSpaces(attribs.alt ?? "");
  const link = words ? closest(element, (each) => each.name === "a") : undefined;
  return words && (!link || fileOf(link, base)) ? `picture: ${shorten(words, LONGEST_DETAIL)}` : undefined;
}
