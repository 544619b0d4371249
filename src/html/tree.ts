import { type AnyNode, type ChildNode, isTag, isText, type ParentNode } from "domhandler";
import { Element } from "./nodes.ts";

export { type AnyNode, type ChildNode, isTag, isText, type ParentNode } from "domhandler";
export { Element, Text } from "./nodes.ts";

/** Makes a set of the words in a string. */
export const names = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

export const BLOCKS = names(`address article aside blockquote body caption center dd details dialog div dl dt fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li main menu nav ol p pre section summary table tbody
  td tfoot th thead tr ul`);

export const VOIDS = names("area base br col embed hr img input link meta param source track wbr");

/** Elements whose content is not text for a reader. */
export const SILENT = names(`head title script style template svg iframe object select textarea noembed noframes xml`);

/** The elements in and among the nodes that pass the test, in document order. */
export function elementsIn(nodes: readonly AnyNode[], test: (element: Element) => boolean = () => true): Element[] {
  const found: Element[] = [];
  const visit = (node: AnyNode) => {
    if (isTag(node) && test(node)) found.push(node);
    if ("children" in node) for (const child of node.children) visit(child);
  };
  for (const node of nodes) visit(node);
  return found;
}

export function firstElement(nodes: readonly AnyNode[], test: (element: Element) => boolean): Element | undefined {
  for (const node of nodes) {
    if (isTag(node) && test(node)) return node;
    const found = "children" in node ? firstElement(node.children, test) : undefined;
    if (found) return found;
  }
  return undefined;
}

/** The nearest element that passes the test, from the node itself upwards. */
export function closest(node: AnyNode, test: (element: Element) => boolean): Element | undefined {
  for (let at: AnyNode | null = node; at; at = at.parent) if (isTag(at) && test(at)) return at;
  return undefined;
}

/** White space or a comment. */
export const isSpace = (node: AnyNode) => !isTag(node) && !(isText(node) && node.data.trim());

/** The element on that side of the node, unless text stands between them. */
export function neighbour(node: AnyNode, side: "prev" | "next"): Element | undefined {
  let at = node[side];
  while (at && isSpace(at)) at = at[side];
  return at && isTag(at) ? at : undefined;
}

export function childElements(parent: ParentNode): Element[] {
  return parent.children.filter(isTag);
}

/** A new element. Its children keep their links to their old parent, so the tree that they came from stays whole. */
export function element(name: string, children: ChildNode[] = [], attribs: Record<string, string> = {}): Element {
  return new Element(name, attribs, children);
}

/** A `<meta>` that sends the browser on. One in `<noscript>` is for browsers without scripts, and mostly tells them off. */
export function isRefreshTag(element: Element): boolean {
  return (
    element.name === "meta" &&
    element.attribs["http-equiv"]?.toLowerCase() === "refresh" &&
    !closest(element, ({ name }) => name === "noscript" || name === "template")
  );
}

export const originals = new WeakMap<AnyNode, Element>();

/** The page's own element, of which this may be a clipped copy. */
export function originalOf(element: Element): Element {
  return originals.get(element) ?? element;
}

export function classesOf({ attribs }: Element): string[] {
  return attribs.class?.match(/\S+/g) ?? [];
}

/** The element and those around it, innermost first. */
export function withAncestors(element: Element): Element[] {
  const { parent } = element;
  return [element, ...(parent && isTag(parent) ? withAncestors(parent) : [])];
}
