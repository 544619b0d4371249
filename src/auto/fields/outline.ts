import { formulaOf, isFormulaTwin } from "../../html/formula.ts";
import { isHidden } from "../../html/styles.ts";
import { BLOCKS, type ChildNode, closest, type Element, isTag, isText, SILENT, type Text } from "../../html/tree.ts";
import { levelOf } from "../../layout/cues.ts";
import { Hint, hintsOf } from "./hints.ts";
import { type Slot, slotIn } from "./slots.ts";

/** A run of a member's pieces: from the first, up to but without the last. */
export interface Range {
  from: number;
  to: number;
}

/** An element of a member. */
export interface Part extends Range {
  element: Element;
  parent?: Part;
  slot: Slot;
  hints: number;
  /** Its own hints and those of its ancestors in the member. */
  within: number;
  /** The link that it is, or is in. */
  link?: Part;
  /** Whether text stands directly in it. */
  hasText: boolean;
}

/** A text node that a reader sees, folded. */
export interface Piece {
  node: Text;
  text: string;
  /** What separates it from the piece before. */
  gap: "" | " " | "\n";
  part?: Part;
  line: Range;
  /** The number of characters in the pieces before it. */
  offset: number;
}

/** A member, walked once, in the form that every field's inference reads. */
export interface Outline {
  nodes: readonly ChildNode[];
  parts: Part[];
  pieces: Piece[];
  lines: Range[];
  /** The most prominent of the headings at its top. */
  heading?: Part;
  /** The slot of text that is in no element. */
  slot: Slot;
}

/** An item's own fields are near its top, or else it is a whole document. */
const MOST_PARTS = 1500;
const NEEDS_FOLDING = /[^\S ]| {2}|\u200b/;

export function outlineOf(nodes: readonly ChildNode[], slot: Slot): Outline {
  const outline: Outline = { nodes, parts: [], pieces: [], lines: [], slot };
  const { parts, pieces, lines } = outline;
  let gap: Piece["gap"] = "\n";
  let line: Range = { from: 0, to: 0 };
  let offset = 0;

  const addText = (node: Text, part: Part | undefined) => {
    const { data } = node;
    const text = data.trim();
    const folded = NEEDS_FOLDING.test(text) ? text.replace(/[\s\u200b]+/g, " ").trim() : text;
    if (data && (!folded || data[0] !== text[0])) gap ||= " ";
    if (!folded) return;
    if (gap === "\n") {
      line = { from: pieces.length, to: 0 };
      lines.push(line);
    }
    line.to = pieces.push({ node, text: folded, gap, part, line, offset });
    offset += folded.length;
    if (part && !part.hasText) part.hasText = isWordy(folded);
    gap = data.at(-1) === text.at(-1) ? "" : " ";
  };

  const visit = (node: ChildNode, parent: Part | undefined, isSeen: boolean) => {
    if (isText(node) && isSeen) addText(node, parent);
    if (!isTag(node) || parts.length >= MOST_PARTS || isFormulaTwin(node)) return;
    const formula = formulaOf(node);
    if (formula && isSeen) addText(formula, parent);
    if (formula || SILENT.has(node.name)) return;
    const breaks = node.name === "br" || BLOCKS.has(node.name);
    if (breaks) gap = "\n";
    const part = partOf(node, parent, slotIn(parent?.slot ?? slot, node, parent ?? outline), pieces.length);
    parts.push(part);
    const shows = isSeen && !(parent && isHidden(node)) && node.name !== "audio" && node.name !== "video";
    for (const child of node.children) visit(child, part, shows);
    part.to = pieces.length;
    if (breaks) gap = "\n";
  };

  const wrapper = nodes[0]?.parent && closest(nodes[0].parent, ({ name }) => name === "a");
  const outer = wrapper ? partOf(wrapper, undefined, slotIn(slot, wrapper, outline), 0) : undefined;
  if (outer) parts.push(outer);
  for (const node of nodes) visit(node, outer, true);
  if (outer) outer.to = pieces.length;
  inheritHints(outline);
  outline.heading = mainHeading(outline);
  return outline;
}

function partOf(element: Element, parent: Part | undefined, slot: Slot, from: number): Part {
  const hints = hintsOf(element);
  const part: Part = { element, parent, slot, hints, within: 0, link: parent?.link, from, to: from, hasText: false };
  if (element.name === "a" && element.attribs.href !== undefined) part.link = part;
  return part;
}

/** A wrapper's classes, such as "post category-news author-ann", describe the item and not a part of it. */
function inheritHints(outline: Outline): void {
  const { parts, pieces } = outline;
  const whole = lengthOf(outline, { from: 0, to: pieces.length });
  for (const part of parts) {
    const isItem = !part.parent && outline.nodes.length === 1;
    const isWrapper = isItem || (part.hints && lengthOf(outline, part) > 0.8 * whole && !isOneLine(outline, part));
    if (isWrapper) part.hints &= Hint.heading;
    part.within = part.hints | (part.parent?.within ?? 0);
  }
}

/** A category may stand above the title in a lesser heading, and a text below it may have greater ones. */
function mainHeading({ parts }: Outline): Part | undefined {
  let main: Part | undefined;
  for (const part of parts) {
    if (main && part.from > main.to + 1) break;
    const isHeading = part.hints & Hint.heading && !(part.hints & (Hint.aside | Hint.author)) && part.to > part.from;
    if (isHeading && (!main || levelOf(part.element) < levelOf(main.element))) main = part;
  }
  return main;
}

export function lengthOf({ pieces }: Outline, { from, to }: Range): number {
  const last = to > from ? pieces[to - 1] : undefined;
  return last ? last.offset + last.text.length - (pieces[from]?.offset ?? 0) : 0;
}

export function isOneLine({ pieces }: Outline, { from, to }: Range): boolean {
  return to <= from || pieces[from]?.line === pieces[to - 1]?.line;
}

export const holds = (outer: Range, inner: Range) => outer.from <= inner.from && inner.to <= outer.to;

/** Whether there is more to the text than figures and punctuation. */
export const isWordy = (text: string) => /[a-zA-ZÀ-\u1fff\u3040-\ud7ff]/.test(text);

const LONGEST_TEXT = 1000;

/** The text of a range, or of those of its pieces that pass the test. */
export function textIn({ pieces }: Outline, { from, to }: Range, keeps?: (piece: Piece) => boolean): string {
  let text = "";
  for (let at = from; at < to && text.length < LONGEST_TEXT; at++) {
    const piece = pieces[at];
    if (piece && (!keeps || keeps(piece))) text += text && piece.gap ? ` ${piece.text}` : piece.text;
  }
  return text.slice(0, LONGEST_TEXT);
}

/** Whether the range is a few words of a sentence, as a link in a paragraph is. */
export function isInProse(outline: Outline, range: Range): boolean {
  const first = outline.pieces[range.from];
  if (!first || range.to === range.from || first.gap === "\n") return false;
  const before = outline.pieces[range.from - 1];
  if (!before || (before.part && before.part.to <= range.from)) return false;
  const lead = lengthOf(outline, { from: first.line.from, to: range.from });
  const isMinor = lengthOf(outline, first.line) > 2 * lengthOf(outline, range);
  return isMinor && (lead > 60 || isWordy(before.text.slice(-1)));
}
