/** Nodes as the DOM that the XPath library reads. */

import type { Document as XmlDocument, Node as XmlNode } from "@xmldom/xmldom";
import { lazy } from "../../base/lazy.ts";
import { xmlName } from "../../html/escape.ts";
import { type ChildNode, type Element, isTag, isText, originalOf } from "../../html/tree.ts";
import { asWritten, type Vocabulary } from "../../html/xml.ts";
import { type Page, rootOf } from "../page.ts";

const xmldom = lazy<typeof import("@xmldom/xmldom")>("@xmldom/xmldom");

/** What a node of a copy stands for. Its attributes and descendants have the orders after its own, up to `end`. */
export interface Place {
  order: number;
  end: number;
  element?: Element;
  text?: string;
}

export interface Copy {
  /** Where a relative path starts. */
  context: XmlNode;
  /** In document order. */
  places: Map<XmlNode, Place>;
  /** Of a fragment that may be left: its first element, in the copy of the whole page. */
  exit?: () => XmlNode | undefined;
}

const copies = new WeakMap<XmlNode, Copy>();
const pages = new WeakMap<Page, Map<Element | undefined, XmlNode>>();

export const copyHolding = (node: XmlNode) => copies.get(node.ownerDocument ?? node) as Copy;
export const placeOf = (node: XmlNode) => copyHolding(node).places.get(node);

/** A prefix that the document does not declare still names what has it. */
export const namespaceOf = (prefix: string, vocabulary: Vocabulary | undefined) =>
  prefix === "xml" ? "http://www.w3.org/XML/1998/namespace" : vocabulary?.prefixes.get(prefix) || `urn:${prefix}`;

export function copyOf(nodes: readonly ChildNode[], isPage: boolean, { vocabulary }: Page): Copy {
  const document: XmlDocument = new (xmldom().DOMImplementation)().createDocument(null, "");
  const places = new Map<XmlNode, Place>();
  const note = (node: XmlNode, what: Pick<Place, "element" | "text">) => {
    const place = { order: places.size, end: places.size, ...what };
    places.set(node, place);
    return place;
  };
  // A default namespace is left out, so that `//url` finds what it seems to.
  const qualify = (name: string, isXml: boolean): [string | null, string] => {
    const prefix = isXml ? /^(?!xmlns:)([a-z_][\w.-]*):[a-z_][\w.-]*$/i.exec(name)?.[1] : undefined;
    if (prefix) return [namespaceOf(prefix, vocabulary), name];
    return [null, isXml && /^\p{L}[\p{L}\d_.-]*$/u.test(name) ? name : xmlName(name)];
  };
  const copy = (node: ChildNode, parent: XmlNode) => {
    if (isText(node)) note(parent.appendChild(document.createTextNode(node.data)), { text: node.data });
    if (!isTag(node)) return;
    const xml = vocabulary && asWritten(originalOf(node));
    const [namespace, name] = qualify(xml?.name ?? node.name, !!xml);
    const element = namespace ? document.createElementNS(namespace, name) : document.createElement(name);
    const place = note(parent.appendChild(element), { element: node });
    for (const [written, text] of Object.entries(xml?.attributes ?? node.attribs)) {
      const [space, key] = qualify(written, !!xml);
      if (space) element.setAttributeNS(space, key, text);
      else element.setAttribute(key, text);
      note(element.getAttributeNode(key) as XmlNode, { text });
    }
    for (const child of node.children) copy(child, element);
    place.end = places.size - 1;
  };

  const [root, ...others] = nodes.filter(isTag);
  if (root && (isPage || (others.length === 0 && nodes.length === 1))) copy(root, document);
  else {
    const wrapper = document.appendChild(document.createElement("fragment"));
    for (const node of nodes) copy(node, wrapper);
  }
  const made = { context: isPage ? document : (document.documentElement as XmlNode), places };
  copies.set(document, made);
  return made;
}

/** The element in the copy of its whole page, which is made once. */
export function inWholePage(element: Element, page: Page): XmlNode | undefined {
  let twins = pages.get(page);
  if (!twins) {
    const { places } = copyOf(rootOf(page).children, true, page);
    twins = new Map(Array.from(places, ([node, place]) => [place.element, node]));
    pages.set(page, twins);
  }
  return twins.get(originalOf(element));
}
