/** Turns a ranked candidate into the structure that a feed remembers. */

import { groupBy } from "../../base/groups.ts";
import { compileSelector, select, withSiblingsUntilNext } from "../../html/select.ts";
import type { ChildNode } from "../../html/tree.ts";
import type { Block, Layout, Region } from "../../layout/layout.ts";
import type { Structure } from "../../model/index.ts";
import { byParent } from "./candidates.ts";
import { type Index, indexOf, writeSelector } from "./selector.ts";
import type { Ranked } from "./signals.ts";

export interface Detected extends Structure {
  /** Exactly what the structure selects. */
  members: ChildNode[][];
  /** The product of the signals. */
  score: number;
  signals: Record<string, number>;
  /** The signals that count most, in words. */
  reasons: string;
}

const MOST_REASONS = 8;
/** Each costs a search of the page, now and at every refresh. */
const MOST_ADDITIONS = 16;

/** The list, with the further rows that stand outside it. */
export function describe(list: Ranked, further: Block[], page: Layout, index = indexOf(page.region.root)): Detected {
  const { rows, untilNext, score, signals } = list;
  const heads = rows.map(({ run }) => run[0]);
  const css = selectorOf(heads, further, index);
  const reasons = Object.entries(signals)
    .filter(([, factor]) => factor !== 1)
    .sort(([, a], [, b]) => Math.abs(Math.log(b)) - Math.abs(Math.log(a)))
    .slice(0, MOST_REASONS)
    .map(([name, factor]) => `${name} ×${factor.toFixed(2)}`);
  return {
    css,
    untilNext,
    members: membersOf({ css, untilNext }, page.region),
    score,
    signals,
    reasons: reasons.join(", "),
  };
}

export function membersOf({ css, untilNext }: Structure, { root }: Region): Detected["members"] {
  const found = select([root], css);
  return untilNext ? withSiblingsUntilNext(found) : found.map((element) => [element]);
}

/** One selector for all, or else one for the list and one for each kind of further row. */
function selectorOf(heads: Block[], further: Block[], index: Index): string {
  const main = writeSelector(heads, further, index);
  if (!further.length) return main.css;
  const all = [...heads, ...further];
  const isFound = compileSelector(main.css, []);
  const kinds = groupBy(further, ({ element, kind }) => (isFound(element) ? undefined : kind));
  const named = (blocks: Block[]) => {
    const selector = writeSelector(blocks, all, index);
    return selector.strays <= blocks.length / 2 ? [selector] : [];
  };
  const additions = [...kinds.values()].slice(0, MOST_ADDITIONS).flatMap((blocks) => {
    const whole = named(blocks);
    return whole.length
      ? whole
      : byParent(blocks)
          .slice(0, MOST_ADDITIONS / 2)
          .flatMap(named);
  });
  const joint = writeSelector(all, [], index);
  const apart = additions.reduce((sum, { cost }) => sum + cost, main.cost);
  const strays = additions.reduce((sum, { strays }) => sum + strays, main.strays);
  if (joint.strays <= strays && joint.cost <= apart) return joint.css;
  return [...new Set([...additions, main].map(({ css }) => css))].join(", ");
}
