import type { Element as XmlElement, Node as XmlNode } from "@xmldom/xmldom";
import { lazy } from "../../base/lazy.ts";
import { xmlName } from "../../html/escape.ts";
import { type ChildNode, type Element, isTag, isText } from "../../html/tree.ts";
import { derived, type Fragment, type Match, treeOf } from "../fragment.ts";
import { elementMatches, type Selection } from "./css.ts";

interface Expression {
  evaluate(context: { node: XmlNode; isHtml: boolean }): { stringValue(): string; toUnsortedArray?(): XmlNode[] };
}

const xpath = lazy<{ parse(expression: string): Expression }>("xpath");
const xmldom = lazy<typeof import("@xmldom/xmldom")>("@xmldom/xmldom");
const expressions = new WeakMap<Selection, Expression>();

/** Runs on a copy of the fragment alone, so that `//a` means the fragment's links and not the page's. */
export function matchXpath(fragment: Fragment, selection: Selection): Match[] {
  const tree = treeOf(fragment);
  const expression = expressions.get(selection) ?? xpath().parse(selection.selector);
  expressions.set(selection, expression);

  const { context, places } = copyToXml(tree.nodes, tree.isWhole ?? false);
  const result = expression.evaluate({ node: context, isHtml: true });
  const nodes = result.toUnsortedArray?.();
  if (!nodes) return result.stringValue() ? [{ fragment: derived(tree, result.stringValue()) }] : [];

  const found = nodes.flatMap((node) => places.get(node) ?? []).sort((a, b) => a.order - b.order);
  const elements = found.flatMap(({ element }) => element ?? []);
  if (elements.length > 0) return elementMatches(tree, elements, selection.untilNext);
  return found.map(({ text = "" }) => ({ fragment: derived(tree, text) }));
}

function copyToXml(nodes: readonly ChildNode[], isPage: boolean) {
  const document = new (xmldom().DOMImplementation)().createDocument(null, "");
  const places = new Map<XmlNode, { order: number; element?: Element; text?: string }>();
  const copy = (node: ChildNode, parent: XmlNode) => {
    if (isText(node))
      places.set(parent.appendChild(document.createTextNode(node.data)), { order: places.size, text: node.data });
    if (!isTag(node)) return;
    const element: XmlElement = document.createElement(xmlName(node.name));
    places.set(parent.appendChild(element), { order: places.size, element: node });
    for (const [name, text] of Object.entries(node.attribs)) {
      element.setAttribute(xmlName(name), text);
      places.set(element.getAttributeNode(xmlName(name)) as XmlNode, { order: places.size, text });
    }
    for (const child of node.children) copy(child, element);
  };

  const [root, ...others] = nodes.filter(isTag);
  if (root && (isPage || (others.length === 0 && nodes.length === 1))) copy(root, document);
  else {
    const wrapper = document.appendChild(document.createElement("fragment"));
    for (const node of nodes) copy(node, wrapper);
  }
  return { context: isPage ? document : (document.documentElement as XmlNode), places };
}
