import type { Point } from "./menu.ts";

/** What the user points at in the source. */
export interface Pick {
  /** Its offset. */
  at: number;
  /** The number of its element, on a page. */
  element?: number;
  words: string;
  point: Point;
}

export interface PickEvents {
  onPick(pick: Pick): void;
  onSelect(words: string, point: Point): void;
}

export const wordsIn = (text: { toString(): string } | null | undefined) =>
  (text?.toString() ?? "").replace(/\s+/g, " ").trim();
