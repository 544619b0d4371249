/** The items of one list as layouts, whose blocks know their hints and their place in the list's template. */
import { memo } from "../base/memo.ts";
import type { ChildNode } from "../html/tree.ts";
import { levelOf } from "./cues.ts";
import { Hint, hintsOf } from "./hints.ts";
import { type Block, isOneLine, type Layout } from "./layout.ts";
import { layoutOfItem } from "./walk.ts";

/** Past this many, siblings that look the same are a list of their own, and share a kind. */
const MOST_ALIKE = 8;

/** Later classes, and numbers in any, tend to vary from item to item. */
const firstName = memo((classes: string) => /[^\s\d]+/.exec(classes)?.[0] ?? "");

export function layoutsOf(items: readonly (readonly ChildNode[])[], base?: string, url?: string): Layout[] {
  /** The places in the template, such as "the link in the second cell", each with the parent that last filled it. */
  const places = new Map<string, { kind: number; parent?: Block }>();
  const kindOf = (block: Block, parent: Block, nth = 1): number => {
    const { name, attribs } = block.element;
    const key = `${parent.kind} ${name} ${attribs.class && parent.parent ? firstName(attribs.class) : ""} ${nth}`;
    const place = places.get(key) ?? { kind: places.size + 1 };
    if (place.parent === parent && nth < MOST_ALIKE) return kindOf(block, parent, nth + 1);
    places.set(key, { kind: place.kind, parent });
    return place.kind;
  };
  return items.map((nodes) => {
    const item = layoutOfItem(nodes, base, url);
    for (const block of item.blocks) {
      if (!block.parent) continue;
      block.kind = kindOf(block, block.parent);
      block.hints = hintsOf(block.element);
      if (block.hints && isWrapper(block, item)) block.hints &= Hint.heading;
      block.within = block.hints | block.parent.within;
    }
    item.title = mainHeading(item);
    return item;
  });
}

/** A wrapper's classes, such as "post category-news author-ann", describe the item and not a part of it. */
function isWrapper(block: Block, item: Layout): boolean {
  const { root } = item;
  if (block.parent === root && root.element.children.length === 1) return true;
  return block.text > 0.8 * root.text && !isOneLine(item, block);
}

/** A category may stand above the title in a lesser heading, and a text below it may have greater ones. */
function mainHeading({ blocks }: Layout): Block | undefined {
  let main: Block | undefined;
  for (const block of blocks) {
    if (main && block.from > main.to + 1) break;
    const isHeading = block.heading === block && !(block.hints & (Hint.aside | Hint.author));
    if (isHeading && (!main || levelOf(block.element) < levelOf(main.element))) main = block;
  }
  return main;
}
