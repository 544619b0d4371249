/** The price and stock of the product that a page is about, as it declares them for search engines and link previews. */

import { addressOf, asThings, pick, plain, type Thing, thingsOf, typesOf } from "../auto/lists/linked-data.ts";
import { groupBy } from "../base/groups.ts";
import { foldSpaces, textOf, wordsOf } from "../html/text.ts";
import { closest, type Element, elementsIn, type ParentNode } from "../html/tree.ts";
import { canonicalLink, isWebUrl, resolveUrl } from "../html/url.ts";
import { isLinkedData } from "../layout/cues.ts";
import { numbersIn } from "../model/numbers.ts";

export interface Product {
  name?: string;
  image?: string;
  /** `price` and `stock`, and both under the name of each variant. */
  fields: Record<string, string>;
}

interface Offer {
  name?: string;
  prices: number[];
  currency?: string;
  stock?: string;
}

export const IN_STOCK = "in stock";
/** Of a product's variants, the first of these speaks for all. */
const STOCK: [RegExp, string][] = [
  [/^(?:instock|limitedavailability|onlineonly|availablefororder|available)$/, IN_STOCK],
  [/^instoreonly$/, "in shops only"],
  [/^madetoorder$/, "made to order"],
  [/^pre(?:order|sale)$/, "on pre-order"],
  [/^backorder$/, "on back order"],
  [/^(?:outofstock|soldout|oos|reserved|unavailable)$/, "sold out"],
  [/^discontinued$/, "discontinued"],
];
export const STOCK_WORDS = new Set(STOCK.map(([, words]) => words));
const PRODUCT = /(?:^|[\s/:])(?:(?:Individual)?Product(?:Group|Model)?|Vehicle|Car|Book)(?:\s|$)/i;
const FORMER_PRICE = /List|Strikethrough|MSRP|SRP/;

export function productOf(root: ParentNode, url: string | undefined, language = "en"): Product | undefined {
  const elements = elementsIn([root]);
  const heading = textOf(elements.filter(({ name }) => name === "h1").slice(0, 1));
  const declarations = [thingsOf(elements.filter(isLinkedData)), microdataIn(elements), [openGraphIn(elements)]];
  const [product, ...others] = declarations.flatMap((things): Product | [] => {
    const products = ownAmong(things, heading, url);
    const byId = new Map(things.map((thing) => [thing["@id"], thing]));
    const offers = products.flatMap((product) => offersOf(product, byId, products.length > 1));
    const [first = {}] = products;
    const name = (products.length > 1 && heading) || plain(first.name);
    const fields = fieldsOf(offers, name ?? "", language);
    const image = pick(first.image, "url");
    return fields.price || fields.stock
      ? { name, image: [image && resolveUrl(image, url)].find(isWebUrl), fields }
      : [];
  });
  // One declaration may have the price, and another the stock.
  for (const name of ["price", "stock"]) {
    const value = others.find(({ fields }) => fields[name])?.fields[name];
    if (product && value) product.fields[name] ??= value;
  }
  return product;
}

/** A page also declares the products that it recommends, and a category all of its own. Those of one name are variants. */
function ownAmong(things: Thing[], heading: string, url: string | undefined): Thing[] {
  const products = things.filter(
    (thing) => PRODUCT.test(typesOf(thing["@type"])) && (thing.offers || thing.hasVariant),
  );
  const pageOf = (address: string | undefined) => canonicalLink(resolveUrl(address ?? "", url) ?? "").split(/[?#]/)[0];
  const title = wordsOf(heading).toLowerCase();
  const nameOf = (product: Thing) => wordsOf(plain(product.name) ?? "").toLowerCase();
  const isHere = (product: Thing) => !!url && !!addressOf(product) && pageOf(addressOf(product)) === pageOf(url);
  const isNamed = (product: Thing) => !!title && nameOf(product) === title;
  const isVariant = (product: Thing) => !!title && !addressOf(product) && nameOf(product).startsWith(`${title} `);
  const own = [isHere, isNamed, isVariant].map((test) => products.filter(test)).find(({ length }) => length > 0);
  return own ?? (new Set(products.map(nameOf)).size === 1 ? products : []);
}

function offersOf(product: Thing, byId: Map<unknown, Thing>, isVariant: boolean, depth = 0): Offer[] {
  const within = (value: unknown) =>
    depth > 3 ? [] : asThings(value).map((thing) => ({ ...(thing["@id"] ? byId.get(thing["@id"]) : {}), ...thing }));
  const variants = within(product.hasVariant).flatMap((variant) => offersOf(variant, byId, true, depth + 1));
  if (variants.length > 0) return variants;
  return within(product.offers).flatMap((offer) => {
    const parts = offersOf({ ...product, hasVariant: undefined, offers: offer.offers }, byId, isVariant, depth + 1);
    const stated = [
      offer,
      ...within(offer.priceSpecification).filter(({ priceType }) => !FORMER_PRICE.test(`${priceType}`)),
    ]
      .map((each) => ({ each, prices: pricesOf(each) }))
      .find(({ prices }) => prices.length > 0);
    const availability = pick(offer.availability, "@id")?.replace(/^.*[/:]|[\s_-]/g, "");
    const own = {
      name: (isVariant ? plain(product.name) : undefined) ?? plain(offer.name ?? asThings(offer.itemOffered)[0]?.name),
      prices: stated?.prices ?? [],
      currency: pick(stated?.each.priceCurrency ?? offer.priceCurrency, "name"),
      stock: STOCK.find(([names]) => names.test(availability?.toLowerCase() ?? ""))?.[1],
    };
    return parts.length > 0
      ? parts.map((part) => ({ ...part, currency: part.currency ?? own.currency, stock: part.stock ?? own.stock }))
      : own;
  });
}

/** Shops write 0 for a price that they do not tell. */
function pricesOf({ price, lowPrice, highPrice, minPrice, maxPrice }: Thing): number[] {
  const written = lowPrice || minPrice ? [lowPrice, highPrice, minPrice, maxPrice] : [price].flat();
  return written
    .flatMap((each) => (typeof each === "number" || /^\d+\.\d+$/.test(`${each}`) ? Number(each) : numbersIn(`${each}`)))
    .filter((number) => number > 0);
}

function fieldsOf(offers: Offer[], product: string, language: string): Record<string, string> {
  const currency = offers.find(({ prices, currency }) => prices.length > 0 && currency)?.currency;
  const summary = (some: Offer[]) => {
    // What is sold out sets no price while anything else is to be had.
    const open = some.filter(
      ({ stock, prices }) => prices.length > 0 && stock !== "sold out" && stock !== "discontinued",
    );
    const prices = (open.length > 0 ? open : some).flatMap((offer) =>
      (offer.currency ?? currency) === currency ? offer.prices : [],
    );
    const ends = new Set([prices.sort((a, b) => a - b)[0], prices.at(-1)]);
    const price = [...ends].flatMap((end) => (end ? money(end, currency, language) : [])).join("–");
    return { price, stock: STOCK.find(([, words]) => some.some(({ stock }) => stock === words))?.[1] ?? "" };
  };
  const variants = groupBy(
    offers,
    ({ name }) => name?.replace(product, "").replace(/^[\s,:|–—-]+/, "") || name || undefined,
  );
  const each = [...variants].map(([name, some]) => [name, Object.values(summary(some)).filter(Boolean).join(", ")]);
  const all = [...Object.entries(summary(offers)), ...(each.length > 1 ? each : [])];
  return Object.fromEntries(all.filter(([, value]) => value));
}

function money(amount: number, currency = "", language: string): string {
  const digits = { minimumFractionDigits: Number.isInteger(amount) ? 0 : 2, maximumFractionDigits: 4 };
  const isCode = /^[a-z]{3}$/i.test(currency);
  const text = amount.toLocaleString(language, isCode ? { ...digits, style: "currency", currency } : digits);
  return foldSpaces(isCode ? text : `${currency} ${text}`);
}

/** The items that stand in no other, but for the page itself, in the form of JSON-LD. */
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
      const isAddress = element.name === "link" || /^(?:url|image|availability)$/.test(name);
      const value = things.get(element) ?? content ?? (isAddress ? (href ?? src) : undefined) ?? textOf([element]);
      if (owner && Array.isArray(owner[name])) owner[name].push(value);
      else if (owner) owner[name] = [value];
    }
  }
  return tops;
}

function openGraphIn(elements: readonly Element[]): Thing {
  const tags = elements.filter(({ name }) => name === "meta");
  const meta = (...keys: string[]) =>
    keys
      .map((key) => tags.find(({ attribs }) => (attribs.property ?? attribs.name) === key)?.attribs.content)
      .find(Boolean);
  const offers = {
    price: meta("product:sale_price:amount", "product:price:amount", "og:price:amount"),
    priceCurrency: meta("product:price:currency", "og:price:currency"),
    availability: meta("product:availability", "og:availability"),
  };
  return { "@type": "Product", name: meta("og:title"), image: meta("og:image"), offers };
}
