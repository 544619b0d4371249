/** An item's text, cut into the phrases that its description keeps or leaves out whole. */

import { groupBy } from "../../base/groups.ts";
import { foldSpaces } from "../../html/text.ts";
import { type Element, names } from "../../html/tree.ts";
import { type Block, holds, type Layout, type TextRun } from "../../layout/layout.ts";

/** A run of text, or what stands between the bars and bullets in one. */
export interface Phrase {
  run: TextRun;
  /** The index of its run. */
  at: number;
  block: Block;
  /** With the spaces around it. */
  written: string;
  text: string;
  link?: Block;
  isCode: boolean;
  line: Phrase[];
  isOmitted: boolean;
}

export const LONGEST_LABEL = 40;
export const LONGEST_BYLINE = 150;
/** A template is near the top of its item, or else the item is a whole document. */
const MOST_RUNS = 1000;
const SEPARATOR = /(\s*[|·•]\s*|^\s*[-–—,:/]\s+|\s[-–—/]\s*$)/;
const CODE = names("pre code kbd samp");

/** The phrases and blocks that a reader sees, and the elements that the page's style sheet hides. */
export function contentsOf(item: Layout, isHiddenBySheet: (element: Element) => boolean) {
  const hidden = new Set<Element>();
  const unseen = new Set<Block>();
  for (const block of item.blocks) {
    const { element, parent, from, to } = block;
    // Cleaning drops a button.
    if (parent && (unseen.has(parent) || block.hidden || element.name === "button")) unseen.add(block);
    // An item that is hidden as a whole waits for a click such as "Show more".
    else if (parent?.parent && to - from < item.runs.length && isHiddenBySheet(element)) {
      unseen.add(block);
      hidden.add(element);
    }
  }
  const phrases: Phrase[] = [];
  for (const [at, run] of item.runs.slice(0, MOST_RUNS).entries())
    if (!unseen.has(run.block)) addPhrases(phrases, run, at);
  return { phrases, hidden, shown: item.blocks.filter((block) => block.parent && !unseen.has(block)) };
}

function addPhrases(phrases: Phrase[], run: TextRun, at: number): void {
  const { node, block } = run;
  const link = around(block, ({ name }) => name === "a");
  const isFormula = node.parent !== block.element;
  const isCode = isFormula || !!around(block, ({ name }) => CODE.has(name));
  const isWhole = isCode || node.data.length > LONGEST_BYLINE || !SEPARATOR.test(node.data);
  const last = phrases.at(-1);
  const line = last?.run.line === run.line ? last.line : [];
  for (const part of isWhole ? [node.data] : node.data.split(SEPARATOR).filter((each) => each.trim())) {
    const written = !run.gap && !isCode && isGlued(line.at(-1), part, block) ? ` ${part}` : part;
    const text = isWhole ? run.text : foldSpaces(part);
    const phrase = { run, at, block, written, text, link, isCode, line, isOmitted: false };
    line.push(phrase);
    phrases.push(phrase);
  }
}

/** Two boxes that only the style sheet keeps apart. Emphasis within a word, and the parts of a price, are none. */
function isGlued(before: Phrase | undefined, text: string, block: Block): boolean {
  if (!before || holds(before.block, block) || holds(block, before.block)) return false;
  const joint = before.written.slice(-2) + text[0];
  if (/^su[bp]$/.test(block.element.name) || /^\p{Lu}\p{Ll}$/u.test(joint)) return false;
  return /(?:[\p{L}\p{N}%)!?]|\D:)[\p{L}\p{N}\p{Sc}(#]$/u.test(joint);
}

/** The nearest of the item's blocks that passes the test, from this one upwards. */
export function around(block: Block, test: (element: Element) => boolean): Block | undefined {
  for (let at = block; at.parent; at = at.parent) if (test(at.element)) return at;
  return undefined;
}

/** Whether a class around it matches. Those of the item's own element describe the item, and no part of it. */
export const isClassed = ({ block }: Phrase, classes: RegExp) =>
  !!around(block, ({ attribs }) => !!attribs.class && classes.test(attribs.class))?.parent?.parent;

export const textOfLine = (line: readonly Phrase[]) => line.map(({ text }) => text).join(" ");

/** What is left of each line. */
export function keptLines(phrases: readonly Phrase[]) {
  const lines = groupBy(phrases, ({ line, isOmitted }) => (isOmitted ? undefined : line));
  return [...lines.values()].map((kept) => ({ phrases: kept, first: kept[0], text: textOfLine(kept) }));
}
