/** The simple selectors that could name an element, each with a cost: the cheaper, the likelier it is to last. */
import { childElements, classesOf, type Element, names } from "../../html/tree.ts";

export interface Name {
  css: string;
  cost: number;
  /** It is specific to a part of the site, unlike a bare tag or a grid's class. */
  telling: boolean;
}

const IDENTIFIER = /^-?[a-z_][\w-]*$/i;
const LONGEST_NAME = 80;
const LANDMARKS = names("main article");
const ATTRIBUTES = ["itemprop", "itemtype", "data-testid", "data-test", "data-component", "role"];

/** Classes that the next item need not have: a number, topic, position or state. */
const PASSING =
  /\d{3}|(?:post|item|node|id|page|row|article|product)[-_]?\d|^(?:category|tag|author|format|status|product_(?:cat|tag)|product-type|topic|has|is|no|with)[-_]|(?:^|[-_])(?:odd|even|first|last|alt|active|current|selected|new|sticky|pinned|(?:un)?read|(?:in|outof)stock|sale|(?:lazy)?loaded|visible|animated?|init\w*|taxable|purchasable|open)$/i;
/** Made by a build tool, and so changed by the site's next release. */
const GENERATED =
  /^(?:css|sc|jsx|svelte|astro|emotion|ng|jss)-|\d[a-z]+\d|[a-z]\d+[a-z]{2}|[a-z][A-Z]{2}|[A-Z]{2}[a-z]|[A-Z][a-z][A-Z]|__(?=[\w-]{5}$).*[A-Z\d]/;
/** Utility and grid classes, which any part of a site may have. */
const STYLING =
  /^(?:[sml]\d+$|-?[mp][trblxyse]?-|(?:margin|padding|js|col|span|grid|flex|gap|[wh]|d|text|bg|border|rounded|shadow|space|justify|items|align|font|min|max|overflow|divide|transition|duration|small|medium|large|lg|md|sm|xs|pure|uk|z)(?:$|[-\d])|(?:row|container(?:-fluid)?|wrap(?:per)?|inner|clearfix|cf|group|relative|absolute|block|columns?|cell|left|right|hidden)$)/;
/** What a framework calls any box, a login form's too. */
const COMMONPLACE =
  /^(?:card(?:-body)?|item|box|panel|media|tile|content|section|list(?:-group)?(?:-item)?|table|title)$/i;
const AN_ITEM = /^(?:post|row|article|story|product|result|event|job|thread|topic|episode)$/;
const OF_ITEMS =
  /post|item|row|card|article|story|product|result|teaser|event|job|thread|topic|episode|news|list|feed|release|blog/i;
/** A CSS module's name: the component's, then a hash. */
const MODULE = /^([a-zA-Z][a-zA-Z\d-]*_{1,2}[a-zA-Z][\w-]*?__)(?=.*[A-Z\d])_?[\w-]{5,6}$/;

export function tagOf({ name }: Element): string {
  return IDENTIFIER.test(name) ? name : "*";
}

/** The element's siblings of the same tag, itself included. */
export const siblingsOfType = ({ name, parent }: Element) =>
  (parent ? childElements(parent) : []).filter((each) => each.name === name);

export const byPosition = (element: Element) =>
  `${tagOf(element)}:nth-of-type(${siblingsOfType(element).indexOf(element) + 1})`;

/** The names that fit every one of the elements, cheapest first. */
export function sharedNames(elements: readonly Element[]): Name[] {
  const [first] = elements;
  if (!first) return [];
  const tag = elements.every(({ name }) => name === first.name) ? tagOf(first) : "*";
  const prefix = tag === "*" ? "" : tag;
  const isShared = (attribute: string) => elements.every((e) => e.attribs[attribute] === first.attribs[attribute]);
  const found: Name[] = [
    { css: tag, cost: LANDMARKS.has(tag) ? 1.5 : tag === "div" || !prefix ? 3 : 2, telling: tag === "main" },
  ];

  found.push(...classNames(elements, prefix));
  const { id } = first.attribs;
  if (id && IDENTIFIER.test(id) && isShared("id"))
    found.push({ css: `#${id}`, cost: costOf(id) + (/\d/.test(id) ? 3 : -0.1), telling: true });
  for (const attribute of ATTRIBUTES) {
    const value = first.attribs[attribute];
    if (value && /^[a-z][a-z_:/. -]*$/i.test(value) && isShared(attribute))
      found.push({ css: `${prefix}[${attribute}="${value}"]`, cost: 2.4, telling: attribute !== "role" });
  }
  return found.filter(({ cost }) => cost < Number.POSITIVE_INFINITY).sort((a, b) => a.cost - b.cost);
}

function costOf(name: string): number {
  if (name.length > LONGEST_NAME) return Number.POSITIVE_INFINITY;
  if (GENERATED.test(name)) return 7;
  if (PASSING.test(name)) return Number.POSITIVE_INFINITY;
  if (STYLING.test(name)) return 3.5;
  return (OF_ITEMS.test(name) ? 1 : 1.6) + (/\d|--/.test(name) ? 2 : 0) + name.length / 100;
}

function classNames(elements: readonly Element[], prefix: string): Name[] {
  const lists = [...new Map(elements.map((element) => [element.attribs.class, element])).values()].map(classesOf);
  const classes = (lists[0] ?? [])
    .filter((name) => name.length <= LONGEST_NAME && lists.every((list) => list.includes(name)))
    .slice(0, 12);
  return classes.flatMap((name, at) => {
    const [, stem] = MODULE.exec(name) ?? [];
    if (stem) return { css: `${prefix}[class*="${stem}"]`, cost: 2.5, telling: true };
    if (!IDENTIFIER.test(name)) return [];
    // The first class says what an element is. Later ones tend to say how, which the next item need not share.
    const isVariant = classes.some((other) => name.startsWith(`${other}-`));
    const isTrait = !OF_ITEMS.test(name) && classes.slice(0, at).some((other) => !STYLING.test(other));
    const cost = AN_ITEM.test(name) ? 0.9 : costOf(name) + at / 20 + (isVariant || isTrait ? 2 : 0);
    return { css: `${prefix}.${name}`, cost, telling: !STYLING.test(name) && !COMMONPLACE.test(name) };
  });
}
