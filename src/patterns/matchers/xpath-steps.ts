/**
 * The steps of an XPath. The library lists and sorts all of an item's siblings to find the next one, which is cubic over
 * a list. Here they are listed once for all items. The library still evaluates functions, operators and predicates.
 */
import { firstIndex } from "../../base/binary-search.ts";
import { xmlName } from "../../html/escape.ts";
import { ATTRIBUTE, byOrder, type DomNode, ELEMENT } from "./xpath-copy.ts";

/** This, `Term` and `Step` are the library's own objects. */
export interface Focus {
  contextNode: DomNode;
  /** Where the whole expression started. */
  expressionContextNode: DomNode;
  clone(): Focus;
}

export interface Term {
  evaluate(focus: Focus): { booleanValue(): boolean; num?: number };
}

export interface Step {
  axis: number;
  nodeTest: { name?: string; localName?: string; matches(node: DomNode, focus: Focus): boolean };
  predicates: Term[];
  /** Ours. A path whose predicates look at the item has none, since it finds other nodes for each item. */
  cache?: WeakMap<DomNode, DomNode[]>;
}

/** As the library numbers them. */
const AXES = `ancestor ancestor-or-self attribute child descendant descendant-or-self following following-sibling
  namespace parent preceding preceding-sibling self`.split(/\s+/);
const axisOf = ({ axis }: Step) => AXES[axis] ?? "";
const isInward = (step: Step) => !/^(?:ancestor|following|parent|preceding)/.test(axisOf(step));

export const sorted = (nodes: Iterable<DomNode>) => [...new Set(nodes)].sort(byOrder);

/** What the steps lead to, in document order. A field takes the first, so the others are found only when asked for. */
export function* follow(steps: readonly Step[], from: DomNode, focus: Focus): Iterable<DomNode> {
  const [step, ...rest] = steps;
  if (!step) return yield from;
  if (steps.every(isInward)) {
    const descend = (nodes: DomNode[], each: Step) => sorted(nodes.flatMap((node) => take(each, node, focus)));
    return yield* cached(step, from, () => steps.reduce(descend, [from]));
  }
  const found = take(step, from, focus);
  if (rest.length === 0) return yield* found;
  // What lies in one sibling follows what lies in the one before.
  const isInOrder = found.length < 2 || (axisOf(step).endsWith("sibling") && rest.every(isInward));
  if (isInOrder) for (const node of found) yield* follow(rest, node, focus);
  else yield* sorted(found.flatMap((node) => [...follow(rest, node, focus)]));
}

function cached({ cache }: Step, node: DomNode, find: () => DomNode[]): DomNode[] {
  if (!cache || !node.copy.isShared) return find();
  const found = cache.get(node) ?? find();
  cache.set(node, found);
  return found;
}

/** One step from one node, in document order. */
function take(step: Step, from: DomNode, focus: Focus): DomNode[] {
  const axis = axisOf(step);
  const chosen = (nodes: DomNode[]) => filter(passing(nodes, step, focus), step.predicates, focus);
  const self = axis.endsWith("self") ? [from] : [];
  if (axis === "attribute") return chosen(from.attributes);
  if (axis === "child") return chosen(from.children);
  if (axis.startsWith("descendant")) return chosen([...self, ...descendantsOf(from)]);
  if (isInward(step)) return chosen(self);

  const top = from.ownerDocument.firstChild;
  const outside = (node: DomNode) => (node === top && node.copy.exit?.()) || node;
  if (axis === "parent") return chosen(ancestorsOf(outside(from)).slice(0, 1));
  if (!axis.startsWith("ancestor")) return beside(step, outside(from), focus);
  // The page's elements count only where none of the item's own passes.
  const own = [...self, ...ancestorsOf(from)];
  const found = chosen(own);
  const exit = found.length === 0 && from.copy.exit?.();
  return (exit ? chosen([...own.slice(0, -1), ...ancestorsOf(exit)]) : found).reverse();
}

/** The four axes that run forwards or backwards from a node. */
function beside(step: Step, from: DomNode, focus: Focus): DomNode[] {
  const [axis, { predicates }] = [axisOf(step), step];
  const isSibling = axis.endsWith("sibling");
  const holder = isSibling ? from.nodeType !== ATTRIBUTE && from.parentNode : from.ownerDocument;
  if (!holder) return [];
  // Up to the first predicate that counts positions, a node passes or fails whichever item asks.
  const counts = (term: Term) =>
    /\b(?:position|last)\(/.test(`${term}`) || term.evaluate(focusOn(from, 1, 1, focus)).num !== undefined;
  const split = predicates.some(counts) ? predicates.findIndex(counts) : predicates.length;
  const pool = cached(step, holder, () => {
    const all = isSibling ? holder.children : descendantsOf(holder);
    return filter(passing(all, step, focus), predicates.slice(0, split), focus);
  });
  const firstAfter = (order: number) => firstIndex(pool, (node) => node.order > order);
  if (axis.startsWith("following")) return filter(pool.slice(firstAfter(from.end)), predicates.slice(split), focus);

  const before = pool.slice(0, firstAfter(from.order - 1));
  for (const { order } of ancestorsOf(from))
    if (pool[firstAfter(order - 1)]?.order === order) before.splice(firstAfter(order - 1), 1);
  return filter(before.reverse(), predicates.slice(split), focus).reverse();
}

/** Nearest first. */
const ancestorsOf = ({ parentNode }: DomNode): DomNode[] =>
  parentNode ? [parentNode, ...ancestorsOf(parentNode)] : [];

const descendantsOf = ({ copy, order, end }: DomNode) =>
  copy.nodes.slice(order + 1, end + 1).filter(({ nodeType }) => nodeType !== ATTRIBUTE);

/** Those that pass the step's node test. Letter case counts only in a name that an XML document writes in two ways. */
function passing(nodes: DomNode[], step: Step, focus: Focus): DomNode[] {
  const { name = "", localName } = step.nodeTest;
  if (!localName) return nodes.filter((node) => step.nodeTest.matches(node, focus));
  const [type, kind] =
    axisOf(step) === "attribute" ? [ATTRIBUTE, "attributes" as const] : [ELEMENT, "elements" as const];
  const spellings = nodes[0]?.copy.vocabulary?.[kind];
  const wanted = spellings?.get(name) ?? spellings?.get(name.toLowerCase()) ?? xmlName(name.toLowerCase());
  return nodes.filter(({ nodeName, nodeType }) => nodeName === wanted && nodeType === type);
}

export function filter(all: DomNode[], predicates: readonly Term[], focus: Focus): DomNode[] {
  return predicates.reduce((nodes, predicate) => {
    // "[1]", "[position() < 3]" and "[last()]" need not be asked of a whole list.
    const [, last, most] = /^\(?(?:(last\(\))|(?:position\(\) [<=]+ )?(\d+))\)?$/.exec(`${predicate}`) ?? [];
    if (last) return nodes.slice(-1);
    return (most ? nodes.slice(0, Number(most)) : nodes).filter((node, at) => {
      const value = predicate.evaluate(focusOn(node, at + 1, nodes.length, focus));
      return value.num === undefined ? value.booleanValue() : value.num === at + 1;
    });
  }, all);
}

const focusOn = (contextNode: DomNode, contextPosition: number, contextSize: number, focus: Focus) =>
  Object.assign(focus.clone(), { contextNode, contextPosition, contextSize });
