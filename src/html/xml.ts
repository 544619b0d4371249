/**
 * XML as the same kind of tree as a page. Names are in lower case there, since all that reads or guards a tree expects
 * so; how they are written is kept beside it, for selectors.
 */
import type { XmlElement, XmlNode } from "@rgrove/parse-xml";
import { Document as Root } from "domhandler";
import { decodeHTML } from "entities/decode";
import { adapter } from "parse5-htmlparser2-tree-adapter";
import { lazy } from "../base/lazy.ts";
import { xmlName } from "./escape.ts";
import { DEEP, parseAsWritten } from "./parse.ts";
import { type AnyNode, type ChildNode, Element, isTag, type ParentNode, Text } from "./tree.ts";

const parser = lazy<typeof import("@rgrove/parse-xml")>("@rgrove/parse-xml");

/** The names that a document uses. */
export interface Vocabulary {
  /** Each name as it is written, under that spelling and under those that reading it as HTML gives. */
  elements: Map<string, string>;
  attributes: Map<string, string>;
  /** The namespace of each prefix. */
  prefixes: Map<string, string>;
}

const written = new WeakMap<AnyNode, Pick<XmlElement, "name" | "attributes">>();

/** The name and the attributes of an element of XML, in their own case. */
export const asWritten = (node: AnyNode) => written.get(node);

/** The tree of well-formed XML. CDATA that `isHtml` becomes elements, so that selectors reach into it. */
export function parseXml(
  source: string,
  isHtml: (text: string) => boolean,
): { root: ParentNode; vocabulary: Vocabulary } | undefined {
  const vocabulary: Vocabulary = { elements: new Map(), attributes: new Map(), prefixes: new Map() };
  const add = (node: XmlNode, parent: ParentNode, depth: number) => {
    const { XmlCdata, XmlElement, XmlText } = parser();
    if (node instanceof XmlElement) {
      if (depth > DEEP) throw new RangeError("Only the parser of HTML flattens nesting.");
      const element = elementOf(node, vocabulary);
      adapter.appendChild(parent, locate(element, node.start, node.end));
      for (const child of node.children) add(child, element, depth + 1);
    } else if (node instanceof XmlCdata) {
      const start = node.start + "<![CDATA[".length;
      const inner = isHtml(node.text)
        ? parseAsWritten(node.text, true).map((child) => shift(child, start))
        : [locate(new Text(node.text), start, node.end - "]]>".length)];
      for (const child of inner) adapter.appendChild(parent, child);
    } else if (node instanceof XmlText) adapter.appendChild(parent, locate(new Text(node.text), node.start, node.end));
  };

  const root = new Root([]);
  try {
    // Servers often print a blank line before the declaration.
    const declared = source.replace(/^\s*<\?xml\s[^>]*>/, (declaration) => " ".repeat(declaration.length));
    const options = { includeOffsets: true, preserveCdata: true, resolveUndefinedEntity: decodeHTML };
    for (const node of parser().parseXml(declared, options).children) add(node, root, 0);
  } catch {
    return undefined;
  }
  return { root, vocabulary };
}

function elementOf({ name, attributes }: XmlElement, vocabulary: Vocabulary): Element {
  const attribs: Record<string, string> = Object.create(null);
  for (const [key, value] of Object.entries(attributes)) {
    attribs[key.toLowerCase()] ??= value;
    learn(vocabulary.attributes, key);
    if (key.startsWith("xmlns:")) vocabulary.prefixes.set(key.slice("xmlns:".length), value);
  }
  learn(vocabulary.elements, name);
  const element = new Element(name.toLowerCase(), attribs, []);
  written.set(element, { name, attributes });
  return element;
}

function learn(spellings: Map<string, string>, name: string): void {
  if (spellings.get(name) === name) return;
  spellings.set(name, name);
  for (const other of [name.toLowerCase(), xmlName(name.toLowerCase())])
    if (!spellings.has(other)) spellings.set(other, name);
}

function locate(node: ChildNode, startOffset: number, endOffset: number): ChildNode {
  node.sourceCodeLocation = { startOffset, endOffset, startLine: 0, startCol: 0, endLine: 0, endCol: 0 };
  return node;
}

function shift(node: ChildNode, by: number): ChildNode {
  const location = node.sourceCodeLocation;
  if (location) locate(node, location.startOffset + by, location.endOffset + by);
  if (isTag(node)) for (const child of node.children) shift(child, by);
  return node;
}
