/**
 * The steps of a path that may leave its item. The library lists and sorts all of an item's siblings to find the next
 * one, which is cubic over a list. Here they are listed once for all items, and read only as far as they are needed.
 */
import type { Element as XmlElement, Node as XmlNode } from "@xmldom/xmldom";
import { firstIndex } from "../../base/binary-search.ts";
import { copyHolding, placeOf } from "./xpath-copy.ts";

/** These three are the library's own objects. */
export interface Focus {
  contextNode: XmlNode;
  expressionContextNode: XmlNode;
  contextPosition: number;
  contextSize: number;
  clone(): Focus;
}

export interface Term {
  evaluate(focus: Focus): { booleanValue(): boolean; num?: number };
}

export interface Step {
  axis: number;
  nodeTest: { matches(node: XmlNode, focus: Focus): boolean };
  predicates: Term[];
}

/** As the library numbers them. */
const AXES = `ancestor ancestor-or-self attribute child descendant descendant-or-self following following-sibling
  namespace parent preceding preceding-sibling self`.split(/\s+/);
const axisOf = ({ axis }: Step) => AXES[axis] ?? "";
const isInward = (step: Step) => /^(?:attribute|child|descendant|self|namespace)/.test(axisOf(step));

/** Steps with a predicate that looks at the item, so that what they find for one item is not what they find for all. */
export const itemBound = new WeakSet<Step>();

/** What the steps lead to from nodes that are in document order, in that order. */
export function follow(steps: readonly Step[], start: readonly XmlNode[], focus: Focus): Iterable<XmlNode> {
  let nodes: Iterable<XmlNode> = start;
  let isOne = start.length === 1;
  // None of them holds another, so that what lies in each follows what lies in the one before.
  let areApart = isOne;
  for (let at = 0; at < steps.length; at++) {
    const [own, next] = [steps[at] as Step, steps[at + 1]];
    const isAnyDepth = `${own}` === "descendant-or-self::node()" && next && axisOf(next) === "child";
    if (isAnyDepth && areApart) {
      nodes = each(nodes, (node) =>
        remembered(own, next, node, () => sorted(each(take(own, node, focus), (inner) => take(next, inner, focus)))),
      );
      [isOne, areApart] = [false, false];
      at++;
      continue;
    }
    const axis = axisOf(own);
    const found = each(nodes, (node) => take(own, node, focus));
    if (isOne || (areApart && isInward(own))) {
      nodes = found;
      areApart = /^(?:child|attribute|self|parent)$|sibling$/.test(axis);
      isOne &&= axis === "parent" || axis === "self" || /^\(?\d+\)?$/.test(`${own.predicates.at(-1)}`);
    } else {
      const all = sorted(found);
      nodes = all;
      isOne = all.length <= 1;
      areApart = isOne;
    }
    areApart ||= isOne;
  }
  return nodes;
}

function* each(nodes: Iterable<XmlNode>, step: (node: XmlNode) => Iterable<XmlNode>): Iterable<XmlNode> {
  for (const node of nodes) yield* step(node);
}

const orderIn = (node: XmlNode) => placeOf(node)?.order ?? -1;

/** In document order, once each. The nodes of an item stand where the item does in its page. */
export function sorted(nodes: Iterable<XmlNode>): XmlNode[] {
  const all = [...new Set(nodes)];
  const isMixed = all.some((node) => node.ownerDocument !== all[0]?.ownerDocument);
  const outer = (node: XmlNode) => (isMixed ? orderIn(copyHolding(node).exit?.() ?? node) : 0);
  return all.sort((a, b) => outer(a) - outer(b) || orderIn(a) - orderIn(b));
}

const memory = new WeakMap<Step, WeakMap<XmlNode, XmlNode[]>>();

/** What `step` gives at a node of the page, which every item may ask for. It is kept under `key`. */
function remembered(key: Step, step: Step, node: XmlNode, find: () => XmlNode[]): XmlNode[] {
  if (itemBound.has(step) || copyHolding(node).exit) return find();
  const known = memory.get(key) ?? new WeakMap<XmlNode, XmlNode[]>();
  const found = known.get(node) ?? find();
  memory.set(key, known.set(node, found));
  return found;
}

function take(step: Step, from: XmlNode, focus: Focus): Iterable<XmlNode> {
  const axis = axisOf(step);
  const chosen = (nodes: XmlNode[]) =>
    filter(
      nodes.filter((node) => step.nodeTest.matches(node, focus)),
      step.predicates,
      focus,
    );
  if (axis === "descendant-or-self" && step.predicates.length === 0) return chosen(inside(from, axis));
  if (isInward(step)) return remembered(step, step, from, () => chosen(inside(from, axis)));

  const { context, exit } = copyHolding(from);
  const twin = () => exit?.() ?? context;
  if (axis === "parent") return chosen(ancestorsOf(from === context ? twin() : from).slice(0, 1));
  if (!axis.startsWith("ancestor")) return beside(step, from === context ? twin() : from, focus);
  // The item's own elements come first, as they did when an XPath saw nothing else.
  const own = [...(axis === "ancestor" ? [] : [from]), ...ancestorsOf(from)];
  const within = chosen(own);
  if (!exit || within.length > 0) return within.reverse();
  return chosen([...own.filter((node) => node !== context.ownerDocument), ...ancestorsOf(twin())]).reverse();
}

/** Nearest first. */
function ancestorsOf(node: XmlNode): XmlNode[] {
  const parent = node.parentNode ?? (node as { ownerElement?: XmlNode }).ownerElement;
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

function inside(node: XmlNode, axis: string): XmlNode[] {
  if (axis === "attribute") return Array.from((node as XmlElement).attributes ?? []);
  const found = axis.endsWith("self") ? [node] : [];
  const visit = (parent: XmlNode) => {
    for (let child = parent.firstChild; child; child = child.nextSibling) {
      found.push(child);
      if (axis !== "child") visit(child);
    }
  };
  if (axis !== "self" && axis !== "namespace") visit(node);
  return found;
}

function filter(nodes: XmlNode[], predicates: readonly Term[], focus: Focus): XmlNode[] {
  return predicates.reduce(
    (left, predicate) =>
      left.filter((node, at) => {
        const value = predicate.evaluate(focusOn(node, at + 1, left.length, focus));
        return value.num === undefined ? value.booleanValue() : value.num === at + 1;
      }),
    nodes,
  );
}

const focusOn = (contextNode: XmlNode, contextPosition: number, contextSize: number, focus: Focus) =>
  Object.assign(focus.clone(), { contextNode, contextPosition, contextSize });

/** The four axes that run forwards or backwards from a node. */
function* beside(step: Step, from: XmlNode, focus: Focus): Iterable<XmlNode> {
  const axis = axisOf(step);
  const holder = axis.endsWith("sibling") ? from.parentNode : from.ownerDocument;
  const place = placeOf(from);
  if (!holder || !place) return;
  // Up to the first predicate that counts, a node passes or fails whichever item asks.
  const counting = step.predicates.findIndex(
    (term) =>
      /^\(?(?:position|last)\(|[^[]\b(?:position|last)\(/.test(`${term}`) ||
      term.evaluate(focusOn(from, 1, 1, focus)).num !== undefined,
  );
  const rest = counting < 0 ? [] : step.predicates.slice(counting);
  const pool = remembered(step, step, holder, () => {
    const all = inside(holder, axis.endsWith("sibling") ? "child" : "descendant");
    const named = all.filter((node) => step.nodeTest.matches(node, focus));
    return filter(named, step.predicates.slice(0, step.predicates.length - rest.length), focus);
  });

  const isForward = axis.startsWith("following");
  const edge = firstIndex(pool, (node) => orderIn(node) > (isForward ? place.end : place.order - 1));
  const [start, end] = isForward ? [edge, pool.length] : [0, edge];
  const ancestors = axis === "preceding" ? ancestorsOf(from) : [];
  function* run(isRising: boolean) {
    for (let at = isRising ? start : end - 1; at >= start && at < end; at += isRising ? 1 : -1)
      if (!ancestors.includes(pool[at] as XmlNode)) yield pool[at] as XmlNode;
  }
  if (rest.length === 0) return yield* run(true);

  const count = `${rest[0]}`.replace(/[()\s]/g, "");
  const most = count === "last" ? 1 : Number(/^(?:position(?:<=?|=))?(\d+)$/.exec(count)?.[1] ?? pool.length);
  const nearest: XmlNode[] = [];
  for (const node of run(count === "last" ? !isForward : isForward)) if (nearest.push(node) >= most) break;
  const found = filter(nearest, rest, focus);
  yield* isForward ? found : found.reverse();
}
