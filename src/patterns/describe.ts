import { escapeText } from "../html/escape.ts";
import { imageSource, isNoscriptTwin } from "../html/images.ts";
import { startTag } from "../html/serialize.ts";
import { isHidden, LEFT_OUT } from "../html/styles.ts";
import { type ChildNode, closest, type Element, isTag, isText, names, SILENT, VOIDS } from "../html/tree.ts";
import { resolveUrl } from "../html/url.ts";

const URL_ATTRIBUTES = names("href src poster cite");
const PLAIN_ATTRIBUTES = names("alt title width height colspan rowspan start type datetime dir lang open style");

/** Outside the page these mean nothing, or would be read as a list or table of one. */
const ROOT_AS_BLOCK = names("html body li dt dd tbody tr td th");

const VERBATIM = names("pre code kbd samp");

export const isVerbatim = (node: ChildNode) => closest(node, ({ name }) => VERBATIM.has(name)) !== undefined;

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
  const join = (joint: string) => {
    // A colon follows its word at once, though the page may indent the tags that close after it.
    if (joint[0] === ":") html = html.slice(0, -80) + html.slice(-80).replace(/\s(?=(?:\s|<\/\w+>)*$)/g, "");
    html += joint;
  };
  const write = (node: ChildNode, isRoot: boolean, inPre: boolean) => {
    if (written?.has(node)) {
      html += written.get(node);
      return;
    }
    if (isText(node)) html += escapeText(inPre ? node.data : node.data.replace(/[ \t\n]{2,}/g, " "));
    if (
      !isTag(node) ||
      (SILENT.has(node.name) && node.name !== "iframe") ||
      (isHidden(node) && !(isRoot && nodes.length === 1))
    )
      return;
    const attribs = portableAttributes(node, base);
    if (isHidden(node)) delete attribs.style;
    if (leftOut?.has(node)) attribs.style = LEFT_OUT;
    if (isNoscriptTwin(node) || (node.name === "img" && !attribs.src)) return;
    const sides = opened?.get(node);
    const name = sides ? "span" : isRoot && ROOT_AS_BLOCK.has(node.name) ? "div" : node.name;
    if (sides) join(sides.before);
    html += startTag(name, attribs);
    if (VOIDS.has(name)) return;
    const childrenAreRoots = name !== node.name && /^t(?:body|r)$/.test(node.name);
    if (name !== "iframe")
      for (const child of node.children)
        write(child, childrenAreRoots && !(isTag(child) && isHidden(child)), inPre || name === "pre");
    html += `</${name}>`;
    if (sides) join(sides.after);
  };
  for (const node of nodes) write(node, true, false);
  return html.trim();
}

function portableAttributes(element: Element, base: string | undefined): Record<string, string> {
  const attribs: Record<string, string> = {};
  const written = element.name === "img" ? { ...element.attribs, src: imageSource(element) ?? "" } : element.attribs;
  for (const name in written) {
    const value = (written as Record<string, string>)[name] ?? "";
    if (URL_ATTRIBUTES.has(name) && value) attribs[name] = resolveUrl(value, base) ?? value;
    else if (PLAIN_ATTRIBUTES.has(name)) attribs[name] = value;
  }
  return attribs;
}
