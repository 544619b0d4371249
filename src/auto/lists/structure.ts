/** Turns a ranked candidate into the structure that a feed remembers. */

import { groupBy } from "../../base/groups.ts";
import { select, withSiblingsUntilNext } from "../../html/select.ts";
import type { ChildNode } from "../../html/tree.ts";
import type { Block, Layout, Region } from "../../layout/layout.ts";
import type { Structure } from "../../model/index.ts";
import { reasonsOf } from "../ranker.ts";
import { sharedNames } from "./names.ts";
import { type Index, indexOf, type Selector, writeSelector } from "./selector.ts";
import type { Ranked } from "./signals.ts";
import weights from "./weights.json" with { type: "json" };

export interface Detected extends Structure {
  /** Exactly what the structure selects. */
  members: ChildNode[][];
  /** The product of the signals. */
  score: number;
  signals: Record<string, number>;
  /** The signals that count most, in words. */
  reasons: string;
}

/** Beyond this cost a selector leans on positions or generated names, which is not worth it for an item or two. */
const DEAREST_ADDITION = 12;
const MOST_ADDITIONS = 6;

export function describe(list: Ranked, featured: Block[], page: Layout, index = indexOf(page.region.root)): Detected {
  const heads = list.rows.map(({ run }) => run[0]);
  const css = list.untilNext ? selectorOf(heads, [], index).css : withFeatured(heads, featured, index);
  const { untilNext, score, signals, features } = list;
  const members = membersOf({ css, untilNext }, page.region);
  return { css, untilNext, members, score, signals, reasons: reasonsOf(features, weights.list) };
}

export function membersOf({ css, untilNext }: Structure, { root }: Region): Detected["members"] {
  const found = select([root], css);
  return untilNext ? withSiblingsUntilNext(found) : found.map((element) => [element]);
}

function withFeatured(heads: Block[], featured: Block[], index: Index): string {
  const main = cheapest(heads, [], index);
  if (!featured.length) return main.css;
  const kinds = groupBy(featured, ({ kind }) => kind);
  const additions = [...kinds.values()]
    .slice(0, MOST_ADDITIONS)
    .map((blocks) => cheapest(blocks, featured, index))
    .filter(({ exact, cost }) => exact && cost <= DEAREST_ADDITION);
  const joint = cheapest([...featured, ...heads], [], index);
  const leftOut = additions.length < kinds.size ? DEAREST_ADDITION : 0;
  const apart = additions.reduce((sum, { cost }) => sum + cost, main.cost + leftOut);
  if (joint.exact && (!main.exact || joint.cost <= apart)) return joint.css;
  return [...new Set([...additions, main].map(({ css }) => css))].join(", ");
}

/** A grid's cell often has a worse name than the card that is all it holds. */
function cheapest(blocks: Block[], allowed: Block[], index: Index): Selector {
  let best = selectorOf(blocks, allowed, index);
  let level = blocks;
  for (let depth = 1; depth <= 3 && level.every(isWrapper); depth++) {
    level = level.flatMap(({ children }) => children);
    const [name] = sharedNames(level.map(({ element }) => element));
    if (!name || name.cost > 2) continue;
    const inner = selectorOf(level, [], index);
    if (inner.exact && (!best.exact || inner.cost + depth / 2 < best.cost)) best = inner;
  }
  return best;
}

function isWrapper({ element, children: [child, second], text }: Block): boolean {
  const isCard = !!child && /^(?:div|article|section)$/.test(child.element.name) && child.children.length > 0;
  return isCard && !second && child.text === text && element.name !== "a" && element.name !== "article";
}

function selectorOf(blocks: Block[], allowed: Block[], index: Index): Selector {
  const wanted = blocks.map(({ element }) => element);
  return writeSelector(wanted, new Set([...wanted, ...allowed.map(({ element }) => element)]), index);
}
