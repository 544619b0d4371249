/** What a page declares for search engines and link previews, all in the form of JSON-LD. */

import { textOf } from "../html/text.ts";
import { closest, type Element } from "../html/tree.ts";
import { isLinkedData } from "../layout/cues.ts";
import { priceTextOf } from "../layout/prices.ts";
import { numbersIn } from "../model/numbers.ts";
import { isThing, type Thing, thingsOf } from "./lists/linked-data.ts";

const KEYS =
  `@type @id name image url sku offers hasVariant itemOffered itemCondition availability price lowPrice highPrice
  minPrice maxPrice priceCurrency priceSpecification priceType`.split(/\s+/);
const SPELLINGS = new Map(KEYS.map((key) => [key.toLowerCase(), key]));
const DEEPEST = 12;

/** The things of each kind of declaration, the most trusted kind first. */
export function declarationsIn(elements: readonly Element[]): Thing[][] {
  const kinds = [thingsOf(elements.filter(isLinkedData)), microdataIn(elements), [openGraphIn(elements)]];
  return respelt(kinds, 0) as Thing[][];
}

/** Shops write these keys in any letter case. */
function respelt(value: unknown, depth: number): unknown {
  if (depth > DEEPEST || !isThing(value)) return value;
  if (Array.isArray(value)) return value.map((each) => respelt(each, depth + 1));
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [SPELLINGS.get(key.toLowerCase()) ?? key, respelt(each, depth + 1)]),
  );
}

/** The top-level microdata items and the page's `mainEntity`, in the form of JSON-LD. */
function microdataIn(elements: readonly Element[]): Thing[] {
  const things = new Map<Element | undefined, Thing>();
  const tops: Thing[] = [];
  for (const element of elements) {
    const { itemscope, itemtype, itemprop, content, href, src } = element.attribs;
    const isScope = itemscope !== undefined;
    if (isScope) things.set(element, { "@type": itemtype });
    const owner =
      itemprop && things.get(element.parent ? closest(element.parent, (each) => things.has(each)) : undefined);
    if (isScope && (!owner || itemprop === "mainEntity")) tops.push(things.get(element) as Thing);
    for (const name of owner ? itemprop.split(/\s+/) : []) {
      const isAddress = element.name === "link" || /^(?:url|image|availability|itemCondition)$/.test(name);
      const value = things.get(element) ?? content ?? (isAddress ? (href ?? src) : undefined) ?? shownBy(element, name);
      if (owner && Array.isArray(owner[name])) owner[name].push(value);
      else if (owner) owner[name] = [value];
    }
  }
  return tops;
}

const shownBy = (element: Element, name: string) =>
  /price$/i.test(name) ? numbersIn(priceTextOf([element]))[0] : textOf([element]);

function openGraphIn(elements: readonly Element[]): Thing {
  const tags = elements.filter(({ name }) => name === "meta");
  const meta = (...keys: string[]) =>
    keys
      .map((key) => tags.find(({ attribs }) => (attribs.property ?? attribs.name) === key)?.attribs.content)
      .find(Boolean);
  const offers = {
    // Shops write it as their pages do, as in "1.299".
    price: numbersIn(meta("product:sale_price:amount", "product:price:amount", "og:price:amount") ?? ""),
    priceCurrency: meta("product:price:currency", "og:price:currency"),
    availability: meta("product:availability", "og:availability"),
  };
  return { "@type": "Product", name: meta("og:title"), image: meta("og:image"), offers };
}
