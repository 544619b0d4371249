import { firstIndex } from "../base/binary-search.ts";
import type { Span } from "../model/index.ts";

// Lists of spans are sorted and do not overlap.

/** The parts of the spans that lie between two offsets. */
export function within(spans: readonly Span[], start: number, end: number): Span[] {
  const overlapping = spans.slice(
    firstIndex(spans, (span) => span.end > start),
    firstIndex(spans, (span) => span.start >= end),
  );
  return overlapping.map((span) => ({ start: Math.max(span.start, start), end: Math.min(span.end, end) }));
}

export function without(spans: readonly Span[], cuts: readonly Span[]): Span[] {
  const kept: Span[][] = [];
  let from = 0;
  for (const cut of cuts.toSorted((a, b) => a.start - b.start)) {
    if (cut.start > from) kept.push(within(spans, from, cut.start));
    from = Math.max(from, cut.end);
  }
  return [...kept.flat(), ...within(spans, from, Number.POSITIVE_INFINITY)];
}

export function textAt(text: string, spans: readonly Span[]): string {
  return spans.map(({ start, end }) => text.slice(start, end)).join("");
}

/** Turns two offsets into the spans' joined text back into spans of the whole text. */
export function slicer(spans: readonly Span[]): (from: number, to: number) => Span[] {
  let length = 0;
  const joined = spans.map(({ start, end }) => {
    length += end - start;
    return { end: length, shift: end - length };
  });
  const shiftAt = (offset: number) => joined[firstIndex(joined, ({ end }) => end > offset)]?.shift ?? 0;
  return (from, to) => (from < to ? within(spans, from + shiftAt(from), to + shiftAt(to - 1)) : []);
}
