import { memo } from "../../base/memo.ts";
import type { Element } from "../../html/tree.ts";

/** A place in the template that a list's members were made from, such as "the link in the second cell". */
export interface Slot {
  children?: Map<string, Slot>;
  /** For the next sibling that looks the same. */
  next?: Slot;
  /** The parent that last filled it. */
  filledBy?: object;
}

/** Past this many, siblings that look the same are a list of their own, and share a slot. */
const MOST_ALIKE = 8;

/** Later classes, and numbers in any, tend to vary from member to member. */
const kindOf = memo((classes: string) => /[^\s\d]+/.exec(classes)?.[0] ?? "");

export function slotIn(outer: Slot, { name, attribs }: Element, parent: object): Slot {
  const isRoot = !("element" in parent);
  const key = attribs.class && !isRoot ? `${name}.${kindOf(attribs.class)}` : name;
  outer.children ??= new Map();
  let slot = outer.children.get(key);
  if (!slot) {
    slot = {};
    outer.children.set(key, slot);
  }
  for (let alike = 1; slot.filledBy === parent && alike < MOST_ALIKE; alike++) {
    slot.next ??= {};
    slot = slot.next;
  }
  slot.filledBy = parent;
  return slot;
}
