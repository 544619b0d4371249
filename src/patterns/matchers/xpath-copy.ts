/** A copy of a tree, with as much of the DOM as the XPath library reads. */

import { xmlName } from "../../html/escape.ts";
import { type ChildNode, type Element, isTag, isText, originalOf } from "../../html/tree.ts";
import { asWritten, type Vocabulary } from "../../html/xml.ts";

export const [ELEMENT, ATTRIBUTE, TEXT, DOCUMENT] = [1, 2, 3, 9];

export interface Copy {
  /** In document order, from the document node on. */
  nodes: DomNode[];
  vocabulary?: Vocabulary;
  /** It is the copy of a page in which the paths of all its items go on. */
  isShared?: boolean;
  /** Of an item that paths may leave: its first element, in the shared copy. */
  exit?: () => DomNode | undefined;
}

export class DomNode {
  readonly copy: Copy;
  readonly nodeType: number;
  readonly nodeName: string;
  readonly parentNode?: DomNode;
  readonly order: number;
  readonly attributes: DomNode[] = [];
  readonly children: DomNode[] = [];
  nextSibling?: DomNode;
  nodeValue?: string;
  /** What it is a copy of. */
  element?: Element;

  constructor(copy: Copy, nodeType: number, nodeName = "", parent?: DomNode) {
    this.copy = copy;
    this.nodeType = nodeType;
    this.nodeName = nodeName;
    this.parentNode = parent;
    this.order = copy.nodes.push(this) - 1;
    const siblings = nodeType === ATTRIBUTE ? parent?.attributes : parent?.children;
    const previous = siblings?.at(-1);
    if (previous) previous.nextSibling = this;
    siblings?.push(this);
  }

  /** The order of its last descendant, or else its own. */
  get end(): number {
    return this.children.at(-1)?.end ?? this.order;
  }
  get firstChild() {
    return this.children[0];
  }
  get ownerDocument() {
    return this.copy.nodes[0] as DomNode;
  }
  get localName() {
    return this.nodeName.split(":").at(-1);
  }
  get namespaceURI() {
    return namespaceOf(/^[^:]*(?=:)/.exec(this.nodeName)?.[0] ?? "", this.copy.vocabulary);
  }
  getElementById(id: string) {
    return this.copy.nodes.find(({ element }) => element?.attribs.id === id);
  }
  /** `lang()` asks for `xml:lang`. */
  getAttributeNodeNS(_namespace: string, name: string) {
    const value = this.element?.attribs[`xml:${name}`];
    return value === undefined ? null : { value };
  }
  compareDocumentPosition(other: DomNode): number {
    return byOrder(this, other) < 0 ? 4 : 2;
  }
}

/** The nodes of an item stand where the item does in its page. */
export function byOrder(a: DomNode, b: DomNode): number {
  if (a.copy === b.copy) return a.order - b.order;
  return (a.copy.exit?.() ?? a).order - (b.copy.exit?.() ?? b).order;
}

/** A prefix that the document does not declare still names what has it. */
export const namespaceOf = (prefix: string, vocabulary?: Vocabulary) => vocabulary?.prefixes.get(prefix) ?? prefix;

/** Gives the node at which a relative path starts: a page's document, a fragment's one element, or one put around them. */
export function copyOf(nodes: readonly ChildNode[], isPage: boolean, settings: Omit<Copy, "nodes">): DomNode {
  const copy: Copy = { nodes: [], ...settings };
  const add = (node: ChildNode, parent: DomNode) => {
    if (isText(node)) new DomNode(copy, TEXT, "", parent).nodeValue = node.data;
    if (!isTag(node)) return;
    const xml = copy.vocabulary && asWritten(originalOf(node));
    const nameOf = (name: string) => (xml ? name : xmlName(name.toLowerCase()));
    const twin = new DomNode(copy, ELEMENT, nameOf(xml?.name ?? node.name), parent);
    twin.element = node;
    for (const [name, value] of Object.entries(xml?.attributes ?? node.attribs))
      new DomNode(copy, ATTRIBUTE, nameOf(name), twin).nodeValue = value;
    for (const child of node.children) add(child, twin);
  };

  const document = new DomNode(copy, DOCUMENT);
  const root = isPage || nodes.length === 1 ? nodes.find(isTag) : undefined;
  const parent = root ? document : new DomNode(copy, ELEMENT, "fragment", document);
  for (const node of root ? [root] : nodes) add(node, parent);
  return isPage ? document : (document.firstChild as DomNode);
}
