/** Spares the work on items that stand on the page exactly as they did last time. */
import { digestBytes } from "../digest.ts";
import { type AnyNode, closest, isTag, isText } from "../html/tree.ts";
import { sourceOf } from "./fragment.ts";
import { chainOf, type Scope } from "./scope.ts";

/** How many peers on either side vote on a changed item's fields. */
const VOTERS = 8;

export interface Marked {
  scope: Scope;
  mark?: string;
}

/** A digest of all that an item is made from. */
export function markOf(scope: Scope): string {
  const { fragment } = scope;
  const [first] = fragment.nodes ?? [];
  const around = first && closest(first, ({ name }) => name === "a")?.attribs.href;
  const inherited = chainOf(scope).map(({ values, categories }) => `${[...values]}\0${categories}`);
  return digestBytes(
    `${fragment.page.base}\0${around}\0${inherited}\0${fragment.nodes ? spell(fragment.nodes) : sourceOf(fragment)}`,
  );
}

function spell(nodes: readonly AnyNode[]): string {
  let text = "";
  for (const node of nodes) {
    if (isText(node)) text += node.data;
    else if (isTag(node)) {
      text += `<${node.name}`;
      for (const name in node.attribs) text += ` ${node.attribs[name]}`;
      text += `>${spell(node.children)}<`;
    }
  }
  return text;
}

/** Each known mark serves once: an item that the page now shows a second time is news. */
export function sortByMarks(items: readonly Marked[], marks: readonly string[] = []) {
  const known = new Set(marks);
  const changed: Marked[] = [];
  const unchanged: string[] = [];
  for (const item of items)
    if (item.mark && known.delete(item.mark)) unchanged.push(item.mark);
    else changed.push(item);
  return { changed, unchanged };
}

/** The items again, with only their neighbours as peers. */
export function amongNeighbours(items: readonly Marked[]): Marked[] {
  const scopes = items.map(({ scope }) => scope);
  const chosen = new Set(scopes);
  const narrowed = new Map<Scope[], Scope[]>();
  for (const peers of new Set(scopes.map((scope) => scope.peers))) {
    const isNear = (index: number) =>
      peers.slice(Math.max(0, index - VOTERS), index + VOTERS + 1).some((peer) => chosen.has(peer));
    narrowed.set(
      peers,
      peers.filter((_, index) => isNear(index)),
    );
  }
  return items.map(({ scope, mark }) => ({
    scope: { ...scope, peers: narrowed.get(scope.peers) ?? scope.peers },
    mark,
  }));
}

/** Whether it takes the page's other dates to read this one: for its year, or for the order of day and month. */
export function leansOnOtherDates(written: string): boolean {
  return !/\d{4}/.test(written) || /(?<!\d)\d\d?[./-] ?\d\d?[./-] ?\d{2}/.test(written);
}
