import { sourceOf, standInFor } from "./embeds.ts";
import { escapeText } from "./escape.ts";
import { formulaOf, isFormulaTwin, isMath, TEX } from "./formula.ts";
import { imageSource, isNoscriptTwin } from "./images.ts";
import { languageAround, languageOf } from "./language.ts";
import { startTag } from "./serialize.ts";
import { isHidden, LEFT_OUT } from "./styles.ts";
import { type ChildNode, type Element, isTag, isText, names, originalOf, SILENT, VOIDS } from "./tree.ts";
import { resolveUrl } from "./url.ts";

const URL_ATTRIBUTES = names("href src poster cite");
const LOADERS = names("img iframe video audio source");
const PLAIN_ATTRIBUTES = names("alt title width height colspan rowspan start type datetime open style");
/** Those on which the meaning of a formula depends. */
const MATH_ATTRIBUTES = names("display alttext close separators linethickness");

/** Outside the page these mean nothing, or would be read as a list or table of one. */
const ROOT_AS_BLOCK = names("html body li dt dd tbody tr td th");

/** The HTML that stands on each side of a block in place of its line breaks. */
export interface Sides {
  before: string;
  after: string;
}

/**
 * Nodes as HTML that stands without its page: URLs absolute, lazy images real, scripts and hidden parts gone.
 * `written` has the HTML of any that are to differ from the page, and `leftOut` the elements that cleaning is to drop.
 * The `opened` blocks are written as running text.
 */
export function describe(
  nodes: readonly ChildNode[],
  base: string | undefined,
  written?: ReadonlyMap<ChildNode, string>,
  leftOut?: ReadonlySet<Element>,
  opened?: ReadonlyMap<Element, Sides>,
): string {
  let html = "";
  const [first] = nodes;
  const around = first && languageAround(isTag(first) ? originalOf(first) : first);
  // Someone chose it, so it counts even if it is hidden.
  const lone = nodes.length === 1 && first && isTag(first) ? first : undefined;
  const write = (node: ChildNode, isRoot: boolean, inPre: boolean, inMath = false) => {
    // A formula is rewritten as a whole or not at all.
    const own = written && !inMath ? written.get((isTag(node) && formulaOf(node)) || node) : undefined;
    if (own !== undefined) {
      html += own;
      return;
    }
    if (isText(node)) html += escapeText(inPre ? node.data : node.data.replace(/[ \t\n]{2,}/g, " "));
    if (!isTag(node) || (node !== lone && isHidden(node)) || isNoscriptTwin(node)) return;
    if (SILENT.has(node.name) && node.name !== "iframe") {
      if (!leftOut?.has(node) && !isFormulaTwin(node)) html += traceOf(node, base);
      return;
    }
    const isFormula = inMath || isMath(node);
    const attribs = portableAttributes(node, base, isFormula);
    if (node.name === "img" && !attribs.src) return;
    if (isRoot && lone && around) Object.assign(attribs, around, languageOf(node));
    if (node === lone && isHidden(node)) delete attribs.style;
    if (isFormulaTwin(node)) Object.assign(attribs, { style: LEFT_OUT, "aria-hidden": "true" });
    if (leftOut?.has(node)) attribs.style = LEFT_OUT;
    const sides = opened?.get(node);
    const name = sides ? "span" : isRoot && ROOT_AS_BLOCK.has(node.name) ? "div" : node.name;
    html += (sides?.before ?? "") + startTag(name, attribs);
    if (VOIDS.has(name)) {
      // In XML, a `<link>` has content.
      for (const child of node.children) write(child, false, inPre);
      return;
    }
    const childrenAreRoots = name !== node.name && /^t(?:body|r)$/.test(node.name);
    if (name !== "iframe")
      for (const child of node.children) write(child, childrenAreRoots, inPre || name === "pre", isFormula);
    html += `</${name}>${sides?.after ?? ""}`;
  };
  for (const node of nodes) write(node, true, false);
  html = html.trim();
  return around && html && !lone ? `${startTag("div", around)}${html}</div>` : html;
}

/** What `traceOf` leaves in a description. Stored keys were made without it. */
export const TRACES = /<object [^>]*><\/object>/g;

/** An empty element that holds the title and the address of a drawing or an object, or a formula, for cleaning to show. */
function traceOf(element: Element, base: string | undefined): string {
  const formula = formulaOf(element)?.data;
  if (formula) return `${startTag("object", { type: TEX, title: formula })}</object>`;
  const { title, href } = standInFor(element) ?? {};
  const data = href && (resolveUrl(href, base) ?? href);
  return title || data ? `${startTag("object", { ...(title && { title }), ...(data && { data }) })}</object>` : "";
}

function portableAttributes(element: Element, base: string | undefined, inMath: boolean): Record<string, string> {
  const attribs: Record<string, string> = { ...languageOf(element) };
  const src = element.name === "img" ? imageSource(element) : sourceOf(element.attribs);
  const written = LOADERS.has(element.name) ? { ...element.attribs, src: src ?? "" } : element.attribs;
  for (const name in written) {
    const value = (written as Record<string, string>)[name] ?? "";
    if (URL_ATTRIBUTES.has(name) && value) attribs[name] = resolveUrl(value, base) ?? value;
    else if (PLAIN_ATTRIBUTES.has(name) || (inMath && MATH_ATTRIBUTES.has(name))) attribs[name] = value;
  }
  // This is decided now, since the attributes that show an icon are not kept.
  const title = standInFor(element)?.title;
  if (title) attribs.title = title;
  else if (element.name === "canvas") delete attribs.title;
  return attribs;
}
