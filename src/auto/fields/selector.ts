/** Writes the selector that finds a part in its own item, and the same part in as many other items as possible. */
import { compileSelector } from "../../html/select.ts";
import { type Element, isTag } from "../../html/tree.ts";
import { byPosition, sharedNames, siblingsOfType, tagOf } from "../lists/names.ts";

const MOST_PEERS = 40;
const LEVELS = 6;
/** The cost of naming an element by its position, on the scale of `sharedNames`. */
const POSITION = 6;
/** A selector that finds several parts of an item is right only while they keep their order. */
const LOOSENESS = 3.5;

/** One item's elements, as the page's own. */
export interface ItemElements {
  roots: Element[];
  elements: Element[];
}

type Option = { css: string; cost: number };

export function partSelector(target: Element, own: ItemElements, members: readonly ItemElements[]): string | undefined {
  const peers = members.slice(0, MOST_PEERS);
  const isAlike = likenessTo(target, own, peers);
  const reach = (css: string) =>
    peers.reduce((sum, peer) => {
      const match = firstMatch(css, peer);
      // Finding nothing in an item leaves its field to inference, which is better than finding the wrong thing.
      return match ? sum + (isAlike(match, peer) ? 1 : -1) : sum;
    }, 0);
  const isLoose = (css: string) =>
    [own, ...peers].some(({ roots, elements }) => elements.filter(compileSelector(css, roots)).length > 1);
  return optionsFor(target, own)
    .filter(({ css }) => firstMatch(css, own) === target)
    .map(({ css, cost }) => ({ css, cost: cost + (isLoose(css) ? LOOSENESS : 0), reach: reach(css) }))
    .sort((a, b) => b.reach - a.reach || a.cost - b.cost)[0]?.css;
}

function firstMatch(css: string, { roots, elements }: ItemElements): Element | undefined {
  return elements.find(compileSelector(css, roots));
}

/** The element and those around it, up to its item's root. */
function pathOf(element: Element, member: ItemElements): Element[] {
  const { parent } = element;
  return member.roots.includes(element) || !parent || !isTag(parent) ? [element] : [element, ...pathOf(parent, member)];
}

/** A part is known by a name that other items use too, or else by the tags around it. */
function likenessTo(target: Element, own: ItemElements, peers: ItemElements[]) {
  const shared = sharedNames([target]).find(
    ({ css, telling }) => telling && peers.some((peer) => peer !== own && firstMatch(css, peer)),
  );
  // Its parent counts too, unless that is the item's root.
  const depth = pathOf(target, own).length > 2 ? 2 : 1;
  const shape = (element: Element, member: ItemElements) =>
    pathOf(element, member)
      .slice(0, depth)
      .map(({ name }) => name.replace(/^h\d$/, "h"))
      .join(" ");
  return (element: Element, member: ItemElements) =>
    shared ? compileSelector(shared.css, [])(element) : shape(element, member) === shape(target, own);
}

function optionsFor(target: Element, own: ItemElements): Option[] {
  const [, ...ancestors] = pathOf(target, own);
  const subjects = stepsTo(target, own);
  const options = [...subjects];
  for (const [height, ancestor] of ancestors.slice(0, LEVELS).entries()) {
    for (const outer of stepsTo(ancestor, own))
      for (const { css, cost } of subjects) {
        options.push({ css: `${outer.css} ${css}`, cost: outer.cost + cost + height / 4 });
        if (height === 0) options.push({ css: `${outer.css} > ${css}`, cost: outer.cost + cost + 0.1 });
      }
  }
  const steps = pathOf(target, own).map((each) => stepsTo(each, own).at(-1)?.css);
  return [...options, { css: steps.reverse().join(" > "), cost: 100 }];
}

/** The ways to name one element, of which the last is by its position. */
function stepsTo(element: Element, { roots }: ItemElements): Option[] {
  const names = sharedNames([element]).slice(0, 4);
  if (roots.includes(element)) {
    // A root's place among its siblings differs from item to item, but its place in the item does not.
    const before = roots.slice(0, roots.indexOf(element));
    return [...names, { css: `${before.map(() => ":scope + ").join("")}:scope`, cost: POSITION }];
  }
  const isLast = siblingsOfType(element).slice(1).at(-1) === element;
  const last = isLast ? [{ css: `${tagOf(element)}:last-of-type`, cost: POSITION + 1 }] : [];
  return [...names, ...last, { css: byPosition(element), cost: POSITION }];
}

/** The plainest selector that finds this element of a page and no other. */
export function soleSelector(target: Element, page: ItemElements): string | undefined {
  const isSole = ({ css }: Option) => {
    const [found, other] = page.elements.filter(compileSelector(css, page.roots));
    return found === target && !other;
  };
  return optionsFor(target, page)
    .sort((a, b) => a.cost - b.cost)
    .find(isSole)?.css;
}
