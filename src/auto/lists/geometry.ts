/** What a rendered page adds: a list is boxes of like size, in line, that fill much of the page. */

import type { Region } from "../../layout/layout.ts";
import type { Box } from "../../model/index.ts";
import type { Siblings } from "./rows.ts";

const PAGE_WIDTH = 1280;
const SCREEN_AREA = PAGE_WIDTH * 800;
const SLACK = 4;

/** The box around a run, if it is drawn within the page's width. */
export function boxAround(run: Siblings, { boxes }: Region): Box | undefined {
  const drawn = run
    .flatMap((block) => boxes?.get(block.element) ?? block.children.flatMap((child) => boxes?.get(child.element) ?? []))
    .filter(({ x, width }) => x + width > 0 && x < PAGE_WIDTH);
  return drawn.length ? drawn.reduce(enclose) : undefined;
}

export function enclose(a: Box, b: Box): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const [right, bottom] = [Math.max(a.x + a.width, b.x + b.width), Math.max(a.y + a.height, b.y + b.height)];
  return { x, y, width: right - x, height: bottom - y };
}

/** The share of the boxes that are as wide as the one before, and in its row or in the first one's column. */
export function alignment(boxes: Box[]): number {
  const near = (a: number, b: number) => Math.abs(a - b) <= SLACK;
  const inLine = boxes.filter((box, at) => {
    const before = boxes[at - 1] ?? box;
    const placed = near(box.x, before.x) || near(box.y, before.y) || near(box.x, boxes[0]?.x ?? 0);
    return placed && near(box.width, before.width);
  });
  return boxes.length ? inLine.length / boxes.length : 0;
}

/** How many screens the boxes fill. Those of a narrow column count for less, however long it is. */
export function screensFilled(boxes: Box[]): number {
  if (!boxes.length) return 0;
  const area = boxes.reduce((sum, { width, height }) => sum + width * height, 0);
  return (area / SCREEN_AREA) * Math.min(1, boxes.reduce(enclose).width / (PAGE_WIDTH / 2));
}
