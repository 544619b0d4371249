/** Rows that only change places are no change, so they are put back in their earlier order before lines are compared. */

import { groupBy } from "../base/groups.ts";
import { names } from "../html/tree.ts";
import type { Block } from "../layout/layout.ts";
import type { PageLine } from "../layout/page-lines.ts";
import type { Span, WatchedLine } from "../model/index.ts";
import { wordSetOf } from "./compare.ts";

/** Rows that follow each other, each as a range of lines. */
export type List = Span[];

export const ROWS = names("li tr article");
/** A shorter line, such as "open", may take its meaning from where it stands. */
const SHORTEST_ROW = 40;

/** Each run of like elements that make sense wherever they stand among each other. */
export function listsAmong(lines: readonly PageLine[]): List[] {
  const ranges = new Map<Block, Span>();
  for (const [at, line] of lines.entries()) {
    for (let block: Block | undefined = line.block; block; block = block.parent)
      ranges.set(block, { start: ranges.get(block)?.start ?? at, end: at + 1 });
  }
  const lists: List[] = [];
  for (const { children } of ranges.keys()) {
    let [list, name]: [List, string] = [[], ""];
    for (const child of children) {
      const range = ranges.get(child);
      if (!range) continue;
      const isRow =
        (ROWS.has(child.element.name) || range.end - range.start > 1 || standsAlone(child)) && !headsRows(child);
      if (!isRow || child.element.name !== name || list.at(-1)?.end !== range.start) list = [];
      if (isRow && list.push(range) === 2) lists.push(list);
      name = child.element.name;
    }
  }
  return lists;
}

const headsRows = ({ children: [cell, other] }: Block) =>
  !other && (cell?.element.name === "th" || !!cell?.element.attribs.colspan);
const standsAlone = ({ text, linkText }: Block) => text >= SHORTEST_ROW || linkText > 0;

export function inEarlierOrder(lines: WatchedLine[], lists: List[], before: WatchedLine[]): WatchedLine[] {
  const placeOf = placeFinder(lines, before);
  const ordered = [...lines];
  const sizeOf = (list: List) => (list.at(-1)?.end ?? 0) - (list[0]?.start ?? 0);
  // An inner list stays within its row, so the ranges of the outer one still hold.
  for (const list of lists.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
    let place = -1;
    const rows = list.map(({ start, end }) => {
      const row = ordered.slice(start, end);
      // A new row stays behind the one that it follows.
      place = placeOf(row) ?? place;
      return { row, place };
    });
    const sorted = rows.sort((a, b) => a.place - b.place).flatMap(({ row }) => row);
    for (const [at, line] of sorted.entries()) ordered[(list[0]?.start ?? 0) + at] = line;
  }
  return ordered;
}

/** Where a row stood: by the longest of its lines that the page had just once, or else by a word that only one lost line had. */
function placeFinder(lines: WatchedLine[], before: WatchedLine[]) {
  const texts = new Set(lines.map(({ text }) => text));
  const wordsIn = (text = "") => [...wordSetOf(text)].filter((word) => /\p{L}/u.test(word));
  const marks = before.flatMap(({ text, isAside }, at) =>
    isAside ? [] : (texts.has(text) ? [text] : wordsIn(text)).map((mark) => ({ mark, at })),
  );
  const places = groupBy(marks, ({ mark }) => mark);
  return (row: WatchedLine[]) => {
    const own = [...row.map(({ text }) => text).sort((a, b) => b.length - a.length), ...wordsIn(row[0]?.text)];
    return own.map((mark) => places.get(mark)).find((found) => found?.length === 1)?.[0].at;
  };
}
