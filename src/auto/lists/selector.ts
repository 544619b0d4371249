/** Writes the cheapest selector that finds the given elements and no others. */
import { compile } from "css-select";
import { memo } from "../../base/memo.ts";
import { textOf } from "../../html/text.ts";
import {
  type AnyNode,
  childElements,
  closest,
  type Element,
  elementsIn,
  isTag,
  type ParentNode,
} from "../../html/tree.ts";
import { isHeading } from "../../layout/cues.ts";
import { classesOf } from "../../layout/layout.ts";
import { isPassing, type Name, sharedNames, tagOf } from "./names.ts";

export interface Selector {
  css: string;
  cost: number;
  /** It finds nothing but what it should. */
  exact: boolean;
}

/** A page's elements, by tag; `*` has them all. */
export type Index = Map<string, Element[]>;

const LEVELS = 16;
const NAMES_PER_LEVEL = 3;
/** With no telling name, a selector is likely to match on the site's login and error pages too. */
const VAGUENESS = 5;
const ADRIFT = 10;
const POSITION = 8;
export const LAST_RESORT = 20;
/** The classes of these tell of the visitor's browser and session. */
const WHOLE_PAGE = /^(?:html|body)\W/;
const ADDRESS_PART = /(?<!\/)\/[a-z_-]{1,30}\/|\b[a-z_-]{1,30}\.[a-z]{3,4}\?|\.pdf$/gi;

export function indexOf(root: ParentNode): Index {
  const all = elementsIn([root]);
  const index: Index = new Map([["*", all]]);
  for (const element of all) {
    if (!index.has(element.name)) index.set(element.name, []);
    index.get(element.name)?.push(element);
  }
  return index;
}

/** `allowed` holds the wanted elements, and any others that the selector may find. */
export function writeSelector(wanted: Element[], allowed: ReadonlySet<Element>, index: Index): Selector {
  const [first] = wanted;
  const sameTag = first && wanted.every(({ name }) => name === first.name);
  const others = (index.get(sameTag ? tagOf(first) : "*") ?? []).filter((element) => !allowed.has(element));
  const levels = ancestry(wanted, index.get("*")?.[0]);
  const contexts = contextsOf(levels);

  const options = sharedNames(wanted)
    .slice(0, NAMES_PER_LEVEL + 1)
    .flatMap((subject) => {
      const rivals = others.filter(test(subject.css));
      const vagueness = (context: Name) => (subject.telling || context.telling ? 0 : VAGUENESS);
      return contexts.map((context) => {
        const css = context.css + subject.css;
        const cost = context.cost + subject.cost + vagueness(context) + (isAdrift(css) ? ADRIFT : 0);
        return { css, cost, rivals };
      });
    })
    .sort((a, b) => a.cost - b.cost);

  let best: Selector = { css: "*", cost: Number.POSITIVE_INFINITY, exact: false };
  let filters: Name[] | undefined;
  // Most options leave the same strays, and a filter may have to search all that they hold.
  const filterFor = new Map<string, Name | undefined>();
  const places = new Map(others.map((element, at) => [element, at]));
  const fitsAll = memo((css: string) => wanted.every(test(css)));
  let fewest = Number.POSITIVE_INFINITY;
  for (const { css, cost, rivals } of options) {
    if (best.exact && cost >= best.cost) break;
    const strays = rivals.filter(test(css));
    if (!strays.length) return { css, cost, exact: true };
    filters ??= requirements(wanted);
    const key = strays.map((stray) => places.get(stray)).join();
    if (!filterFor.has(key)) {
      const choices = [...filters, ...exclusions(strays, wanted)].sort((a, b) => a.cost - b.cost);
      filterFor.set(
        key,
        choices.find(({ css }) => fitsAll(css) && !strays.some(test(css))),
      );
    }
    const filter = filterFor.get(key);
    if (filter && (!best.exact || cost + filter.cost < best.cost))
      best = { css: css + filter.css, cost: cost + filter.cost, exact: true };
    else if (!best.exact && strays.length < fewest) [best, fewest] = [{ css, cost, exact: false }, strays.length];
  }
  return best.exact || !wanted.length ? best : narrowed(best, wanted, others);
}

/** Where no one filter shuts all strays out, two may shut out most. Each could shut out a new item too. */
function narrowed({ css, cost }: Selector, wanted: Element[], others: Element[]): Selector {
  let strays = others.filter(test(css));
  const many = wanted.length / 10;
  if (strays.length <= many) return { css, cost, exact: false };
  const filters = [...requirements(wanted).map((filter) => filter.css), ...lastResorts(wanted)].filter((filter) =>
    wanted.every(test(filter)),
  );
  for (let round = 0; round < 2 && strays.length > many; round++) {
    const [best] = filters
      .map((filter) => ({ filter, left: strays.filter(test(filter)) }))
      .sort((a, b) => a.left.length - b.left.length);
    if (!best || best.left.length > strays.length / 2) break;
    [css, cost, strays] = [css + best.filter, cost + LAST_RESORT, best.left];
  }
  return { css, cost, exact: !strays.length };
}

/** Nothing but tags, which any list that the page gains tomorrow may have too, unless they start at a fixed place. */
function isAdrift(css: string): boolean {
  return /^[a-z\d *>]+$/.test(css) && !/^(?:body|aside|nav|header|footer) >|\b(?:main|article)\b/.test(css);
}

function test(css: string): (element: Element) => boolean {
  return compile<AnyNode, Element>(css, { pseudos: { "nth-of-type": isNthOfType } });
}

/** The library counts all earlier siblings, which for each item of a long list is quadratic. This stops at the nth. */
function isNthOfType(element: Element, position?: string | null): boolean {
  let left = Number(position) - 1;
  for (let at = element.prev; at && left >= 0; at = at.prev) if (isTag(at) && at.name === element.name) left--;
  return left === 0;
}

/** The elements' parents, then their grandparents, and so on while all of them have one. */
function ancestry(elements: Element[], top: Element | undefined): Element[][] {
  const levels: Element[][] = [];
  for (let level = elements; levels.length < LEVELS && !level.some((element) => element === top); ) {
    const parents = [...new Set(level.map(({ parent }) => parent))];
    if (!parents.every((parent): parent is Element => !!parent && isTag(parent))) break;
    level = parents;
    levels.push(level);
  }
  return levels;
}

/** What may stand before the subject: nothing, its parent, an ancestor, both, or the whole path from an ancestor. */
function contextsOf(levels: Element[][]): Name[] {
  const contexts: Name[] = [{ css: "", cost: 0, telling: false }];
  const named = levels.map((level) => sharedNames(level).filter(({ css }) => !WHOLE_PAGE.test(css)));
  const [parent] = named[0] ?? [];
  const addAncestor = (name: Name, height: number) => {
    const above = { ...name, cost: name.cost + height / 4 };
    contexts.push(join(above, " ", { css: "", cost: 0.5, telling: false }));
    if (parent && height > 1) contexts.push(join(above, " ", join(parent, " > ")));
  };
  let path: Name = { css: "", cost: 0, telling: false };
  for (const [height, level] of levels.entries()) {
    const choices = named[height]?.slice(0, NAMES_PER_LEVEL) ?? [];
    for (const name of choices) {
      contexts.push(join(name, " > ", path));
      if (height && name.telling) addAncestor(name, height);
    }
    const [only] = level;
    if (only && level.length === 1) contexts.push(join(positionOf(only), " > ", path));
    else for (const name of namesOfEnclosing(level)) addAncestor(name, height);
    const [step = { css: "*", cost: 3, telling: false }] = choices;
    path = join({ ...step, cost: step.cost / 2 + 0.3 }, " > ", path);
  }
  return contexts;
}

/** Where the wanted elements lie at two depths, one of a level's elements may hold the other. */
function namesOfEnclosing(level: Element[]): Name[] {
  if (level.length > 4) return [];
  const outer = level.find((one) => level.every((other) => closest(other, (element) => element === one)));
  return outer ? sharedNames([outer]).filter(({ css, telling }) => telling && !WHOLE_PAGE.test(css)) : [];
}

function join(outer: Name, combinator: string, inner?: Name): Name {
  return {
    css: outer.css + combinator + (inner?.css ?? ""),
    cost: outer.cost + (inner?.cost ?? 0),
    telling: outer.telling || !!inner?.telling,
  };
}

function positionOf(element: Element): Name {
  const twins = element.parent ? childElements(element.parent).filter(({ name }) => name === element.name) : [];
  const [name] = element.parent && isTag(element.parent) ? sharedNames([element.parent]) : [];
  const css = `${name ? `${name.css} > ` : ""}${tagOf(element)}:nth-of-type(${twins.indexOf(element) + 1})`;
  return { css, cost: POSITION + (name?.cost ?? 0), telling: !!name?.telling };
}

/** What the first item has and every other should have too: a link, and its heading. Never a picture or a badge. */
function requirements(wanted: Element[]): Name[] {
  const inside = elementsIn(wanted[0]?.children ?? []).slice(0, 60);
  const isLink = (element: Element) => element.name === "a" && !!element.attribs.href;
  const isAllBold = (element: Element) =>
    /^(?:b|strong)$/.test(element.name) && textOf([element]) === textOf(wanted.slice(0, 1));
  const titles = inside.filter((each) => isHeading(each) || (isLink(each) && textOf([each])) || isAllBold(each));
  const options = [
    { css: "a[href]", cost: 1.5 },
    { css: "td", cost: 2 },
    // A pager or a heading that spans the table has fewer cells.
    { css: "> td + td", cost: 3 },
    ...titles.slice(0, 4).flatMap((element) => {
      const [name] = sharedNames([element]);
      const parent = element.parent && isTag(element.parent) && !wanted.includes(element.parent) && element.parent;
      const [outer] = parent ? sharedNames([parent]) : [];
      return [
        { css: tagOf(element), cost: 2.2 },
        { css: `> ${tagOf(element)}`, cost: 2.6 },
        ...(name ? [{ css: name.css, cost: 2 + name.cost }] : []),
        ...(outer ? [{ css: `${outer.css} > ${tagOf(element)}`, cost: 2.2 + outer.cost }] : []),
      ];
    }),
  ];
  return [...new Map(options.map(({ css, cost }) => [css, { css: `:has(${css})`, cost, telling: false }])).values()];
}

/** Where the first item's links lead, or any part of it. */
function lastResorts([first]: Element[]): string[] {
  const inside = elementsIn(first?.children ?? []).slice(0, 30);
  const addresses = inside.flatMap(({ attribs }) => attribs.href?.match(ADDRESS_PART) ?? []).slice(0, 6);
  const parts = inside.flatMap((part) => (part.name === "img" ? [] : sharedNames([part]).slice(0, 1)));
  const options = [...parts.map(({ css }) => css), ...addresses.map((part) => `a[href*="${part}"]`)];
  return [...new Set(options)].map((css) => `:has(${css})`);
}

/** What marks the strays and perhaps no item. */
function exclusions(strays: Element[], wanted: Element[]): Name[] {
  if (strays.length > wanted.length) return [];
  const used = new Set(wanted.flatMap(classesOf));
  const marks = new Set(strays.map((stray) => classesOf(stray).find((name) => !used.has(name) && !isPassing(name))));
  const contents = elementsIn(strays[0]?.children ?? []).slice(0, 4);
  const options = [
    { css: ':not(:has([rel~="sponsored"]))', cost: 3 },
    ...contents
      .flatMap((part) => sharedNames([part]).slice(0, 1))
      .map(({ css, cost }) => ({ css: `:not(:has(${css}))`, cost: 4 + cost })),
  ];
  const starts = new Set(strays.map(({ attribs }) => /^(?:[?/]|\.\.)/.exec(attribs.href ?? "")?.[0]));
  if (!starts.has(undefined))
    options.push({ css: `:not(${[...starts].map((start) => `[href^="${start}"]`).join(", ")})`, cost: 4 });
  if (!marks.has(undefined) && marks.size <= 3)
    options.push({ css: `:not(${[...marks].map((name) => `.${name}`).join(", ")})`, cost: 1.5 + marks.size });
  return options.map((option) => ({ ...option, telling: false }));
}
