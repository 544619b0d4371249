/** Finds the list that shows an `<example>`. */

import { textOf } from "../../html/text.ts";
import { type Block, holds, type Layout, type Region } from "../../layout/layout.ts";
import { listsIn, structureWith } from "./index.ts";
import { loneRowAround } from "./lone.ts";
import { type Detected, describe } from "./structure.ts";

export const LONGEST_TITLE = 400;

/** Letters and digits only, since a redesign may change case, quotes and spacing. */
export function gist(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "");
}

/** The best list that shows the text. It may have only that one row. */
export function structureHolding(region: Region, text: string): Detected | undefined {
  const found = listsIn(region);
  const { page } = found;
  const showing = blocksShowing(text, page);
  const [innermost] = showing;
  // The part of a page that has its heading is no row, though other parts are built like it.
  const title = page.title && !showing.has(page.title) ? page.title : undefined;
  const list = structureWith((block) => showing.has(block) && !(title && holds(block, title)), found);
  const lone = list || !innermost || title !== page.title ? undefined : loneRowAround(innermost, page);
  return lone ? describe(lone, [], page) : list;
}

/** The blocks that show the text, and all that hold them, each before its parent. */
function blocksShowing(text: string, { root }: Layout): Set<Block> {
  const wanted = gist(text);
  const found = new Set<Block>();
  const visit = (block: Block): boolean => {
    const { attribs } = block.element;
    const inChild = block.children.filter(visit).length > 0;
    const isNear = block.text < text.length * 4 + LONGEST_TITLE || block.longestText >= text.length;
    const shown = () => [textOf([block.element]), attribs.title, attribs.alt, attribs["aria-label"]].join(" ");
    if (inChild || (isNear && gist(shown()).includes(wanted))) found.add(block);
    return found.has(block);
  };
  if (wanted) visit(root);
  return found;
}
