import { decodeHTMLStrict } from "entities/decode";
import { escapeAttribute, escapeText, xmlName, xmlSafe } from "../../html/escape.ts";
import { parsePage } from "../../html/parse.ts";
import { type AnyNode, elementsIn, isTag, isText } from "../../html/tree.ts";
import type { Document } from "../../model/index.ts";

/** Every element of that name, as one well-formed XML document. */
export function tagsOf(documents: readonly Document[], name: string): string {
  const found = elementsIn(
    documents.map(({ text }) => parsePage(withKnownEntities(text))),
    (element) => element.name.toLowerCase() === name.toLowerCase(),
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n<tags>\n${found.map((element) => `${xmlSafe(toXml(element))}\n`).join("")}</tags>\n`;
}

/** Browsers leave `&NBSP;` as it is, but its author meant `&nbsp;`. */
function withKnownEntities(html: string): string {
  const isKnown = (entity: string) => decodeHTMLStrict(entity) !== entity;
  return html.replace(/&[A-Z][A-Za-z0-9]+;/g, (entity) => {
    const capitalised = entity.slice(0, 2) + entity.slice(2).toLowerCase();
    return [entity, capitalised, entity.toLowerCase()].find(isKnown) ?? entity;
  });
}

function toXml(node: AnyNode): string {
  if (isText(node)) return escapeText(node.data);
  const content = "children" in node ? node.children.map(toXml).join("") : "";
  if (!isTag(node)) return content;
  const name = xmlName(node.name);
  const attributes = new Map(Object.entries(node.attribs).map(([key, value]) => [xmlName(key), value]));
  attributes.delete("xmlns");
  const tag = [name, ...Array.from(attributes, ([key, value]) => `${key}="${escapeAttribute(value)}"`)].join(" ");
  return content ? `<${tag}>${content}</${name}>` : `<${tag}/>`;
}
