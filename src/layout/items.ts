/** The items of one list as layouts, whose blocks know their hints and their place in the list's template. */
import { memo } from "../base/memo.ts";
import type { ChildNode } from "../html/tree.ts";
import { levelOf } from "./cues.ts";
import { Hint, hintsOf } from "./hints.ts";
import { type Block, isOneLine, type Layout } from "./layout.ts";
import { layoutOfItem } from "./walk.ts";

/** A place in the template that the items were made from, such as "the link in the second cell". */
interface Slot {
  children: Map<string, Slot>;
  kind: number;
  /** For the next sibling that looks the same. */
  next?: Slot;
  /** The parent that last filled it. */
  filledBy?: Block;
}

/** Past this many, siblings that look the same are a list of their own, and share a slot. */
const MOST_ALIKE = 8;

/** Later classes, and numbers in any, tend to vary from item to item. */
const firstName = memo((classes: string) => /[^\s\d]+/.exec(classes)?.[0] ?? "");

export function layoutsOf(items: readonly (readonly ChildNode[])[], base?: string, url?: string): Layout[] {
  const slots: Slot[] = [];
  const newSlot = () => slots[slots.push({ children: new Map(), kind: slots.length }) - 1] as Slot;
  const kindOf = ({ element: { name, attribs } }: Block, parent: Block): number => {
    const key = attribs.class && parent.parent ? `${name}.${firstName(attribs.class)}` : name;
    const { children } = slots[parent.kind] ?? newSlot();
    let slot = children.get(key) ?? newSlot();
    children.set(key, slot);
    for (let alike = 1; slot.filledBy === parent && alike < MOST_ALIKE; alike++) slot = slot.next ??= newSlot();
    slot.filledBy = parent;
    return slot.kind;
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
