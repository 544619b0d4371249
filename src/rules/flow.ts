/** Turns a run of cleaned nodes into paragraphs or lines. */
import { BLOCKS, type ChildNode, element, isTag, isText } from "../html/tree.ts";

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
  const joined: ChildNode[] = [];
  let followsRun = false;
  for (const run of runsOf(flow)) {
    if (followsRun && Array.isArray(run)) joined.push(lineBreak());
    followsRun = Array.isArray(run);
    for (const node of Array.isArray(run) ? run : [run]) joined.push(node);
  }
  return joined;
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

/** Its texts are trimmed in place, since they are cleaning's own. */
function trim(run: ChildNode[]): ChildNode[] {
  const shows = (node: ChildNode) => !isBlank(node);
  const shown = run.slice(run.findIndex(shows), run.findLastIndex(shows) + 1);
  const [first, last] = [shown[0], shown.at(-1)];
  if (first && isText(first)) first.data = first.data.trimStart();
  if (last && isText(last)) last.data = last.data.trimEnd();
  return shown;
}
