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

/** The chance of being main text that a line needs, by where it stands. */
const LEAST = { text: 0.03, link: 0.1, outsideMain: 0.15, namedMargin: 0.1, markedMargin: 0.75 };

/** An alert that is longer than this is a name for a part of the layout. */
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

  const isInBox = (block: Block) => {
    const box = outermostMargin(block);
    const isOwn = box.main || !!closest(box.element, ({ name }) => name === "article");
    return box.margin && isOwn && holders.has(box.parent) && box.linkText < box.text / 2;
  };
  const alerts = layout.blocks.filter(isAlert);
  const isInAlert = (block: Block) => alerts.some((alert) => holds(alert, block));

  const counts = ({ block, length, linkLength }: PageLine, at: number) => {
    const [chance = 0, isLink, isAmid] = [chances[at], linkLength > 0.8 * length, first < at && at < last];
    if (isInAlert(block) || (!isLink && isInBox(block))) return true;
    if (isMarked(block)) return !isLink && chance >= LEAST.markedMargin;
    if (layout.title && holds(layout.title, block)) return true;
    if (block.margin && isContentsHeader(block)) return chance >= LEAST.text;
    if (block.margin) return !isLink && chance >= LEAST.namedMargin;
    if (layout.root.holdsMain && !block.main) return chance >= LEAST.outsideMain;
    return isLink ? chance >= (isAmid ? LEAST.text : LEAST.link) : block.main || isAmid || chance >= LEAST.text;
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

const isMarked = ({ margin, element }: Block) =>
  margin && closest(element, (each) => each.name !== "header" && isMarginByRole(each));

function isAlert({ element: { attribs }, text }: Block): boolean {
  return (
    attribs.role === "alert" || attribs.role === "status" || (text < LONGEST_ALERT && ALERT.test(attribs.class ?? ""))
  );
}

function outermostMargin(block: Block): Block {
  let top = block;
  while (top.parent?.margin) top = top.parent;
  return top;
}

/** An article's or a section's own header is no margin of the page. */
function isContentsHeader(block: Block): boolean {
  const top = outermostMargin(block);
  const isOwn = top.main || closest(top.element, ({ name }) => name === "article");
  return top.element.name === "header" && !!isOwn;
}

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
