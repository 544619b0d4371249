/** Finds ranges of the source in the frame, by the places that its nodes carry. */

import { firstIndex } from "../../base/binary-search.ts";
import type { Span } from "../../model/index.ts";
import { PLACE_ATTRIBUTE } from "../../model/inspection.ts";

/** On each element that shows a match: the match's number. */
export const MATCH = `${PLACE_ATTRIBUTE}-match`;

export interface Placed extends Span {
  node: Element | Text;
}

export function placeOf(element: Element): (Span & { number: number }) | undefined {
  const [number, start = 0, end = 0] = element.getAttribute(PLACE_ATTRIBUTE)?.split(" ").map(Number) ?? [];
  return number === undefined ? undefined : { number, start, end };
}

/** About where in the source a character of a text stands: entities before it are not counted. */
export function offsetOf(text: Text, index: number): number | undefined {
  const start = Number.parseInt(text.previousSibling?.nodeValue ?? "", 10);
  return Number.isNaN(start) ? undefined : start + Math.min(index, text.data.trimEnd().length - 1);
}

/** The page's elements and texts in the order of the source, outer ones first. */
export function placesIn(page: Document): Placed[] {
  const placed: Placed[] = [];
  const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_COMMENT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const [start = 0, end = 0] = node.nodeValue?.split(" ").map(Number) ?? [];
    const place = node.nodeType === Node.ELEMENT_NODE && placeOf(node as Element);
    if (place) placed.push({ ...place, node: node as Element });
    else if (node.nextSibling?.nodeType === Node.TEXT_NODE) placed.push({ start, end, node: node.nextSibling as Text });
  }
  return placed.sort((a, b) => a.start - b.start);
}

/** What shows a span: the outermost elements within it, and the text beside them. */
export function nodesShowing(span: Span, placed: Placed[], source: string): { elements: Element[]; ranges: Range[] } {
  const elements: Element[] = [];
  const ranges: Range[] = [];
  // The node before the span may be a text that reaches into it, or an element whose tag it lies in.
  let index = Math.max(0, firstIndex(placed, ({ start }) => start >= span.start) - 1);
  const before = placed[index];
  let covered = span.start;
  for (let each = before; each && each.start < span.end; each = placed[++index]) {
    const { node, start, end } = each;
    if (end <= covered) continue;
    if (isText(node)) ranges.push(rangeOf(node, each, span, source));
    else if (start >= covered && end <= span.end) {
      elements.push(node);
      covered = end;
    }
  }
  const isInTag =
    elements.length + ranges.length === 0 && before && before.start <= span.start && span.end <= before.end;
  return { elements: isInTag && !isText(before.node) ? [before.node] : elements, ranges };
}

function rangeOf(node: Text, { start, end }: Span, span: Span, source: string): Range {
  const lengthUpTo = (offset: number) =>
    offset >= end ? node.length : Math.min(node.length, source.slice(start, offset).replace(/&#?\w+;/g, "&").length);
  const range = node.ownerDocument.createRange();
  range.setStart(node, lengthUpTo(Math.max(start, span.start)));
  range.setEnd(node, lengthUpTo(span.end));
  return range;
}

/** `instanceof` does not hold across frames. */
export function isText(node: Node): node is Text {
  return node.nodeType === Node.TEXT_NODE;
}
