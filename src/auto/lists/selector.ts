/** Writes the cheapest selector that finds the given elements and no others. */
import { compile } from "css-select";
import { groupBy } from "../../base/groups.ts";
import { memo } from "../../base/memo.ts";
import { textOf } from "../../html/text.ts";
import { type AnyNode, type Element, elementsIn, isTag, type ParentNode } from "../../html/tree.ts";
import { isHeading } from "../../layout/cues.ts";
import type { Block } from "../../layout/layout.ts";
import { byPosition, type Name, sharedNames, tagOf } from "./names.ts";

export interface Selector {
  css: string;
  cost: number;
  /** How many elements it finds that it should not. */
  strays: number;
}

type Filter = Omit<Selector, "strays">;

/** A page's elements, by tag; `*` has them all. */
export type Index = Map<string, Element[]>;

const LEVELS = 16;
const NAMES_PER_LEVEL = 3;
/** With no telling name, a selector is likely to match on the site's login and error pages too. */
const VAGUENESS = 5;
const UNANCHORED = 10;
const POSITION = 8;
const LAST_RESORT = 20;
/** A folder, a script's name, or a document's extension. */
const ADDRESS_PART = /(?<!\/)\/[a-z_-]{1,30}\/|\b[a-z_-]{1,30}\.[a-z]{3,4}\?|\.pdf$/gi;
/** Their classes depend on the visitor's browser and session. */
const WHOLE_PAGE = /^(?:html|body)\W/;

export function elementsByTag(root: ParentNode): Index {
  const all = elementsIn([root]);
  return new Map([...groupBy(all, ({ name }) => name), ["*", all]]);
}

/** The selector may also find the `allowed` blocks. Where none is exact, it is the one with the fewest strays. */
export function writeSelector(blocks: Block[], allowed: Block[], index: Index): Selector {
  const wanted = blocks.map(({ element }) => element);
  const own = new Set([...blocks, ...allowed].map(({ element }) => element));
  const [first] = wanted;
  const sameTag = first && wanted.every(({ name }) => name === first.name);
  const others = (index.get(sameTag ? tagOf(first) : "*") ?? []).filter((element) => !own.has(element));
  const levels = ancestry(wanted, index.get("*")?.[0]);
  const contexts = contextsOf(levels);

  const options = sharedNames(wanted)
    .slice(0, NAMES_PER_LEVEL + 1)
    .flatMap((subject) => {
      const rivals = others.filter(test(subject.css));
      const vagueness = (context: Name) => (subject.telling || context.telling ? 0 : VAGUENESS);
      return contexts.map((context) => {
        const css = context.css + subject.css;
        const cost = context.cost + subject.cost + vagueness(context) + (isUnanchored(css) ? UNANCHORED : 0);
        return { css, cost, rivals };
      });
    })
    .sort((a, b) => a.cost - b.cost);

  // Most options leave the same strays, and a filter may have to search all that they hold.
  const passes = memo((css: string) => memo(test(css)));
  let required: Filter[] | undefined;
  let best: Selector = { css: "*", cost: Number.POSITIVE_INFINITY, strays: Number.POSITIVE_INFINITY };
  for (const { css, cost, rivals } of options) {
    if (!best.strays && cost >= best.cost) break;
    const strays = rivals.filter(test(css));
    if (!strays.length) return { css, cost, strays: 0 };
    if (strays.length < best.strays) best = { css, cost, strays: strays.length };
    required ??= requirements(wanted).filter((filter) => wanted.every(passes(filter.css)));
    for (const filter of required) {
      const left = strays.filter(passes(filter.css)).length;
      if ((left - best.strays || cost + filter.cost - best.cost) < 0)
        best = { css: css + filter.css, cost: cost + filter.cost, strays: left };
    }
  }
  return best;
}

/** Whether it is only tags with no fixed start, and so may match any list that the page gains later. */
function isUnanchored(css: string): boolean {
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
    const [step = { css: "*", cost: 3, telling: false }] = choices;
    path = join({ ...step, cost: step.cost / 2 + 0.3 }, " > ", path);
  }
  return contexts;
}

function join(outer: Name, combinator: string, inner?: Name): Name {
  return {
    css: outer.css + combinator + (inner?.css ?? ""),
    cost: outer.cost + (inner?.cost ?? 0),
    telling: outer.telling || !!inner?.telling,
  };
}

function positionOf(element: Element): Name {
  const [name] = element.parent && isTag(element.parent) ? sharedNames([element.parent]) : [];
  const css = `${name ? `${name.css} > ` : ""}${byPosition(element)}`;
  return { css, cost: POSITION + (name?.cost ?? 0), telling: !!name?.telling };
}

/** What the first item has and every other should have too: a link, and its heading. Never a picture or a badge. */
function requirements(wanted: Element[]): Filter[] {
  const isTitle = (part: Element) => isHeading(part) || (/^(?:a|b|strong)$/.test(part.name) && !!textOf([part]));
  const titles = elementsIn(wanted[0]?.children ?? [], isTitle).slice(0, 4);
  const folders = elementsIn(wanted[0]?.children ?? []).flatMap(
    ({ attribs }) => attribs.href?.match(ADDRESS_PART) ?? [],
  );
  const has = (css: string, cost: number) => ({ css: `:has(${css})`, cost });
  return [
    has("a[href]", 1.5),
    ...folders.slice(0, 4).map((part) => has(`a[href*="${part}"]`, LAST_RESORT)),
    ...titles.flatMap((title) => [has(tagOf(title), 2.2), has(`> ${tagOf(title)}`, 2.6)]),
    ...titles.flatMap((title) => sharedNames([title]).slice(0, 1)).map(({ css, cost }) => has(css, 2 + cost)),
    // A pager spans its table, and so may the title of a record of several lines.
    has("> td + td", 3),
    { css: ":not(:has(> td + td))", cost: 4 },
  ];
}
