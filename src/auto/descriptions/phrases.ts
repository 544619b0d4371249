/** An item's text, cut into the phrases that its description keeps or leaves out whole. */

import { groupBy } from "../../base/groups.ts";
import { formulaOf, isFormulaTwin } from "../../html/formula.ts";
import { isHidden } from "../../html/styles.ts";
import { foldSpaces, textOf } from "../../html/text.ts";
import { BLOCKS, type ChildNode, type Element, isTag, isText, names, SILENT, type Text } from "../../html/tree.ts";

/** A text node, or what stands between the bars and bullets in one. */
export interface Phrase {
  node: Text;
  /** With the spaces around it. */
  written: string;
  text: string;
  /** The item's elements around it, innermost first. */
  within: readonly Element[];
  link?: Element;
  isCode: boolean;
  line: Phrase[];
  /** The blocks that end or begin, and the breaks and media that stand, between the phrase before and this one. */
  edges: Edge[];
  isOmitted: boolean;
}

/** What is left of a line. */
export interface Line {
  phrases: Phrase[];
  first: Phrase;
  text: string;
}

interface Edge {
  element: Element;
  side: "before" | "after";
}

export interface ItemText {
  phrases: Phrase[];
  pictures: { element: Element; within: readonly Element[]; follows?: Phrase }[];
  /** What the page's style sheet hides. */
  hidden: Set<Element>;
}

export const LONGEST_LABEL = 40;
export const LONGEST_BYLINE = 150;
/** A template is near the top of its item, or else the item is a whole document. */
const MOST_PHRASES = 1000;
const SEPARATOR = /(\s*[|·•]\s*|^\s*[-–—,:/]\s+|\s[-–—/]\s*$)/;
const MEDIA = names("img video audio iframe");
const CODE = names("pre code kbd samp");
/** Cleaning drops a button, and no reader shows what a player holds. */
const WORDLESS = names("button video audio");

export function itemTextOf(nodes: readonly ChildNode[], isHiddenBySheet: (element: Element) => boolean): ItemText {
  const { phrases, pictures, hidden }: ItemText = { phrases: [], pictures: [], hidden: new Set() };
  let line: Phrase[] = [];
  let edges: Edge[] = [];
  let isSpaced = false;
  let whole: string | undefined;

  const addText = (node: Text, within: readonly Element[], isCode: boolean) => {
    const link = within.find(({ name }) => name === "a");
    const isWhole = isCode || node.data.length > LONGEST_BYLINE || !node.data.trim();
    for (const part of isWhole ? [node.data] : node.data.split(SEPARATOR)) {
      if (!part.trim()) {
        isSpaced ||= part !== "";
        continue;
      }
      if (edges.some(({ element }) => !MEDIA.has(element.name))) line = [];
      const written = !isSpaced && !isCode && isGlued(line.at(-1), part, within) ? ` ${part}` : part;
      const phrase = { node, written, text: foldSpaces(part), within, link, isCode, line, edges, isOmitted: false };
      line.push(phrase);
      phrases.push(phrase);
      [edges, isSpaced] = [[], false];
    }
  };
  const visit = (node: ChildNode, within: readonly Element[], isCode: boolean) => {
    if (phrases.length >= MOST_PHRASES) return;
    if (isText(node)) addText(node, within, isCode);
    if (!isTag(node) || isFormulaTwin(node) || (within.length > 0 && isHidden(node))) return;
    const { name } = node;
    // An item that is hidden as a whole waits for a click such as "Show more".
    if (within.length > 0 && isHiddenBySheet(node)) {
      whole ??= textOf(nodes);
      if (textOf([node]) !== whole) return void hidden.add(node);
    }
    const formula = formulaOf(node);
    if (formula) return addText(formula, within, true);
    if (name === "img") pictures.push({ element: node, within, follows: phrases.at(-1) });
    if (BLOCKS.has(name) || MEDIA.has(name) || name === "br") edges.push({ element: node, side: "before" });
    const inner = [node, ...within];
    if (!SILENT.has(name) && !WORDLESS.has(name))
      for (const child of node.children) visit(child, inner, isCode || CODE.has(name));
    if (BLOCKS.has(name)) edges.push({ element: node, side: "after" });
  };
  for (const node of nodes) visit(node, [], false);
  return { phrases, pictures, hidden };
}

/** Two boxes that only the style sheet keeps apart. Emphasis within a word, and the parts of a price, are none. */
function isGlued(before: Phrase | undefined, text: string, within: readonly Element[]): boolean {
  const [box, other] = [within[0], before?.within[0]];
  if (!before || !box || !other || within.includes(other) || before.within.includes(box)) return false;
  const joint = before.written.slice(-2) + text[0];
  if (/^su[bp]$/.test(box.name) || /^\p{Lu}\p{Ll}$/u.test(joint)) return false;
  return /(?:[\p{L}\p{N}%)!?]|\D:)[\p{L}\p{N}\p{Sc}(#]$/u.test(joint);
}

export const textOfLine = (line: readonly Phrase[]) => line.map(({ text }) => text).join(" ");

export function keptLines(phrases: readonly Phrase[]): Line[] {
  const lines = groupBy(phrases, ({ line, isOmitted }) => (isOmitted ? undefined : line));
  return [...lines.values()].map((kept) => ({ phrases: kept, first: kept[0], text: textOfLine(kept) }));
}

/** Whether a class around it matches. Those of the item's own element describe the item, and no part of it. */
export function isClassed({ within }: Pick<Phrase, "within">, classes: RegExp): boolean {
  return within.some(({ attribs }, at) => at < within.length - 1 && attribs.class && classes.test(attribs.class));
}
