/** Turns a ranked candidate into the structure that a feed remembers. */

import { groupBy } from "../../base/groups.ts";
import { compileSelector, select, withSiblingsUntilNext } from "../../html/select.ts";
import type { ChildNode } from "../../html/tree.ts";
import { isTag } from "../../html/tree.ts";
import type { Block, Layout, Region } from "../../layout/layout.ts";
import type { Structure } from "../../model/index.ts";
import { inWords } from "../ranker.ts";
import { byParent } from "./candidates.ts";
import { elementsByTag, type Index, writeSelector } from "./selector.ts";
import type { Ranked } from "./signals.ts";

/** The nodes of one row. */
export type Member = readonly ChildNode[];

export const headOf = (row: Member | undefined) => row?.find(isTag);
export const headsOf = (rows: readonly Member[]) => rows.flatMap((row) => headOf(row) ?? []);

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
export function toDetected(
  list: Ranked,
  further: Block[],
  page: Layout,
  index = elementsByTag(page.region.root),
): Detected {
  const { rows, untilNext, score, signals } = list;
  const heads = rows.map(({ head }) => head);
  const css = selectorOf(heads, further, index);
  const reasons = Object.entries(signals)
    .filter(([, factor]) => factor !== 1)
    .sort(([, a], [, b]) => Math.abs(Math.log(b)) - Math.abs(Math.log(a)))
    .slice(0, MOST_REASONS)
    .map(([name, factor]) => `${inWords(name)} ×${factor.toFixed(2)}`);
  const members = membersOf({ css, untilNext }, page.region);
  return { css, untilNext, members, score, signals, reasons: reasons.join(", ") };
}

export function membersOf({ css, untilNext }: Structure, { root }: Region): Detected["members"] {
  const found = select([root], css);
  return untilNext ? withSiblingsUntilNext(found) : found.map((element) => [element]);
}

/** One selector for the list, and one for each kind of further row or, where that is too loose, for each container. */
function selectorOf(heads: Block[], further: Block[], index: Index): string {
  const main = writeSelector(heads, further, index).css;
  const isFound = compileSelector(main, []);
  const kinds = groupBy(further, ({ element, kind }) => (isFound(element) ? undefined : kind));
  const exact = (blocks: Block[]) => {
    const { css, strays } = writeSelector(blocks, [...heads, ...further], index);
    return strays <= blocks.length / 2 ? css : undefined;
  };
  const byContainer = (blocks: Block[]) =>
    byParent(blocks)
      .slice(0, MOST_ADDITIONS / 2)
      .map(exact);
  const additions = [...kinds.values()].slice(0, MOST_ADDITIONS).flatMap((all) => exact(all) ?? byContainer(all));
  return [...new Set([...additions, main])].filter(Boolean).join(", ");
}
