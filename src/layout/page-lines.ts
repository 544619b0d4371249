/** A page's lines, each with its block. What is hidden stays, on lines of its own, since a click may show it. */

import { standInFor } from "../html/embeds.ts";
import { wrapsMath } from "../html/formula.ts";
import { isHidden } from "../html/styles.ts";
import { foldSpaces, lengthOf, textOf } from "../html/text.ts";
import {
  BLOCKS,
  type ChildNode,
  type Element,
  elementsIn,
  firstElement,
  isTag,
  names,
  SILENT,
  Text,
} from "../html/tree.ts";
import { isDataTable } from "./data-table.ts";
import { type Block, commonAncestor, type Layout } from "./layout.ts";
import { type Line, type Run, textIn } from "./line.ts";
import { type Medium, readLines } from "./read-lines.ts";

export interface PageLine extends Line {
  /** The innermost block that holds all of its text. */
  block: Block;
  text: string;
  /** Lengths, in characters. */
  length: number;
  linkLength: number;
}

const MEDIA = names("img video audio iframe");
const STRUCK = names("s del strike");
const BUTTON = /\b(?:button|btn)\b/;
const NO_STYLE = {};
/** The cells of a row make no sense apart, but a row that is longer than this lays out the page. */
const MOST_IN_ROW = 600;

/**
 * For comparing, the text of lines is `exact`: it has buttons and choices, a bar between cells, and tildes around what is
 * struck out. Watches store that text, so a change in it would pass for a change of their pages.
 */
export function pageLines({ root, blocks }: Layout, exact = false): PageLine[] {
  const blockOf = new Map<Element | undefined, Block>(blocks.map((block) => [block.element, block]));
  const isRow = (element: Element) => element.name === "tr" && (blockOf.get(element)?.text ?? 0) < MOST_IN_ROW;
  const medium: Medium = {
    isDataTable,
    styleOf: () => NO_STYLE,
    // A formula is often there twice: drawn for the eye, and as hidden MathML for screen readers.
    isLeftOut: (element) => (isHidden(element) && wrapsMath(element)) || (!exact && isButton(blockOf.get(element))),
    isBlock(element) {
      const { hidden, parent } = blockOf.get(element) ?? root;
      return BLOCKS.has(element.name) || hidden !== (parent?.hidden ?? false);
    },
    isOneLine: (element) => element.name === "pre" || isRow(element),
    addText: ({ add }, context, text, node) => add(context, text, node),
    addInstead({ add, endLine }, context, element) {
      const { name, children } = element;
      if (isMedia(element)) add(context, "", element);
      else if (exact && name === "select") add(context, ` ${choicesIn(element)}`);
      else if (blockOf.has(element) || SILENT.has(name)) return false;
      // The layout has no block for what shows no text: a player in its frame, or a space between two words of code.
      else if (firstElement(children, isMedia)) add(context, "", element);
      else if (BLOCKS.has(name) && !context.isOneLine) endLine(2, context.depth);
      else if (name === "br" || children.length > 0) add(context, " ", element);
      return true;
    },
    childrenOf(element) {
      if (exact && STRUCK.has(element.name)) return [new Text("~"), ...element.children, new Text("~")];
      return exact && isRow(element) ? withBars(element.children) : element.children;
    },
  };

  const blockAround = (run: Run | undefined) => blockOf.get(run?.holder) ?? root;
  return readLines([root.element], medium).map((line) => {
    const written = line.runs.filter(({ text }) => lengthOf(text));
    const [first = line.runs[0], last = first] = [written[0], written.at(-1)];
    return Object.assign(line, {
      block: commonAncestor(blockAround(first), blockAround(last)),
      text: foldSpaces(textIn(line.runs)),
      length: lengthIn(written),
      linkLength: lengthIn(written.filter(({ link }) => link)),
    });
  });
}

const lengthIn = (runs: readonly Run[]) => runs.reduce((sum, { text }) => sum + lengthOf(text), 0);
const isMedia = (element: Element) => MEDIA.has(element.name) || !!standInFor(element);

/** A button that is longer, or a heading, opens a fold of the text and is its title. */
function isButton(block: Block | undefined): boolean {
  if (!block) return false;
  const { element, text, images, dates, heading, parent } = block;
  // A link that looks like a button may be the text's own download, but beside a date it acts on a post.
  const actsOnPost = element.name === "a" && !dates && !!parent?.dates && BUTTON.test(element.attribs.class ?? "");
  return (element.name === "button" || actsOnPost) && text < 25 && !images && !heading && parent?.heading !== parent;
}

function choicesIn(select: Element): string {
  const options = elementsIn([select], ({ name }) => name === "option");
  return options.map((option) => textOf([option])).join(", ");
}

function withBars(cells: readonly ChildNode[]): ChildNode[] {
  const first = cells.find(isTag);
  return cells.flatMap((node) => (isTag(node) && node !== first ? [new Text(" | "), node] : node));
}
