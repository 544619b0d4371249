import { sizesOf, standInFor } from "../html/embeds.ts";
import { formulaOf, isFormulaTwin } from "../html/formula.ts";
import { imageSource } from "../html/images.ts";
import { type Language, languageOf } from "../html/language.ts";
import { fontSize, hasBorder, isHiddenInMail, pixels, type Style, type StyleOf } from "../html/styles.ts";
import { HEADLINE } from "../html/text-headlines.ts";
import { replaceUrls, withScheme } from "../html/text-links.ts";
import { type AnyNode, BLOCKS, type Element, firstElement, isTag, isText, names, SILENT } from "../html/tree.ts";
import { isDataTable } from "../layout/data-table.ts";
import { type Image, isCell, isHeading, type Line, type Link, type Run, textIn, type Wrapper } from "./line.ts";

const MARKS = names("b strong i em code kbd s del ins sub sup mark q cite");
const WRAPPERS = names("ul ol li dl dt dd blockquote figure");
const TABLE_PARTS = names("caption thead tbody tfoot tr td th");
const LINE_TAGS = names("h1 h2 h3 h4 h5 h6 pre figcaption");
const KEPT_ATTRIBUTES = ["colspan", "rowspan", "start"];

/** Padding for previews. Joiners stay between letters and emoji, where they change what is shown. */
const PADDING =
  /[\u00ad\u200b\u2060\ufeff\u180e]|(?!\s)\p{Cc}|\u034f|(?<![^\s\p{ASCII}])[\u200c\u200d]+|[\u200c\u200d](?![^\s\p{ASCII}])/gu;
/** A long run of it follows the text that a mail program shows beside the subject. */
const PREVIEW_PADDING = /(?:(?:\u200c|\u034f)[\s\u00ad]{1,3}){10}/;
const LONGEST_PREVIEW = 200;
/** A bullet or a number that has a cell to itself. */
const LONE_MARK = /^(?:[•·▪‣◦●■►→*–-]|\d{1,2}\.)$/;

/** What a node inherits from the elements around it. */
interface Context extends Pick<Run, "link" | "marks" | "size" | "language">, Pick<Line, "tag" | "path" | "isHeadline"> {
  depth: number;
  inDataTable: boolean;
  blockLanguage?: Language;
}

/** What a reader sees in the nodes, line by line. The `chosen` one counts even if it is hidden. */
export function readLines(nodes: readonly AnyNode[], styleOf: StyleOf, chosen?: AnyNode): Line[] {
  const lines: Line[] = [];
  let open: Line | undefined;
  let gap = { breaks: 2, depth: 0, ruled: false };

  const startLine = ({ tag, path, isHeadline, blockLanguage: language }: Context): Line => {
    const { breaks, depth, ruled } = gap;
    const line = { runs: [], tag, path, isHeadline, language, continues: breaks === 1, depth, ruled };
    lines.push(line);
    gap = { breaks: 0, depth: Number.POSITIVE_INFINITY, ruled: false };
    return line;
  };
  const endLine = (breaks: number, depth: number) => {
    const loneMark = open?.runs.length === 1 && !open.path.length && LONE_MARK.test(textIn(open.runs).trim());
    if (open && loneMark) open.runs = open.runs.map((run) => ({ ...run, text: `${run.text.trim()} ` }));
    else {
      open = undefined;
      gap = { ...gap, breaks: gap.breaks + breaks, depth: Math.min(gap.depth, depth) };
    }
  };
  const add = (context: Context, text: string, image?: Image, link = context.link) => {
    if (!open && !image && !text.trim() && context.tag !== "pre") return;
    if (open && isHeading(context) && open.tag === "p" && LONE_MARK.test(textIn(open.runs.slice(0, 2)).trim()))
      open.tag = context.tag;
    open ??= startLine(context);
    const last = open.runs.at(-1);
    const spaced = !last || (!last.image && last.text.endsWith(" "));
    const folded = spaced && context.tag !== "pre" ? text.trimStart() : text;
    const { marks, size, language } = context;
    if (folded || image) open.runs.push({ text: folded, image, link, marks, size, language });
  };

  const addText = (data: string, context: Context) => {
    const isPreview = lines.length <= 2 && data.length <= 2000 && PREVIEW_PADDING.test(data);
    if (isPreview && data.replace(PADDING, "").trim().length <= LONGEST_PREVIEW) return dropPreview();
    const visible = data.replace(PADDING, "");
    const text = context.tag === "pre" ? visible : visible.replace(/[\s\u2800]+/g, " ");
    if (context.link || context.marks.includes("code")) return add(context, text);
    // Odd pieces are the addresses that are written out, which become links so that they are judged as links are.
    for (const [at, piece] of replaceUrls(text, (url) => `\0${url}\0`)
      .split("\0")
      .entries())
      add(context, piece, undefined, at % 2 ? { href: withScheme(piece) } : undefined);
  };

  const dropPreview = () => {
    const isShort = lines.every(
      ({ runs }) => textIn(runs).length <= LONGEST_PREVIEW && !runs.some(({ image }) => image),
    );
    if (isShort && lines.length === 1 && gap.breaks <= 1) lines.pop();
    endLine(2, 0);
  };

  const visit = (node: AnyNode, outer: Context) => {
    if (isText(node)) return addText(node.data, outer);
    if (!isTag(node)) {
      if ("children" in node) for (const child of node.children) visit(child, outer);
      return;
    }
    const style = styleOf(node);
    if ((node !== chosen && isHiddenInMail(node, style)) || isFormulaTwin(node)) return;
    const formula = formulaOf(node);
    if (formula) return addText(formula.data, outer);
    const standIn = standInOf(node);
    if (standIn) {
      endLine(2, outer.depth);
      addText(standIn.label, { ...outer, link: standIn.link ?? outer.link });
      return endLine(2, outer.depth);
    }
    if (SILENT.has(node.name)) return;
    if (node.name === "img") return add(outer, "", imageOf(node, style));
    if (node.name === "br") return outer.tag === "pre" ? add(outer, "\n") : endLine(1, outer.depth);

    const context = enter(node, style, outer);
    const isBlock =
      style.display === "block" || (BLOCKS.has(node.name) && (style.display !== "inline" || node.name !== "div"));
    if (isBlock) endLine(2, outer.depth);
    if (node.name === "hr") startLine({ ...context, tag: "hr" });
    if (node.name === "hr" || (isBlock && hasBorder(style, "top"))) gap.ruled = true;
    const before = lines.length;
    for (const child of node.children) visit(child, context);
    // An empty cell keeps the cells after it in their columns.
    if (context.inDataTable && isCell(node) && lines.length === before) startLine(context);
    if (isBlock) endLine(2, outer.depth);
    if (isBlock && hasBorder(style, "bottom")) gap.ruled = true;
  };

  for (const node of nodes) visit(node, { marks: [], size: 16, tag: "p", path: [], depth: 0, inDataTable: false });
  return lines;
}

const SMALLEST_PLAYER = 100;
const PLAYERS: Record<string, string> = { video: "Video", audio: "Audio" };

/** The words for a drawing or a player. They are never its address, which privacy may have to take away. */
function standInOf(element: Element): { label: string; link?: Link } | undefined {
  const standIn = standInFor(element);
  if (!standIn) return undefined;
  const { title, href } = standIn;
  const { name, children } = element;
  // Few mail programs play anything, so senders put a linked picture inside.
  if (!SILENT.has(name) && firstElement(children, (child) => child.name === "a" || child.name === "img"))
    return undefined;
  // A frame that does not show itself to be a player may be there to count who opens the mail.
  const sizes = sizesOf(element);
  const isPlayer = name in PLAYERS || (sizes.length > 0 && Math.min(...sizes) >= SMALLEST_PLAYER);
  if (href && isPlayer) return { label: title ?? PLAYERS[name] ?? "Embedded content", link: { href } };
  return title ? { label: title } : undefined;
}

/** The language on a mail's body is that of its template, or of its writer's keyboard. */
function languageIn(element: Element, outer: Language | undefined): Language | undefined {
  const own = languageOf(element);
  if (element.name === "body") delete own?.lang;
  return own ? { ...outer, ...own } : outer;
}

function enter(element: Element, style: Style, outer: Context): Context {
  const { name, attribs } = element;
  const inDataTable = name === "table" ? isDataTable(element, "mail") : outer.inDataTable;
  const wraps = WRAPPERS.has(name) || (inDataTable && (name === "table" || TABLE_PARTS.has(name)));
  const link: Link | undefined = name === "a" && attribs.href?.trim() ? { href: attribs.href.trim() } : outer.link;
  const language = languageIn(element, outer.language);
  return {
    link,
    language,
    blockLanguage: BLOCKS.has(name) ? language : outer.blockLanguage,
    marks: marksOf(name, style, outer.marks),
    size: fontSize(element, style, outer.size),
    tag: LINE_TAGS.has(name) ? name : outer.tag,
    path: wraps ? [...outer.path, { ...wrapperOf(element), language }] : outer.path,
    isHeadline: outer.isHeadline || HEADLINE in attribs,
    depth: outer.depth + 1,
    inDataTable,
  };
}

function wrapperOf({ name, attribs }: Element): Wrapper {
  return {
    name,
    attribs: Object.fromEntries(Object.entries(attribs).filter(([key]) => KEPT_ATTRIBUTES.includes(key))),
  };
}

function marksOf(name: string, style: Style, inherited: readonly string[]): readonly string[] {
  const weight = style["font-weight"] ?? (/\bbold/.test(style.font ?? "") ? "bold" : "");
  const same = (mark: string) => ({ b: "strong", i: "em" })[mark] ?? mark;
  let marks = inherited;
  const add = (mark: string) => {
    if (!marks.some((held) => same(held) === same(mark))) marks = [...marks, mark];
  };
  if (MARKS.has(name)) add(name);
  if (/^(?:bold|[6-9]00)/.test(weight)) add("strong");
  if (style["font-style"] === "italic") add("em");
  if (style["text-decoration"]?.includes("line-through")) add("s");
  return /^(?:normal|[1-4]00)/.test(weight) ? marks.filter((mark) => same(mark) !== "strong") : marks;
}

function imageOf(element: Element, style: Style): Image {
  const { alt = "", width, height } = element.attribs;
  return {
    src: imageSource(element)?.trim() ?? "",
    alt: alt.trim(),
    width: pixels(style.width) ?? pixels(width) ?? pixels(style["max-width"]),
    height: pixels(style.height) ?? pixels(height),
  };
}
