/**
 * Where a mail's passages stand in its source. They have been unwrapped and cleaned since, and plain text has been
 * through HTML, so they are found again by their letters, which keep their order.
 */
import { decodeHTML } from "entities/decode";
import type { Stories } from "../auto/stories/index.ts";
import type { Passage } from "../auto/stories/passage.ts";
import { isHidden } from "../html/styles.ts";
import { type ChildNode, elementsIn, isTag, isText, SILENT } from "../html/tree.ts";
import type { Span } from "../model/index.ts";
import { spanOf } from "../patterns/clip.ts";
import type { Fragment } from "../patterns/fragment.ts";
import { type Page, rootOf } from "../patterns/page.ts";
import { within } from "../patterns/spans.ts";

/** This many letters tell where a passage starts or ends. */
const ENOUGH = 24;
const MOST_REMOVED = 500;

const lettersOf = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, "");

/** The range of each passage, where it has letters and they are found. The page must be located. */
export function placesOf(passages: readonly Passage[], { page, spans = [] }: Fragment): (Span | undefined)[] {
  const texts = textsOf(page).flatMap(({ start, end }) => within(spans, start, end));
  const { letters, starts, ends } = letterIndexOf(page, texts);
  let cursor = 0;
  return passages.map(({ text }) => {
    const own = lettersOf(text);
    const head = own.slice(0, ENOUGH);
    const first = own ? letters.indexOf(head, cursor) : -1;
    if (first < 0) return undefined;
    // Where cleaning took something from its middle, its last words are further on.
    const tail = own.slice(-ENOUGH);
    const further = letters.slice(first, first + own.length + MOST_REMOVED).indexOf(tail);
    const length = letters.startsWith(own, first) ? own.length : further < 0 ? head.length : further + tail.length;
    cursor = first + length;
    return { start: starts[first] ?? 0, end: ends[cursor - 1] ?? 0 };
  });
}

/** The range of each story, with the elements that hold nothing else, and so with its pictures. */
export function placesOfStories({ stories, passages }: Pick<Stories, "stories" | "passages">, fragment: Fragment) {
  const places = stories.length > 0 ? placesOf(passages, fragment) : [];
  const texts = textsOf(fragment.page).filter(({ start, end }) => lettersOf(fragment.page.text.slice(start, end)));
  const elements = fragment.page.kind === "html" ? elementsIn([rootOf(fragment.page)]) : [];
  const boxes = elements.flatMap((element) => spanOf([element]) ?? []);
  return stories.map(({ start, end }): Span[] => {
    const own = places.slice(start, end);
    const [first, last] = [own.find(Boolean), own.findLast(Boolean)];
    if (!first || !last) return [];
    const floor = texts.findLast((text) => text.start < first.start)?.end ?? 0;
    const ceiling = texts.find((text) => text.end > last.end)?.start ?? Number.POSITIVE_INFINITY;
    const held = boxes.filter(
      ({ start, end }) => floor <= start && end <= ceiling && start < last.end && end > first.start,
    );
    return [held.reduce(joined, joined(first, last))];
  });
}

const joined = (a: Span, b: Span): Span => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) });

/** The ranges of the source that a reader sees: a page's texts, or the lines of plain text. */
function textsOf(page: Page): Span[] {
  if (page.kind !== "html")
    return Array.from(page.text.matchAll(/.+/g), ({ 0: line, index }) => ({ start: index, end: index + line.length }));
  const shown = (node: ChildNode): Span[] => {
    if (isTag(node)) return SILENT.has(node.name) || isHidden(node) ? [] : node.children.flatMap(shown);
    const span = isText(node) && spanOf([node]);
    return span ? [span] : [];
  };
  return rootOf(page).children.flatMap(shown);
}

/** The letters of the texts, and the range of each. The first and last of a text take in the marks beside them. */
function letterIndexOf({ kind, text }: Page, texts: readonly Span[]) {
  const pattern = kind === "html" ? /&#?\w+;|[\p{L}\p{N}]/gu : /[\p{L}\p{N}]/gu;
  let letters = "";
  const starts: number[] = [];
  const ends: number[] = [];
  for (const { start, end } of texts) {
    const before = letters.length;
    for (const { 0: written, index } of text.slice(start, end).matchAll(pattern)) {
      letters += written.startsWith("&") ? lettersOf(decodeHTML(written)) : written;
      while (starts.length < letters.length) {
        starts.push(starts.length === before ? start : start + index);
        ends.push(start + index + written.length);
      }
    }
    if (letters.length > before) ends[ends.length - 1] = end;
  }
  return { letters, starts, ends };
}
