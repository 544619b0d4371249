/** The one walk that cuts a page or a mail into lines, where a reader sees its text break. */
import { formulaOf, isFormulaTwin } from "../html/formula.ts";
import { type Language, languageOf } from "../html/language.ts";
import type { Style, StyleOf } from "../html/styles.ts";
import { lengthOf } from "../html/text.ts";
import { HEADLINE } from "../html/text-headlines.ts";
import { type AnyNode, BLOCKS, type ChildNode, type Element, isTag, isText, names, SILENT } from "../html/tree.ts";
import { fontSize, hasBorder, imageOf, marksOf } from "./appearance.ts";
import { type Image, isCell, type Line, type Run, type Wrapper } from "./line.ts";

const WRAPPERS = names("ul ol li dl dt dd blockquote figure");
const TABLE_PARTS = names("caption thead tbody tfoot tr td th");
const LINE_TAGS = names("h1 h2 h3 h4 h5 h6 pre figcaption");
const KEPT_ATTRIBUTES = ["colspan", "rowspan", "start"];

/** What a node inherits from the elements around it. */
export interface Context
  extends Pick<Run, "holder" | "link" | "marks" | "size" | "color" | "background" | "language">,
    Pick<Line, "tag" | "path" | "isHeadline"> {
  depth: number;
  inDataTable: boolean;
  isOneLine: boolean;
  blockLanguage?: Language;
}

/** The lines so far. */
export interface Draft {
  lines: Line[];
  /** What has come between the last line and the next. */
  gap: { breaks: number; depth: number; ruled: boolean };
  add(context: Context, text: string, node?: ChildNode, image?: Image): void;
  /** One break continues the paragraph, and two end it. */
  endLine(breaks: number, depth: number): void;
}

/** Where a page and a mail are read differently. */
export interface Medium {
  styleOf: StyleOf;
  isLeftOut(element: Element, style: Style): boolean;
  isBlock(element: Element, style: Style): boolean;
  isDataTable(table: Element): boolean;
  /** All that it holds is one line. */
  isOneLine?(element: Element): boolean;
  addText(draft: Draft, context: Context, text: string, node: ChildNode): void;
  /** Adds what stands for an element that is not to be entered, and says whether it is such. */
  addInstead(draft: Draft, context: Context, element: Element): boolean;
  childrenOf?(element: Element): ChildNode[];
}

const OUTERMOST: Context = { marks: [], size: 16, tag: "p", path: [], depth: 0, inDataTable: false, isOneLine: false };

/** In document order. A picture that stands alone is a line with no text. */
export function readLines(nodes: readonly AnyNode[], medium: Medium): Line[] {
  const draft: Draft = { lines: [], gap: { breaks: 2, depth: 0, ruled: false }, add, endLine };
  let open: Line | undefined;

  function startLine({ tag, path, isHeadline, blockLanguage: language }: Context): Line {
    const { breaks, depth, ruled } = draft.gap;
    const line = { runs: [], tag, path, isHeadline, language, continues: breaks === 1, depth, ruled };
    draft.lines.push(line);
    draft.gap = { breaks: 0, depth: Number.POSITIVE_INFINITY, ruled: false };
    return line;
  }

  function endLine(breaks: number, depth: number): void {
    open = undefined;
    draft.gap.breaks += breaks;
    draft.gap.depth = Math.min(draft.gap.depth, depth);
  }

  function add(context: Context, text: string, node?: ChildNode, image?: Image): void {
    const { tag, holder, link, marks, size, color, background, language } = context;
    const isElement = !!node && isTag(node);
    if (!open && !(isElement && !text) && !lengthOf(text) && tag !== "pre") return;
    open ??= startLine(context);
    const last = open.runs.at(-1);
    const isSpaced = !last || last.text.endsWith(" ");
    const folded = isSpaced && text[0] === " " && tag !== "pre" ? text.slice(1) : text;
    if (folded || isElement)
      open.runs.push({ text: folded, image, link, marks, size, color, background, language, node, holder });
  }

  function visit(node: AnyNode, outer: Context): void {
    if (isText(node)) medium.addText(draft, outer, node.data, node);
    else if (isTag(node)) visitElement(node, outer);
    else if ("children" in node) for (const child of node.children) visit(child, outer);
  }

  function visitElement(element: Element, outer: Context): void {
    const { name } = element;
    const style = medium.styleOf(element);
    if (medium.isLeftOut(element, style) || isFormulaTwin(element)) return;
    const formula = formulaOf(element);
    if (formula?.data) medium.addText(draft, outer, formula.data, element);
    if (formula || medium.addInstead(draft, outer, element) || SILENT.has(name)) return;
    if (name === "img") add(outer, "", element, imageOf(element, style));
    else if (name === "br" && outer.tag === "pre") add(outer, "\n");
    else if (name === "br") endLine(1, outer.depth);
    else visitContent(element, style, outer);
  }

  function visitContent(element: Element, style: Style, outer: Context): void {
    const context = enter(element, style, outer, medium);
    const isBlock = medium.isBlock(element, style);
    const part = () => (outer.isOneLine ? add(outer, " ") : endLine(2, outer.depth));
    if (isBlock) part();
    if (element.name === "hr") startLine({ ...context, tag: "hr" });
    if (element.name === "hr" || (isBlock && hasBorder(style, "top"))) draft.gap.ruled = true;
    const before = draft.lines.length;
    for (const child of medium.childrenOf?.(element) ?? element.children) visit(child, context);
    // An empty cell keeps the cells after it in their columns.
    if (context.inDataTable && isCell(element) && !context.isOneLine && draft.lines.length === before)
      startLine(context);
    if (isBlock) part();
    if (isBlock && hasBorder(style, "bottom")) draft.gap.ruled = true;
  }

  for (const node of nodes) visit(node, OUTERMOST);
  return draft.lines;
}

/** The language on a body is that of its template, or of its writer's keyboard. */
function languageIn(element: Element, outer: Language | undefined): Language | undefined {
  const own = languageOf(element);
  if (element.name === "body") delete own?.lang;
  return own ? { ...outer, ...own } : outer;
}

function enter(element: Element, style: Style, outer: Context, medium: Medium): Context {
  const { name, attribs } = element;
  const inDataTable = name === "table" ? medium.isDataTable(element) : outer.inDataTable;
  const wraps = WRAPPERS.has(name) || (inDataTable && (name === "table" || TABLE_PARTS.has(name)));
  const link = name === "a" && attribs.href?.trim() ? { href: attribs.href.trim() } : outer.link;
  const language = languageIn(element, outer.language);
  return {
    holder: element,
    link,
    language,
    blockLanguage: BLOCKS.has(name) ? language : outer.blockLanguage,
    marks: marksOf(name, style, outer.marks),
    size: fontSize(element, style, outer.size),
    color: style.color ?? attribs.color ?? outer.color,
    background: style["background-color"] ?? style.background ?? attribs.bgcolor ?? outer.background,
    tag: LINE_TAGS.has(name) ? name : outer.tag,
    path: wraps ? [...pathAround(name, outer.path), wrapperOf(element, language)] : outer.path,
    isHeadline: outer.isHeadline || HEADLINE in attribs,
    depth: outer.depth + 1,
    inDataTable,
    isOneLine: outer.isOneLine || !!medium.isOneLine?.(element),
  };
}

/** HTML cannot write a list item right inside another, so it becomes the next one. */
function pathAround(name: string, path: Wrapper[]): Wrapper[] {
  return /^(?:li li|d[dt] d[dt])$/.test(`${path.at(-1)?.name} ${name}`) ? path.slice(0, -1) : path;
}

function wrapperOf({ name, attribs }: Element, language: Language | undefined): Wrapper {
  const kept = Object.entries(attribs).filter(([key]) => KEPT_ATTRIBUTES.includes(key));
  return { name, attribs: Object.fromEntries(kept), language };
}
