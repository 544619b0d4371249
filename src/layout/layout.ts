/** One walk over a page, which measures every element so that nothing later has to walk it again. */

import { looksDated } from "../dates/looks.ts";
import { isHidden } from "../html/styles.ts";
import { textOf } from "../html/text.ts";
import {
  childElements,
  closest,
  type Element,
  element,
  isTag,
  isText,
  names,
  type ParentNode,
  SILENT,
} from "../html/tree.ts";
import { resolveUrl } from "../html/url.ts";
import type { Box } from "../model/index.ts";
import { isHeading, isMain, isMarginByName, isMarginByRole, looksPriced } from "./cues.ts";
import { hrefOf, pageOf, targetOf } from "./targets.ts";

/** What is laid out. */
export interface Region {
  /** A page, or the element of it to stay within. */
  root: ParentNode;
  /** The address that links resolve against. */
  base?: string;
  url?: string;
  /** Of a rendered page: where each element is drawn, in page coordinates; `null` if it is not visible. */
  boxes?: Map<Element, Box | null>;
}

/** An element that shows something, with the totals of all that it holds. */
export interface Block {
  element: Element;
  parent?: Block;
  children: Block[];
  classes: string[];
  /** Its descendants are the blocks after `start` and before `end`. */
  start: number;
  end: number;
  /** Its links are those from `firstLink` to before `endLink`. */
  firstLink: number;
  endLink: number;
  /** Lengths, in characters. */
  text: number;
  linkText: number;
  longestText: number;
  images: number;
  dates: number;
  prices: number;
  /** Its first heading, which may be itself. */
  heading?: Block;
  holdsMain: boolean;
  /** It is, or is in, a menu, sidebar, header or footer. */
  margin: boolean;
  main: boolean;
  hidden: boolean;
  /** Shared by the blocks that one piece of the site's template made. */
  kind: number;
  /** Set once it has been compared with another. */
  build?: Build;
}

/** The tag paths and the class names near the top of a block. */
export interface Build {
  paths: Set<number>;
  classes: Set<string>;
}

export interface Link {
  block: Block;
  href: string;
  /** It leads nowhere but to a place on this page. */
  local: boolean;
  inHeading: boolean;
  /** It stands in the middle of running text. */
  inProse: boolean;
}

export interface Layout {
  region: Region;
  root: Block;
  /** In document order. */
  blocks: Block[];
  links: Link[];
  /** The elements of JSON-LD. */
  scripts: Element[];
  /** The heading that names the page. */
  title?: Block;
}

const INLINE = names("em strong b i code sup");
/** A link after this much text is part of a sentence; after less, it may follow a date or a label. */
const PROSE_LEAD = 30;
const LONGEST_DATELINE = 100;
const LONGEST_PRICE = 30;
/** An element with more links than this is a part of the layout, whatever address it carries. */
const MOST_INNER_LINKS = 4;

export function layoutOf(region: Region): Layout {
  const blocks: Block[] = [];
  const links: Link[] = [];
  const scripts: Element[] = [];

  function visit(element: Element, parent: Block | undefined, inHeading: boolean, textBefore: number): Block {
    const { name } = element;
    const block = newBlock(element, parent, blocks.length, links.length);
    blocks.push(block);
    if (isHeading(element)) block.heading = block;
    const href = hrefOf(element);
    if (href) {
      const inProse = textBefore > PROSE_LEAD && !inHeading;
      links.push({ block, href, local: isLocal(href, region), inHeading, inProse });
    }
    let run = INLINE.has(name) ? textBefore : 0;
    for (const node of element.children) {
      if (isText(node))
        run = name === "pre" && node.data.includes("\n") ? addLines(block, node.data) : run + addText(block, node.data);
      else if (!isTag(node)) continue;
      else if (node.name === "br") run = 0;
      else if (node.name === "head") scripts.push(...childElements(node).filter(isLinkedData));
      else if (isLinkedData(node)) scripts.push(node);
      else if (!SILENT.has(node.name)) {
        const child = visit(node, block, inHeading || block.heading === block, run);
        if (child.text || child.images || child.dates || child.endLink > child.firstLink) addChild(block, child);
        else blocks.length = child.start;
      }
    }
    if (!block.text) block.heading = undefined;
    if (href) block.linkText = block.text;
    else if (block.text && links.length - block.firstLink <= MOST_INNER_LINKS) addScriptedLink(block, inHeading);
    block.end = blocks.length;
    block.endLink = links.length;
    return block;
  }

  /** A row or a card may leave its link to a script. */
  function addScriptedLink(block: Block, inHeading: boolean): void {
    const href = block.element.name === "button" ? undefined : targetOf(block.element);
    if (href && !links.slice(block.firstLink).some((link) => link.href === href))
      links.push({ block, href, local: isLocal(href, region), inHeading, inProse: false });
  }

  const top = isTag(region.root) ? region.root : (childElements(region.root)[0] ?? element("html"));
  const root = visit(top, undefined, false, 0);
  const title = blocks.find(isPageTitle);
  const page = { region, root, blocks, links, scripts, title };
  for (const block of blocks) locate(block, page);
  return page;
}

function isLocal(href: string, { base, url }: Region): boolean {
  const page = pageOf(href);
  return page !== href && (!page || (!!url && resolveUrl(page, base ?? url) === url));
}

/** One that is a link names the site, or an item. */
function isPageTitle({ element, text, linkText }: Block): boolean {
  return element.name === "h1" && text > 0 && !linkText && !closest(element, ({ name }) => name === "a");
}

export function isLinkedData({ name, attribs }: Element): boolean {
  return name === "script" && attribs.type?.trim().toLowerCase() === "application/ld+json";
}

export function classesOf({ attribs }: Element): string[] {
  return attribs.class?.match(/\S+/g) ?? [];
}

function newBlock(element: Element, parent: Block | undefined, start: number, firstLink: number): Block {
  const { name, attribs } = element;
  return {
    element,
    parent,
    children: [],
    classes: classesOf(element),
    start,
    end: start,
    firstLink,
    endLink: firstLink,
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
    build: undefined,
  };
}

/** An ideograph or a syllable says as much as two or three letters. */
export function lengthOf(text: string): number {
  let length = 0;
  let spaced = true;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const space = code <= 32 || code === 160;
    if (!(space && spaced)) length += code >= 0x3040 && code <= 0xd7af ? 2 : 1;
    spaced = space;
  }
  return length;
}

function addText(block: Block, text: string): number {
  const length = lengthOf(text);
  block.text += length;
  block.longestText = Math.max(block.longestText, length);
  if (length > 3 && length < LONGEST_DATELINE && looksDated(text.trim())) block.dates++;
  else if (length > 0 && length < LONGEST_PRICE && looksPriced(text.trim())) block.prices++;
  return length;
}

/** Returns the length of the last line. */
function addLines(block: Block, text: string): number {
  addText(block, text);
  return lengthOf(text.slice(text.lastIndexOf("\n")));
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

export function holds(outer: Block, inner: Block): boolean {
  return outer.start <= inner.start && inner.start < outer.end;
}

/** The words of the heading that stands just before the block, unless it is an item's or the page's. */
export function headingAbove({ start }: Block, { blocks, title }: Layout): string {
  const heading = blocks.slice(Math.max(0, start - 8), start).findLast((block) => block.heading === block);
  return heading && heading !== title && !heading.linkText && heading.text < 50 ? textOf([heading.element]) : "";
}

export function commonAncestor(first: Block, last: Block): Block {
  let at = first;
  while (at.parent && !holds(at, last)) at = at.parent;
  return at;
}

/** Nearest first. */
export function ancestorsOf(block: Block): Block[] {
  const ancestors: Block[] = [];
  for (let at = block.parent; at; at = at.parent) ancestors.push(at);
  return ancestors;
}
