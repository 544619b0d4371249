import { BLOCKS, type ChildNode, element, isTag, isText, SILENT, Text } from "../../html/tree.ts";
import { splitHoles } from "../../model/holes.ts";
import { escapeRegex } from "../../model/regex.ts";

/** Separates sibling nodes in their joined text. */
const SEAM = "\0";
const GAP = String.raw`[\s\0]`;

/** A text of an example, with its holes. */
export interface Template {
  holes: string[];
  /** White space as the example has it; then, if that fails, with any around punctuation. */
  regexes: RegExp[];
}

/**
 * Literal text at either end must reach the edge of a node, since other nodes may stand around it but other words may not.
 * A `floating` template has no element around it, and may stand anywhere in a text.
 */
export function compileTemplate(text: string, floating = false): Template {
  const pieces = splitHoles(text.trim());
  const [opensWithHole, endsWithHole] = [pieces[0], pieces.at(-1)].map((piece) => typeof piece === "object");
  const head = opensWithHole || floating ? "" : `(?:^|\\0)${GAP}*`;
  const tail = endsWithHole ? "$" : floating ? "" : `${GAP}*(?:$|\\0)`;
  const regex = (loose: boolean) => {
    const body = pieces.map((piece) => (typeof piece === "string" ? literal(piece, loose) : "(.*?)")).join("");
    return new RegExp(head + body + tail, opensWithHole ? "dgisuy" : "dgisu");
  };
  return {
    holes: pieces.flatMap((piece) => (typeof piece === "string" ? [] : piece.hole)),
    regexes: [regex(false), regex(true)],
  };
}

function literal(text: string, loose: boolean): string {
  const tokens = text.match(/\s+|[\p{L}\p{N}]+|\S/gu) ?? [];
  const isWord = (token: string | undefined) => token === undefined || /^[\p{L}\p{N}]/u.test(token);
  const patterns = tokens.map((token, index) => {
    if (!token.trim()) return loose && !(isWord(tokens[index - 1]) && isWord(tokens[index + 1])) ? "" : `${GAP}+`;
    return loose && !isWord(token) ? `${GAP}*${escapeRegex(token)}${GAP}*` : escapeRegex(token);
  });
  return patterns.join("");
}

interface Filled {
  holes: [string, ChildNode[]][];
  nodes: ChildNode[];
}

/** Each place where the template fits the nodes' text. A hole takes the nodes, or parts of them, that it spans. */
export function fill({ holes, regexes }: Template, nodes: readonly ChildNode[]): Filled[] {
  const ranges = new Map<ChildNode, [number, number]>();
  let text = "";
  const join = (node: ChildNode) => {
    const from = text.length;
    if (isText(node)) text += node.data;
    else if (isTag(node) && !SILENT.has(node.name)) {
      const gap = node.name === "br" || BLOCKS.has(node.name) ? " " : "";
      text += gap;
      node.children.forEach(join);
      text += gap;
    }
    ranges.set(node, [from, text.length]);
  };
  for (const node of nodes) {
    join(node);
    text += SEAM;
  }

  const slice = (from: number, to: number, among = nodes): ChildNode[] =>
    among.flatMap((node) => {
      const [start, end] = ranges.get(node) ?? [-1, -1];
      if (start >= from && end <= to) return [node];
      if (end <= from || start >= to) return [];
      if (isText(node)) return [new Text(node.data.slice(Math.max(0, from - start), to - start))];
      return isTag(node) ? [element(node.name, slice(from, to, node.children), node.attribs)] : [];
    });

  for (const regex of regexes) {
    const filled = Array.from(text.matchAll(regex)).filter((found, index) => index === 0 || found[0] !== "");
    if (filled.length === 0) continue;
    return filled.map(({ indices = [] }) => ({
      holes: holes.map((name, index) => [name, slice(...(indices[index + 1] ?? [0, 0]))]),
      nodes: slice(...(indices[0] ?? [0, 0])),
    }));
  }
  return [];
}
