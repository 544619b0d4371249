import { memo } from "../../base/memo.ts";
import { parseAsWritten, withEndTags } from "../../html/parse.ts";
import { textOf } from "../../html/text.ts";
import { BLOCKS, type ChildNode, type Element, firstElement, isTag, isText, SILENT, Text } from "../../html/tree.ts";
import { derived, type Fragment, fragmentOf, type Match, treeOf } from "../fragment.ts";
import { compileTemplate, fill, type Template } from "./like-text.ts";

/** An element of an example. */
interface Shape {
  name: string;
  classes: string[];
  attributes: [name: string, value: Template | undefined][];
  content: Content;
}

/** Elements in order, and the texts before each of them and after the last. */
interface Content {
  shapes: Shape[];
  texts: (Template | undefined)[];
}

function compileContent(nodes: readonly ChildNode[], isTop: boolean): Content {
  const texts = [""];
  const shapes: Shape[] = [];
  for (const node of nodes) {
    if (isText(node)) texts[shapes.length] += node.data;
    if (!isTag(node)) continue;
    const { class: classList = "", ...others } = node.attribs;
    const attributes = Object.entries(classList.includes("$") ? node.attribs : others);
    shapes.push({
      name: node.name,
      classes: classList.includes("$") ? [] : classList.split(/\s+/).filter(Boolean),
      attributes: attributes.map(([name, value]) => [name, value.trim() ? compileTemplate(value) : undefined]),
      content: compileContent(node.children, false),
    });
    texts.push("");
  }
  return { shapes, texts: texts.map((text) => (text.trim() ? compileTemplate(text, isTop) : undefined)) };
}

/** A hole holds nodes or, in an attribute, text. */
type Holes = [name: string, value: ChildNode[] | string][];

interface Fit {
  holes: Holes;
  nodes: ChildNode[];
}

const compiled = memo((example: string) => compileContent(parseAsWritten(withEndTags(example)), true));

export function matchLike(fragment: Fragment, matcher: { example: string }): Match[] {
  const example = compiled(matcher.example);
  const tree = treeOf(fragment);
  const [text] = example.texts;
  const fits = example.shapes.length === 0 && text ? fitsOfText(text, tree.nodes) : fitsAmong(example, tree.nodes);
  return Array.from(fits, ({ holes, nodes }) => {
    // Of two holes with one name, the first counts.
    const captures: Record<string, Fragment> = Object.create(null);
    for (const [name, held] of holes)
      captures[name] ??= typeof held === "string" ? derived(tree, held) : { page: tree.page, nodes: held };
    return { fragment: fragmentOf(tree, nodes), captures, value: holes[0] && captures[holes[0][0]] };
  });
}

/** An example without elements is looked for in every line of text. */
function* fitsOfText(template: Template, nodes: readonly ChildNode[]): Iterable<Fit> {
  const breaks = (element: Element) => element.name === "br" || BLOCKS.has(element.name) || SILENT.has(element.name);
  let line: ChildNode[] = [];
  for (const node of [...nodes, undefined]) {
    if (node && !firstElement([node], breaks)) line.push(node);
    else {
      if (textOf(line)) yield* fill(template, line);
      line = [];
      if (node && isTag(node) && !SILENT.has(node.name)) yield* fitsOfText(template, node.children);
    }
  }
}

/** Every run of siblings, at any depth, that fits the example. */
function* fitsAmong(example: Content, siblings: readonly ChildNode[]): Iterable<Fit> {
  const [first] = example.shapes;
  if (!first) return;
  const starts = siblings.flatMap((node, index) => (fitElement(first, node, false) ? [index] : []));
  // A run ends where the next could start, unless the example itself repeats its first element.
  const reach = example.shapes.filter(
    ({ name, classes }) => name === first.name && `${classes}` === `${first.classes}`,
  ).length;
  let [free, nth] = [0, 0];
  for (const [index, node] of siblings.entries()) {
    if (index === starts[nth]) nth++;
    if (index === starts[nth - 1] && index >= free) {
      const from = example.texts[0] ? Math.max(free, (starts[nth - 2] ?? -1) + 1) : index;
      const run = siblings.slice(from, starts[nth - 1 + reach]);
      const fit = fitContent(example, run, true, index - from) ?? fitContent(example, run, false, index - from);
      if (fit) {
        const end = example.texts.at(-1) ? run.length : fit.end;
        yield { holes: fit.holes, nodes: run.slice(0, end) };
        free = from + end;
      }
    }
    if (isTag(node)) yield* fitsAmong(example, node.children);
  }
}

/** With `full`, no hole may be empty: that is tried first, so that `<a>$title$</a>` passes over a picture's link. */
function fitElement(shape: Shape, node: ChildNode, full: boolean): Holes | undefined {
  if (!isTag(node) || node.name !== shape.name) return undefined;
  const classes = shape.classes.length > 0 ? (node.attribs.class?.split(/\s+/) ?? []) : [];
  if (!shape.classes.every((name) => classes.includes(name))) return undefined;
  const holes: Holes = [];
  for (const [name, template] of shape.attributes) {
    const value = node.attribs[name];
    if (value === undefined) return undefined;
    const filled = template ? fill(template, [new Text(value)])[0]?.holes : [];
    if (!filled) return undefined;
    for (const [hole, nodes] of filled) holes.push([hole, nodes.filter(isText)[0]?.data ?? ""]);
  }
  const content = fitContent(shape.content, node.children, full);
  return content && [...holes, ...content.holes];
}

/** Finds the content's elements among the nodes, in order, with its texts between them. The first is at `firstAt`, if given. */
function fitContent({ shapes, texts }: Content, nodes: readonly ChildNode[], full: boolean, firstAt?: number) {
  const fitText = (index: number, from: number, to: number): Holes | undefined => {
    const template = texts[index];
    const holes = template ? fill(template, nodes.slice(from, to))[0]?.holes : [];
    return full && holes?.some(([, held]) => !textOf(held)) ? undefined : holes;
  };
  const deadEnds = new Set<number>();
  const fitFrom = (index: number, from: number): { holes: Holes; end: number } | undefined => {
    const shape = shapes[index];
    if (!shape) {
      const holes = fitText(index, from, nodes.length);
      return holes && { holes, end: from };
    }
    if (deadEnds.has(from * shapes.length + index)) return undefined;
    const [low, high] = index === 0 && firstAt !== undefined ? [firstAt, firstAt + 1] : [from, nodes.length];
    for (let at = low; at < high; at++) {
      const own = fitElement(shape, nodes[at] as ChildNode, full);
      const before = own && fitText(index, from, at);
      const rest = before && fitFrom(index + 1, at + 1);
      if (own && before && rest) return { holes: [...before, ...own, ...rest.holes], end: rest.end };
    }
    deadEnds.add(from * shapes.length + index);
    return undefined;
  };
  return fitFrom(0, 0);
}
