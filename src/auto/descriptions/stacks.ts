/** A card's style sheet sets its small boxes side by side. Without it they would stand in a stack, a word to a line. */

import type { Sides } from "../../html/describe.ts";
import { BLOCKS, type Element, names } from "../../html/tree.ts";
import { type Block, holds } from "../../layout/layout.ts";
import { around, keptLines, LONGEST_LABEL, type Phrase } from "./phrases.ts";

const BREAK = "<div></div>";
const BOXES = names("div p section header footer aside address article");

const isLabel = (text = "") => text.length <= LONGEST_LABEL && /[:：]$/.test(text);
const isShort = (text = ".") => text.length <= LONGEST_LABEL && !/[.!?。:：]$/.test(text);

/** The blocks to write as running text, so that each label joins its value and each stack becomes a line. */
export function openedBlocks(phrases: readonly Phrase[], shown: readonly Block[]): Map<Element, Sides> {
  const opened = new Map<Element, Sides>();
  const open = ({ element }: Block, sides?: Partial<Sides>) =>
    opened.set(element, { before: BREAK, after: BREAK, ...opened.get(element), ...sides });
  const lines = keptLines(phrases);
  // What is left beside the title, or has no text under it, would still be set large.
  lines.forEach(({ first }, at) => {
    const heading = around(first.block, ({ name }) => /^h\d$/.test(name));
    if (heading && (!lines[at + 1] || first.line.some(({ isOmitted }) => isOmitted))) open(heading);
  });
  // Between two short lines: the blocks that end and those that begin, unless one has a shape that a reader would miss.
  const blocks = shown.filter(({ element }) => BLOCKS.has(element.name) || element.name === "img");
  const seams = lines.map(({ phrases, text }, at) => {
    if (text.length > LONGEST_LABEL || !isShort(lines[at + 1]?.text)) return [];
    const isBetween = (run: number) => run > (phrases.at(-1)?.at ?? 0) && run <= (lines[at + 1]?.first.at ?? 0);
    const edges = [
      ...blocks.filter(({ to }) => isBetween(to)).map((block) => ({ block, side: "after" })),
      ...blocks.filter(({ from }) => isBetween(from)).map((block) => ({ block, side: "before" })),
    ];
    const isEmptied = (block: Block) =>
      block.element.children.length > 0 && !lines.some(({ first }) => holds(block, first.block));
    return edges.every(({ block }) => isBox(block) || opened.has(block.element) || isEmptied(block)) ? edges : [];
  });
  const isStacked = (at: number) => seams[at]?.length && isShort(lines[at]?.text) && !isLabel(lines[at - 1]?.text);
  lines.forEach(({ text }, at) => {
    // Two lines read well enough.
    if (!isLabel(text) && !(isStacked(at) && (isStacked(at - 1) || isStacked(at + 1)))) return;
    seams[at]?.forEach(({ block, side }, index) => {
      // A list and its entries cannot stand without each other.
      const list = block.element.name === "li" ? block.parent : block;
      if (list?.element.name === "ul") for (const each of [list, ...list.children]) open(each);
      open(block, { [side]: index > 0 || /[:：,;|/·•–-]$/.test(text) ? " " : " · " });
    });
  });
  return opened;
}

/** The cells of a row that is the item are mere boxes. So is a list with a class, which a writer's list has not. */
function isBox({ element: { name, attribs }, parent }: Block): boolean {
  if (name === "li") return !!parent && isBox(parent);
  return name === "td" ? !parent?.parent?.parent : BOXES.has(name) || (name === "ul" && !!attribs.class);
}
