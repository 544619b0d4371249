import { parsePage } from "../../html/parse.ts";
import { isHiddenInMail, type StyleOf, styleReader } from "../../html/styles.ts";
import { type AnyNode, type Element, isTag, isText, SILENT } from "../../html/tree.ts";

/** An empty template is never this long, so a longer body need not be parsed. */
const LONGEST_TEMPLATE = 100_000;

/** Whether the HTML shows neither a word nor a picture. */
export function isBlank(html: string): boolean {
  return html.length <= LONGEST_TEMPLATE && !shows(parsePage(html), styleReader(html));
}

function shows(node: AnyNode, styleOf: StyleOf): boolean {
  if (isText(node)) return /[\p{L}\p{N}]/u.test(node.data);
  if (isTag(node)) {
    if (SILENT.has(node.name) || isHiddenInMail(node, styleOf(node))) return false;
    if (node.name === "img") return isPicture(node);
  }
  return "children" in node && node.children.some((child) => shows(child, styleOf));
}

/** As against a tracking pixel, which is tiny or has neither a size nor a name. */
function isPicture({ attribs: { src = "", alt, width, height } }: Element): boolean {
  const size = Number.parseInt(width ?? height ?? "", 10);
  return Number.isNaN(size) ? Boolean(alt) || /^cid:|\.(?:jpe?g|png|webp)\b/i.test(src) : size > 3;
}
