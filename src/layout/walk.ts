/** The walk that lays out a page or an item. It measures every element, so that nothing later has to walk it again. */

import { looksDated } from "../dates/looks.ts";
import { formulaOf, isFormulaTwin } from "../html/formula.ts";
import { isHidden } from "../html/styles.ts";
import { lengthOf } from "../html/text.ts";
import {
  BLOCKS,
  type ChildNode,
  childElements,
  classesOf,
  closest,
  type Element,
  element,
  isTag,
  isText,
  names,
  SILENT,
  type Text,
} from "../html/tree.ts";
import { resolveUrl } from "../html/url.ts";
import { isHeading, isLinkedData, isMain, isMarginByName, isMarginByRole, looksPriced } from "./cues.ts";
import { type Block, holds, type Layout, type Link, type Region, type RunRange, type TextRun } from "./layout.ts";
import { hrefOf, pageOf, targetOf } from "./targets.ts";

const INLINE = names("em strong b i code sup");
/** A link after this much text is part of a sentence; after less, it may follow a date or a label. */
const PROSE_LEAD = 30;
const LONGEST_DATELINE = 100;
const LONGEST_PRICE = 30;
/** An element with more links than this is a part of the layout, whatever address it carries. */
const MOST_INNER_LINKS = 4;
/** An item's own fields are near its top, or else it is a whole document. */
const MOST_BLOCKS_OF_AN_ITEM = 1500;
const NO_CLASSES: string[] = [];
const NEEDS_FOLDING = /[^\S ]| {2}|\u200b/;

export function layoutOf(region: Region): Layout {
  const top = isTag(region.root) ? region.root : (childElements(region.root)[0] ?? element("html"));
  const page = walk(top, region, false);
  page.title = page.blocks.find(isPageTitle);
  for (const block of page.blocks) locate(block, page);
  return page;
}

/**
 * One item's nodes, under a root that stands for the link around them, if there is one. Its empty elements are blocks
 * too, since a field may be an attribute. Nothing is counted or located that only tells one part of a page from another.
 */
export function layoutOfItem(nodes: readonly ChildNode[], base?: string, url?: string): Layout {
  const around = nodes[0]?.parent && closest(nodes[0].parent, ({ name }) => name === "a");
  const root = element(around ? "a" : "div", [...nodes], around?.attribs);
  return walk(root, { root, base, url }, true);
}

function walk(top: Element, region: Region, isItem: boolean): Layout {
  const blocks: Block[] = [];
  const links: Link[] = [];
  const scripts: Element[] = [];
  const runs: TextRun[] = [];
  const lines: RunRange[] = [];
  let gap: TextRun["gap"] = "\n";
  let line: RunRange = { from: 0, to: 0 };

  /** `before` is the length of the text that leads up to it. Only in an item is anything `shown`, and so kept as runs. */
  function visit(element: Element, parent: Block | undefined, inHeading: boolean, before: number, shown: boolean) {
    const { name } = element;
    const block = newBlock(element, parent, blocks.length, links.length, runs.length);
    blocks.push(block);
    if (isItem) block.hidden = !shown;
    else block.classes = classesOf(element);
    if (isHeading(element)) block.heading = block;
    const href = isItem ? targetOf(element) : hrefOf(element);
    if (href) {
      const inProse = before > PROSE_LEAD && !inHeading;
      links.push({ block, href, local: isLocal(href, region), inHeading, inProse });
    }
    const breaks = isItem && BLOCKS.has(name);
    if (breaks) gap = "\n";
    let lead = INLINE.has(name) ? before : 0;
    for (const node of element.children) {
      if (isText(node)) {
        const length = lengthOf(node.data);
        block.text += length;
        block.longestText = Math.max(block.longestText, length);
        if (!isItem) countFacts(block, node.data, length);
        lead += length;
        if (name === "pre" && node.data.includes("\n")) lead = lengthOf(node.data.slice(node.data.lastIndexOf("\n")));
        if (shown) addRun(node, block);
      } else if (isTag(node) && !(isItem && blocks.length >= MOST_BLOCKS_OF_AN_ITEM)) {
        if (node.name === "br") [lead, gap] = [0, "\n"];
        else visitChild(node, block, inHeading || block.heading === block, lead, shown);
      }
    }
    if (breaks) gap = "\n";
    if (!block.text) block.heading = undefined;
    if (href) block.linkText = block.text;
    else if (block.text && links.length - block.firstLink <= MOST_INNER_LINKS && !isItem)
      addScriptedLink(block, inHeading);
    block.end = blocks.length;
    block.endLink = links.length;
    block.to = runs.length;
    return block;
  }

  function visitChild(element: Element, parent: Block, inHeading: boolean, before: number, shown: boolean): void {
    if (element.name === "head") scripts.push(...childElements(element).filter(isLinkedData));
    else if (isLinkedData(element)) scripts.push(element);
    const formula = shown ? formulaOf(element) : undefined;
    if (formula) addRun(formula, parent);
    if (SILENT.has(element.name)) return;
    // Someone chose an item's own nodes, so they count even if they are hidden.
    const child = visit(
      element,
      parent,
      inHeading,
      before,
      shown && !formula && (!parent.parent || showsText(element)),
    );
    if (isItem || child.text || child.images || child.dates || child.endLink > child.firstLink) addChild(parent, child);
    else blocks.length = child.start;
  }

  function addRun(node: Text, block: Block): void {
    const { data } = node;
    const trimmed = data.trim();
    const text = NEEDS_FOLDING.test(trimmed) ? trimmed.replace(/[\s\u200b]+/g, " ").trim() : trimmed;
    if (data && (!text || data[0] !== trimmed[0])) gap ||= " ";
    if (!text) return;
    if (gap === "\n") {
      line = { from: runs.length, to: 0 };
      lines.push(line);
    }
    line.to = runs.push({ node, text, gap, block, line });
    gap = data.at(-1) === trimmed.at(-1) ? "" : " ";
  }

  /** A row or a card may leave its link to a script. */
  function addScriptedLink(block: Block, inHeading: boolean): void {
    const href = block.element.name === "button" ? undefined : targetOf(block.element);
    if (href && !links.slice(block.firstLink).some((link) => link.href === href))
      links.push({ block, href, local: isLocal(href, region), inHeading, inProse: false });
  }

  const root = visit(top, undefined, false, 0, isItem);
  return { region, root, blocks, links, scripts, runs, lines, title: undefined };
}

/** The text in a player is for browsers that have none. */
function showsText(element: Element): boolean {
  return !isHidden(element) && !isFormulaTwin(element) && element.name !== "audio" && element.name !== "video";
}

function isLocal(href: string, { base, url }: Region): boolean {
  const page = pageOf(href);
  return page !== href && (!page || (!!url && resolveUrl(page, base ?? url) === url));
}

/** One that is a link names the site, or an item. */
function isPageTitle({ element, text, linkText }: Block): boolean {
  return element.name === "h1" && text > 0 && !linkText && !closest(element, ({ name }) => name === "a");
}

function newBlock(element: Element, parent: Block | undefined, start: number, firstLink: number, from: number): Block {
  const { name, attribs } = element;
  return {
    element,
    parent,
    children: [],
    classes: NO_CLASSES,
    start,
    end: start,
    firstLink,
    endLink: firstLink,
    from,
    to: from,
    text: 0,
    linkText: 0,
    longestText: 0,
    images: name === "img" || attribs.style?.includes("url(") ? 1 : 0,
    dates: name === "time" ? 1 : 0,
    prices: 0,
    heading: undefined,
    holdsMain: isMain(element),
    margin: false,
    main: false,
    hidden: false,
    kind: 0,
    hints: 0,
    within: 0,
  };
}

function countFacts(block: Block, text: string, length: number): void {
  if (length > 3 && length < LONGEST_DATELINE && looksDated(text.trim())) block.dates++;
  else if (length > 0 && length < LONGEST_PRICE && looksPriced(text.trim())) block.prices++;
}

function addChild(block: Block, child: Block): void {
  block.children.push(child);
  block.text += child.text;
  block.linkText += child.linkText;
  block.longestText = Math.max(block.longestText, child.longestText);
  block.images += child.images;
  block.dates += child.dates;
  block.prices += child.prices;
  block.heading ??= child.heading;
  block.holdsMain ||= child.holdsMain;
}

/** A margin that holds the main content is an unclosed tag, or a name for the whole layout. */
function locate(block: Block, { root, title, region: { boxes } }: Layout): void {
  const { element, parent } = block;
  if (!parent) return;
  block.main = parent.main || isMain(element);
  block.hidden = boxes ? !isDrawn(block, boxes) : parent.hidden || isHidden(element);
  block.margin = parent.margin;
  if (block.margin || block.holdsMain || !block.children.length) return;
  const isLayout = block.text > root.text / 2 || (title && holds(block, title));
  block.margin = isMarginByRole(element) || (!isLayout && isMarginByName(element));
}

/** An element with `display: contents`, or only floats, has no box of its own. */
function isDrawn({ element, children }: Block, boxes: NonNullable<Region["boxes"]>): boolean {
  return boxes.get(element) !== null || children.some((child) => boxes.get(child.element));
}
