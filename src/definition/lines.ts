/** Places and offsets count in text whose line ends are `\n`. */

import { firstIndex } from "../base/binary-search.ts";
import type { Place } from "../model/index.ts";

export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** Turns the offsets of a text into places. */
export function locator(text: string, file: string): (offset: number) => Place {
  const starts = lineStarts(text);
  return (offset) => {
    const line = firstIndex(starts, (start) => start > offset);
    return { file, line, column: offset - (starts[line - 1] ?? 0) + 1 };
  };
}

/** Turns the places of a text into offsets. */
export function offsetsIn(text: string): (place: Place) => number {
  const starts = lineStarts(text);
  return ({ line, column }) => Math.min(text.length, (starts[line - 1] ?? 0) + column - 1);
}

function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
}
