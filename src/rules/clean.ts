/** Reduces HTML to safe tags and attributes, in the plain form that feed readers show well. */

import { standInFor } from "../html/embeds.ts";
import { formulaOf, isFormulaTwin } from "../html/formula.ts";
import { type Language, languageOf } from "../html/language.ts";
import { isHidden, LEFT_OUT } from "../html/styles.ts";
import { textOf } from "../html/text.ts";
import { HEADLINE, withoutRules } from "../html/text-headlines.ts";
import {
  BLOCKS,
  type ChildNode,
  type Element,
  element,
  isTag,
  isText,
  names,
  SILENT,
  Text,
  VOIDS,
} from "../html/tree.ts";
import { isDataTable } from "../layout/data-table.ts";
import { type Flow, GAP, isBlank, isBlock, joinLines, toParagraphs } from "./flow.ts";
import { isKeptTag, safeAttributes, safeUrl } from "./safe.ts";

const CONTROLS = names("button input datalist");
const TABLE_PARTS = names("table caption thead tbody tfoot tr th td");
const HOLDS_PARAGRAPHS = names("blockquote details figure");
const HOLDS_ONLY_PARTS = names("table thead tbody tfoot tr");
const HEADINGS = names("h1 h2 h3 h4 h5 h6");
const MAY_BE_EMPTY = names("td th audio video");

interface Policy {
  /** The tags to retain, in place of the default ones. */
  keep?: readonly string[];
  /** The address under which a mail's files are found. */
  files?: string;
}

interface Context {
  keeps(name: string): boolean;
  files?: string;
  lineBreak(): ChildNode;
  /** The nearest table holds data, and is not there for layout. */
  inDataTable?: boolean;
  inPre?: boolean;
  inHeading?: boolean;
  /** A `span` may be written to carry a direction or a language. */
  allowsSpans: boolean;
}

/** A new tree with only safe tags and attributes, in which all text stands in blocks. */
export function clean(nodes: readonly ChildNode[], { keep, files }: Policy): ChildNode[] {
  const keeps = (name: string) => isKeptTag(name, keep);
  const lineBreak = () => (keep?.length === 0 ? new Text("\n") : element("br"));
  const context = { keeps, files, lineBreak, allowsSpans: !keep || keep.includes("span") };
  return asBlocks(cleanAll(nodes, context), context);
}

function asBlocks(flow: Flow, { keeps, lineBreak }: Context): ChildNode[] {
  return keeps("p") ? toParagraphs(flow) : joinLines(flow, lineBreak);
}

function cleanAll(nodes: readonly ChildNode[], context: Context, flow: Flow = []): Flow {
  for (const node of nodes) {
    if (isText(node)) flow.push(new Text(context.inPre ? node.data : node.data.replace(/[ \t\n]{2,}|[\t\n]/g, " ")));
    else if (isTag(node) && !isInvisible(node)) cleanElement(node, context, flow);
  }
  return flow;
}

function cleanElement(node: Element, outer: Context, flow: Flow): void {
  const { name } = node;
  const context = contextIn(node, outer);
  const substitute = name === "br" ? [context.lineBreak()] : substituteFor(node, context);
  const attribs = !substitute && isWanted(name, context) && safeAttributes(node, context.files);
  const children = name === "h2" && HEADLINE in node.attribs ? withoutRules(node.children) : node.children;
  if (substitute) flow.push(...substitute);
  else if (attribs) addKept(name, attribs, cleanAll(children, context), context, flow);
  else addUnwrapped(node, children, context, flow);
}

function contextIn(node: Element, outer: Context): Context {
  if (node.name === "table") return { ...outer, inDataTable: isDataTable(node) };
  if (node.name === "pre") return { ...outer, inPre: true };
  return HEADINGS.has(node.name) ? { ...outer, inHeading: true } : outer;
}

/** A `p` is not, since paragraphs are made anew from the text between blocks. */
function isWanted(name: string, { keeps, inDataTable, inPre }: Context): boolean {
  if (name === "p" || (TABLE_PARTS.has(name) && !inDataTable)) return false;
  return keeps(name) && !(inPre && BLOCKS.has(name) && name !== "pre");
}

/** Adds the content of an element whose tag is dropped. */
function addUnwrapped(node: Element, children: readonly ChildNode[], context: Context, flow: Flow): void {
  const isOwnBlock = BLOCKS.has(node.name);
  const language = languageOf(node) ?? (node.name === "bdi" ? { dir: "auto" } : undefined);
  if (isOwnBlock) flow.push(GAP);
  if (!language) cleanAll(children, context, flow);
  else for (const part of handDown(language, cleanAll(children, context), isOwnBlock, context)) flow.push(part);
  if (isOwnBlock) flow.push(GAP);
}

/** Adds an element around its cleaned content, unless that shows nothing. */
function addKept(name: string, attribs: Element["attribs"], inner: Flow, context: Context, flow: Flow): void {
  const isInline = !BLOCKS.has(name);
  if (!VOIDS.has(name) && !MAY_BE_EMPTY.has(name) && inner.every(isBlank)) {
    if (inner.length > 0 || !isInline) flow.push(isInline ? new Text(" ") : GAP);
  } else if (HOLDS_ONLY_PARTS.has(name))
    flow.push(element(name, inner.filter((part) => part !== GAP && isTag(part)) as Element[], attribs));
  else if (HOLDS_PARAGRAPHS.has(name) || (isInline && inner.some(isBlock)))
    flow.push(element(name, asBlocks(inner, context), attribs));
  else if (!inner.includes(GAP) && (context.inPre || isInline)) flow.push(element(name, inner as ChildNode[], attribs));
  else flow.push(GAP, element(name, joinLines(inner, context.lineBreak), attribs), GAP);
}

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** A replacement for an element that is not kept, where its bare content would be misleading or empty. */
function substituteFor(node: Element, { keeps, files }: Context): Flow | undefined {
  const { name, attribs } = node;
  const formula = formulaOf(node)?.data;
  if (formula !== undefined) return attribs.display === "block" ? [GAP, new Text(formula), GAP] : [new Text(formula)];
  if (name === "sup" && !keeps(name) && /^[-−]?\d+$/.test(textOf([node])))
    return [new Text(textOf([node]).replace(/./g, (sign) => RAISED[Number(sign)] ?? "⁻"))];
  if (keeps(name) && (attribs.src || keeps("source"))) return undefined;

  // Readers drop frames, objects and drawings, so a link or a title stands for them.
  const standIn = standInFor(node);
  const href = safeUrl(standIn?.href, files);
  const label = standIn?.title ?? href;
  if (!label) return SILENT.has(name) ? [] : undefined;
  if (href && keeps(name)) return [element(name, [], { ...safeAttributes(node, files), src: href })];
  return [GAP, href && keeps("a") ? element("a", [new Text(label)], { href }) : new Text(label), GAP];
}

/** Unicode's own marks of direction, for text that no element may carry. */
const ISOLATES: Record<string, string> = { ltr: "\u2066", rtl: "\u2067", auto: "\u2068" };

/** Gives the direction and the language of a dropped element to what it held. */
function handDown(language: Language, inner: Flow, isOwnBlock: boolean, context: Context): Flow {
  if (inner.every(isBlank)) return inner;
  const hasBlocks = inner.some((part) => part === GAP || isBlock(part));
  const mark = (part: Flow[number]) =>
    part !== GAP && isTag(part) && part.name !== "br"
      ? element(part.name, part.children, { ...language, ...part.attribs })
      : part;
  if ((isOwnBlock || hasBlocks) && context.keeps("p") && !context.inPre && !context.inHeading)
    return toParagraphs(inner).map(mark);
  if (hasBlocks) return inner.map(mark);
  if (context.allowsSpans) return [element("span", inner as ChildNode[], language)];
  const isolate = !isOwnBlock && ISOLATES[language.dir ?? ""];
  return isolate ? [new Text(isolate), ...inner.map(mark), new Text("\u2069")] : inner.map(mark);
}

function isInvisible(node: Element): boolean {
  const { name, attribs } = node;
  if (CONTROLS.has(name) || isHidden(node) || attribs.style === LEFT_OUT || isFormulaTwin(node)) return true;
  return name === "img" && [attribs.width, attribs.height].some((size) => /^[01](?:px)?$/.test(size ?? ""));
}
