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

const DEFAULT_TAGS =
  names(`p br hr h1 h2 h3 h4 h5 h6 a img figure figcaption audio video source ul ol li dl dt dd blockquote pre
  code kbd samp b strong i em u s del ins sub sup small mark q cite abbr table caption thead tbody tfoot tr th td details summary`);

/** Harmless, but only kept on request. No other tag can be kept at all. */
const OPTIONAL_TAGS = names(
  "div span time section article header footer aside address center big tt strike var dfn ruby rt rp",
);

const CONTROLS = names("button input datalist");
const TABLE_PARTS = names("table caption thead tbody tfoot tr th td");
const HOLDS_PARAGRAPHS = names("blockquote details figure");
const HOLDS_ONLY_PARTS = names("table thead tbody tfoot tr");
const HEADINGS = names("h1 h2 h3 h4 h5 h6");
const MAY_BE_EMPTY = names("td th audio video");

export interface Policy {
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
  const keeps = (name: string) =>
    keep ? keep.includes(name) && (DEFAULT_TAGS.has(name) || OPTIONAL_TAGS.has(name)) : DEFAULT_TAGS.has(name);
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
  let context = outer;
  if (name === "table") context = { ...outer, inDataTable: isDataTable(node, "page") };
  else if (name === "pre") context = { ...outer, inPre: true };
  else if (HEADINGS.has(name)) context = { ...outer, inHeading: true };
  const substitute = name === "br" ? [context.lineBreak()] : substituteFor(node, context);
  if (substitute) {
    flow.push(...substitute);
    return;
  }

  const children = name === "h2" && HEADLINE in node.attribs ? withoutRules(node.children) : node.children;
  const isWanted =
    name !== "p" &&
    context.keeps(name) &&
    (!TABLE_PARTS.has(name) || context.inDataTable) &&
    !(context.inPre && BLOCKS.has(name) && name !== "pre");
  const attribs = isWanted ? safeAttributes(node, context.files) : undefined;
  if (!attribs) {
    if (BLOCKS.has(name)) flow.push(GAP);
    const language = languageOf(node) ?? (name === "bdi" ? { dir: "auto" } : undefined);
    if (!language) cleanAll(children, context, flow);
    else for (const part of handDown(language, cleanAll(children, context), BLOCKS.has(name), context)) flow.push(part);
    if (BLOCKS.has(name)) flow.push(GAP);
    return;
  }

  const inner = cleanAll(children, context);
  if (!VOIDS.has(name) && !MAY_BE_EMPTY.has(name) && inner.every(isBlank)) {
    if (inner.length > 0 || BLOCKS.has(name)) flow.push(BLOCKS.has(name) ? GAP : new Text(" "));
  } else if (HOLDS_ONLY_PARTS.has(name))
    flow.push(element(name, inner.filter((part) => part !== GAP && isTag(part)) as Element[], attribs));
  else if (HOLDS_PARAGRAPHS.has(name) || (!BLOCKS.has(name) && inner.some(isBlock)))
    flow.push(element(name, asBlocks(inner, context), attribs));
  else if (!inner.includes(GAP) && (context.inPre || !BLOCKS.has(name)))
    flow.push(element(name, inner as ChildNode[], attribs));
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

const KEPT: Record<string, string[]> = {
  a: ["href", "title"],
  img: ["src", "alt", "title", "width", "height"],
  audio: ["src"],
  video: ["src", "poster"],
  source: ["src", "type"],
  ol: ["start"],
  td: ["colspan", "rowspan"],
  th: ["colspan", "rowspan"],
  abbr: ["title"],
  time: ["datetime"],
};
const URLS = ["href", "src", "poster"];
const ESSENTIAL: Record<string, string> = { a: "href", img: "src", source: "src" };

/** The attributes to retain, or nothing if the element is pointless without one that is unsafe or missing. */
function safeAttributes(element: Element, files: string | undefined): Record<string, string> | undefined {
  const { name, attribs } = element;
  const safe: Record<string, string> = name === "audio" || name === "video" ? { controls: "" } : {};
  for (const key of KEPT[name] ?? []) {
    const value = URLS.includes(key) ? safeUrl(attribs[key], files) : attribs[key];
    if (value) safe[key] = value;
  }
  if (name === "img" && /^data:image\/(?:png|jpeg|gif|webp);base64,/.test(attribs.src ?? ""))
    safe.src = attribs.src ?? "";
  const essential = ESSENTIAL[name];
  return essential && !safe[essential] ? undefined : Object.assign(safe, languageOf(element));
}

/** The address if a click on it runs nothing. `cid:` names one of a mail's files, which are under `files`. */
export function safeUrl(url: string | undefined, files: string | undefined): string | undefined {
  if (!url || /^https?:\/\//.test(url)) return url;
  if (url.startsWith("cid:"))
    return files !== undefined && /^cid:\w[\w.-]*$/.test(url) ? files + url.slice(4) : undefined;
  const { protocol = "" } = URL.parse(url, "http://relative.invalid/") ?? {};
  return /^(?:https?|ftp|mailto|tel|magnet|gemini|webcal):$/.test(protocol) ? url : undefined;
}
