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

export const onOneLine = (text: string | null) => (text ?? "").replace(/\s+/g, " ").trim();

/** Rules look for whole words, and a selection often ends a letter short. Scripts without spaces are taken as selected. */
export function wholeWords(before: string, selected: string, after: string): string {
  const head = /^[\p{LC}\d]/u.test(selected) ? /[\p{LC}\d]*$/u.exec(before.slice(-40))?.[0] : "";
  const tail = /[\p{LC}\d]$/u.test(selected) ? /^[\p{LC}\d]*/u.exec(after)?.[0] : "";
  return onOneLine(`${head}${selected}${tail}`);
}

export function wordsSelected(selection: Selection | null): string {
  if (!selection?.rangeCount) return "";
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  const [before = "", after = ""] = [
    startContainer.nodeValue?.slice(0, startOffset),
    endContainer.nodeValue?.slice(endOffset),
  ];
  return wholeWords(before, selection.toString(), after);
}
