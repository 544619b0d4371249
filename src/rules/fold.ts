import { type ChildNode, element, isTag, isText, names, Text } from "../html/tree.ts";

const UNDIVIDED = names("table figure details a h1 h2 h3 h4 h5 h6 ol mark");

/** Puts what comes after the first `after` characters behind a show/hide control, parting it between words. */
export function fold(nodes: readonly ChildNode[], after: number): ChildNode[] {
  if (textLength(nodes) <= after) return [...nodes];
  const [shown, hidden] = split(nodes, after);
  return textLength(hidden) === 0
    ? [...nodes]
    : [...shown, element("details", [element("summary", [new Text("Show more")]), ...hidden])];
}

function split(nodes: readonly ChildNode[], room: number): [ChildNode[], ChildNode[]] {
  let left = room;
  for (const [index, node] of nodes.entries()) {
    const length = textLength([node]);
    if (length <= left) {
      left -= length;
      continue;
    }
    const [head, tail] = splitNode(node, left);
    return [
      [...nodes.slice(0, index), ...head],
      [...tail, ...nodes.slice(index + 1)],
    ];
  }
  return [[...nodes], []];
}

function splitNode(node: ChildNode, room: number): [ChildNode[], ChildNode[]] {
  if (isText(node)) {
    const space = node.data.lastIndexOf(" ", room);
    // Without spaces, as in Chinese, any place will do but the middle of a surrogate pair.
    const at = space >= 0 ? space : room < 30 ? 0 : room - (/[\udc00-\udfff]/.test(node.data[room] ?? "") ? 1 : 0);
    return [at > 0 ? [new Text(node.data.slice(0, at))] : [], [new Text(node.data.slice(at).trimStart())]];
  }
  if (!isTag(node) || UNDIVIDED.has(node.name)) return [[], [node]];
  const wrap = (children: ChildNode[]) => (children.length > 0 ? [element(node.name, children, node.attribs)] : []);
  const [head, tail] = split(node.children, room);
  return [wrap(head), wrap(tail)];
}

function textLength(nodes: readonly ChildNode[]): number {
  return nodes.reduce(
    (sum, node) => sum + (isText(node) ? node.data.length : isTag(node) ? textLength(node.children) : 0),
    0,
  );
}
