import { lazy } from "../../base/lazy.ts";
import { memo } from "../../base/memo.ts";
import { isTag, originalOf } from "../../html/tree.ts";
import { derived, type Fragment, fragmentOf, type Match, treeOf, wholeOf } from "../fragment.ts";
import { oncePerPage, rootOf } from "../page.ts";
import { elementMatches, type Selection } from "./css.ts";
import { copyOf, type DomNode, namespaceOf } from "./xpath-copy.ts";
import { type Focus, filter, follow, type Step, sorted, type Term } from "./xpath-steps.ts";

/** This and `Path` are the library's own objects. Only a set has `nodes`, and only ours have `inOrder`. */
interface Value {
  stringValue(): string;
  nodeset(): { nodes: DomNode[] };
  nodes?: DomNode[];
  inOrder?(): Iterable<DomNode>;
}

interface Path {
  filter?: { evaluate(focus: Focus): Value };
  filterPredicates?: Term[];
  locationPath?: { absolute: boolean; steps: Step[] };
  evaluate(focus: Focus): Value;
}

const xpath = lazy<{
  parse(source: string): { expression: object; evaluate(options: object): Value };
  XNodeSet: { prototype: object };
}>("xpath");

/**
 * Runs on a copy of the fragment alone, so that `//a` means the fragment's links and not the page's. On a field, a step
 * up or sideways from the fragment's root goes on in the page.
 */
export function* matchXpath(fragment: Fragment, { selector, untilNext }: Selection, isField: boolean): Iterable<Match> {
  const tree = treeOf(fragment);
  const { page, nodes, isWhole = false } = tree;
  const { vocabulary } = page;
  const root = isField && !isWhole ? nodes.find(isTag) : undefined;
  const start = copyOf(nodes, isWhole, { vocabulary, exit: root && (() => sharedCopyOf(page).get(originalOf(root))) });
  const namespaces = (prefix: string) => namespaceOf(prefix, vocabulary);
  const value = compile(selector).evaluate({ node: start, namespaces });
  const found = value.inOrder?.() ?? (value.nodes && sorted(value.nodes));
  if (!found) {
    if (value.stringValue()) yield { fragment: derived(tree, value.stringValue()) };
    return;
  }

  const around = ({ copy }: DomNode) => (copy.isShared ? treeOf(wholeOf(page)) : tree);
  // An item or a cut that finds elements passes over the texts between them.
  const all = isField && !untilNext ? undefined : [...found];
  const elements = all?.flatMap(({ element }) => element ?? []) ?? [];
  if (all?.[0] && elements[0]) return yield* elementMatches(around(all[0]), elements, untilNext);
  for (const node of all ?? found) {
    if (node.element) yield { fragment: fragmentOf(around(node), [node.element]) };
    else if (node.nodeValue !== undefined) yield { fragment: derived(tree, node.nodeValue) };
  }
}

const sharedCopyOf = oncePerPage((page) => {
  const { copy } = copyOf(rootOf(page).children, true, { vocabulary: page.vocabulary, isShared: true });
  return new Map(copy.nodes.map((node) => [node.element, node]));
});

const compile = memo((source: string) => {
  const parsed = xpath().parse(source);
  pathsIn(parsed.expression).forEach(takeOver);
  return parsed;
});

function pathsIn(term: unknown): Path[] {
  if (typeof term !== "object" || !term) return [];
  const [path, inner] = [term as Path, Object.values(term).flatMap(pathsIn)];
  return path.locationPath || path.filterPredicates?.length ? [path, ...inner] : inner;
}

/** Has the path's steps taken by `follow`. */
function takeOver(path: Path): void {
  const { absolute = false, steps = [] } = path.locationPath ?? {};
  const looksAtItem = pathsIn(steps).some(({ locationPath }) => locationPath?.absolute);
  if (!looksAtItem) for (const step of steps) step.cache = new WeakMap();
  path.evaluate = (focus) => {
    const start = absolute ? focus.expressionContextNode.ownerDocument : focus.contextNode;
    if (!path.filter) return nodeSet(() => follow(steps, start, focus));
    const starts = filter(sorted(path.filter.evaluate(focus).nodeset().nodes), path.filterPredicates ?? [], focus);
    return nodeSet(() => sorted(starts.flatMap((node) => [...follow(steps, node, focus)])));
  };
}

/** One of the library's sets. Most uses ask only for its first node. */
function nodeSet(inOrder: () => Iterable<DomNode>): Value {
  const first = () => inOrder()[Symbol.iterator]().next().value;
  return Object.create(xpath().XNodeSet.prototype, {
    nodes: { get: () => [...inOrder()] },
    size: { get: () => [...inOrder()].length },
    toArray: { value: () => [...inOrder()] },
    first: { value: first },
    booleanValue: { value: () => first() !== undefined },
    inOrder: { value: inOrder },
  });
}
