/** Places and offsets count in text whose line ends are `\n`. */
import type { Place } from "../model.ts";

export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** Turns the offsets of a text into places. */
export function locator(text: string, file: string): (offset: number) => Place {
  const starts = lineStarts(text);
  return (offset) => {
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return { file, line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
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
