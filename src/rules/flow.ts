/** Turns a run of cleaned nodes into paragraphs or lines. */
import { BLOCKS, type ChildNode, element, isTag, isText, Text } from "../html/tree.ts";

/** Where a block began or ended whose tag was dropped. */
export const GAP = Symbol("gap");

export type Flow = (ChildNode | typeof GAP)[];

export function isBlank(node: Flow[number]): boolean {
  return node === GAP || (isText(node) ? !/[^\s\u200b-\u200d]/.test(node.data) : isTag(node) && node.name === "br");
}

export function isBlock(node: Flow[number]): boolean {
  return node !== GAP && isTag(node) && (BLOCKS.has(node.name) || node.children.some(isBlock));
}

/** Some readers join the texts of dropped tags without a space, so every run of text gets a `p`. */
export function toParagraphs(flow: Flow): ChildNode[] {
  return runsOf(flow).map((run) => (Array.isArray(run) ? element("p", run) : run));
}

export function joinLines(flow: Flow, lineBreak: () => ChildNode): ChildNode[] {
  return runsOf(flow).flatMap((run, index, runs) =>
    Array.isArray(run) && Array.isArray(runs[index - 1]) ? [lineBreak(), ...run] : run,
  );
}

/** The blocks, and the runs of inline nodes between them that show anything. */
function runsOf(flow: Flow): (ChildNode | ChildNode[])[] {
  const runs: (ChildNode | ChildNode[])[] = [];
  let run: ChildNode[] = [];
  for (const node of [...flow, GAP] as Flow) {
    if (node !== GAP && !isBlock(node)) run.push(node);
    else {
      if (!run.every(isBlank)) runs.push(trim(run));
      if (node !== GAP) runs.push(node);
      run = [];
    }
  }
  return runs;
}

function trim(run: ChildNode[]): ChildNode[] {
  const shown = run.slice(
    run.findIndex((node) => !isBlank(node)),
    run.findLastIndex((node) => !isBlank(node)) + 1,
  );
  return shown.map((node, index) => {
    if (!isText(node)) return node;
    const text = index === 0 ? node.data.trimStart() : node.data;
    return new Text(index === shown.length - 1 ? text.trimEnd() : text);
  });
}
