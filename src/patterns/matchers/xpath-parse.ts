/** An XPath, made ready for a kind of document and for leaving its item. */
import type { Node as XmlNode } from "@xmldom/xmldom";
import { lazy } from "../../base/lazy.ts";
import type { Vocabulary } from "../../html/xml.ts";
import { type Focus, follow, itemBound, type Step, sorted } from "./xpath-steps.ts";

export interface Result {
  stringValue(): string;
  toUnsortedArray?(): XmlNode[];
  /** Its nodes in document order, found as they are asked for. */
  inOrder?(): Iterable<XmlNode>;
}

export interface Expression {
  expression: object;
  evaluate(options: { node: XmlNode; isHtml?: boolean; namespaces?(prefix: string): string }): Result;
}

interface Path {
  filter?: object;
  locationPath?: { absolute: boolean; steps: Step[] };
  applyFilter(outer: Focus, focus: Focus): { nodes?: XmlNode[] };
  evaluate(focus: Focus): Result;
}

const xpath = lazy<{ parse(expression: string): Expression }>("xpath");

/** Whether it has a step that goes up or sideways. */
export function mayLeave(source: string): boolean {
  return /\.\.|(?:parent|ancestor|following|preceding)[\w-]*\s*::/.test(source.replace(/"[^"]*"|'[^']*'/g, ""));
}

/** With the names as an XML document writes them, where the XPath has them as they are when it is read as HTML. */
export function respell(source: string, { elements, attributes }: Vocabulary): string {
  const token = /"[^"]*"|'[^']*'|(@|attribute::)?([\p{L}_][\p{L}\d_.-]*(?::[\p{L}_][\p{L}\d_.-]*)?)(\s*(?:\(|::))?/gu;
  return source.replace(token, (all, at = "", name?: string, call?: string) => {
    if (!name || call || /^(?:and|or|div|mod)$/.test(name)) return all;
    const spellings = at ? attributes : elements;
    return at + (spellings.get(name) ?? spellings.get(name.toLowerCase()) ?? name);
  });
}

export function parseXpath(source: string, leaves: boolean): Expression {
  const parsed = xpath().parse(source);
  if (leaves) for (const path of pathsIn(parsed.expression)) takeOver(path);
  return parsed;
}

function pathsIn(term: unknown): Path[] {
  if (typeof term !== "object" || !term) return [];
  const inner = Object.values(term).flatMap(pathsIn);
  return (term as Path).locationPath ? [term as Path, ...inner] : inner;
}

/** Has the path's steps taken by `follow`. The library goes on with functions, operators and predicates. */
function takeOver(path: Path): void {
  const { absolute = false, steps = [] } = path.locationPath ?? {};
  for (const step of steps)
    if (pathsIn(step.predicates).some(({ locationPath }) => locationPath?.absolute)) itemBound.add(step);
  path.evaluate = (focus) => {
    const item = focus.expressionContextNode;
    const filtered = path.filter && sorted(path.applyFilter(focus, focus.clone()).nodes ?? []);
    const start = filtered ?? [absolute ? (item.ownerDocument ?? item) : focus.contextNode];
    return nodeSet(() => follow(steps, start, focus), item);
  };
}

let emptySet: Result | undefined;

/** One of the library's sets, whose class it does not export. Most uses ask only for the first node. */
function nodeSet(inOrder: () => Iterable<XmlNode>, node: XmlNode): Result {
  emptySet ??= xpath().parse("self::comment()").evaluate({ node });
  let all: XmlNode[] | undefined;
  const nodes = () => {
    all ??= [...inOrder()];
    return all;
  };
  const first = () => {
    const [found = null] = inOrder();
    return found;
  };
  return Object.create(emptySet, {
    nodes: { get: nodes },
    size: { get: () => nodes().length },
    toArray: { value: () => [...nodes()] },
    first: { value: first },
    booleanValue: { value: () => first() !== null },
    inOrder: { value: inOrder },
  });
}
