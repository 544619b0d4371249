import { type ParentNode, Document as Root } from "domhandler";
import { decodeHTML } from "entities/decode";
import { adapter } from "parse5-htmlparser2-tree-adapter";
import { firstIndex } from "../base/binary-search.ts";
import { type AnyNode, type ChildNode, Element, isTag, isText, originals, Text } from "../html/tree.ts";
import type { Span } from "../model/index.ts";
import { oncePerPage, type Page, rootOf } from "./page.ts";
import { textAt, within } from "./spans.ts";

/** Where the nodes stand in the text. An element that the parser implied stands where its children do. */
export function spanOf(nodes: readonly AnyNode[]): Span | undefined {
  let span: Span | undefined;
  for (const node of nodes) {
    const location = node.sourceCodeLocation;
    const children = "children" in node ? node.children : [];
    // The end of an element that is never closed is not always recorded.
    const inner = spanOf(location ? children.slice(-1) : children);
    const own = location ? { start: location.startOffset, end: Math.max(location.endOffset, inner?.end ?? 0) } : inner;
    if (own) span = { start: Math.min(own.start, span?.start ?? own.start), end: Math.max(own.end, span?.end ?? 0) };
  }
  return span;
}

/** A copy of the part of a located page's tree that lies in the spans. */
export function clip(page: Page, spans: readonly Span[]): ChildNode[] {
  const copied = new Set<AnyNode>();
  const copy = (node: ChildNode, parent: ParentNode) => {
    const location = node.sourceCodeLocation;
    if (isText(node) && location) {
      const parts = within(spans, location.startOffset, location.endOffset);
      const isWhole = parts[0]?.start === location.startOffset && parts[0].end === location.endOffset;
      if (parts.length > 0) append(new Text(isWhole ? node.data : decodeHTML(textAt(page.text, parts))), node, parent);
    } else if (isTag(node)) {
      const start = location?.startOffset ?? spanOf([node])?.start;
      if (start === undefined || within(spans, start, start + 1).length === 0) return;
      const element = new Element(node.name, node.attribs, [], node.type);
      originals.set(element, node);
      append(element, node, parent);
      for (const child of node.children) copy(child, element);
    }
  };
  const append = (clone: ChildNode, node: ChildNode, parent: ParentNode) => {
    clone.sourceCodeLocation = node.sourceCodeLocation;
    adapter.appendChild(parent, clone);
    copied.add(node);
  };

  const root = new Root([]);
  const nodes = inSourceOrder(page);
  for (const { start, end } of spans) {
    // The node before the span may be a text that reaches into it.
    const from = Math.max(0, firstIndex(nodes, (node) => startOf(node) >= start) - 1);
    const to = firstIndex(nodes, (node) => startOf(node) >= end);
    for (const node of nodes.slice(from, to)) if (!copied.has(node)) copy(node, root);
  }
  return root.children;
}

const startOf = (node: AnyNode) => node.sourceCodeLocation?.startOffset ?? 0;

const inSourceOrder = oncePerPage((page) => {
  const nodes: ChildNode[] = [];
  const visit = (node: ChildNode) => {
    if (node.sourceCodeLocation) nodes.push(node);
    if (isTag(node)) node.children.forEach(visit);
  };
  rootOf(page).children.forEach(visit);
  return nodes.sort((a, b) => startOf(a) - startOf(b));
});
