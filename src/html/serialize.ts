import { escapeAttribute, escapeText } from "./escape.ts";
import { type AnyNode, isTag, isText, VOIDS } from "./tree.ts";

/** The nodes as HTML, without comments. Every text is escaped, so this is not for the content of `script` or `style`. */
export function toHtml(nodes: readonly AnyNode[]): string {
  let html = "";
  for (const node of nodes) {
    if (isText(node)) html += escapeText(node.data);
    else if (isTag(node)) {
      html += startTag(node.name, node.attribs);
      // In XML, a `<link>` has content.
      if (!VOIDS.has(node.name) || node.children.length > 0) html += `${toHtml(node.children)}</${node.name}>`;
    } else if ("children" in node) html += toHtml(node.children);
  }
  return html;
}

export function startTag(name: string, attribs: Record<string, string>): string {
  let tag = `<${name}`;
  for (const key in attribs) tag += ` ${key}="${escapeAttribute(attribs[key] ?? "")}"`;
  return `${tag}>`;
}
