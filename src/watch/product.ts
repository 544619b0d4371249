/** The price and stock of the product that a page is about: as it declares them, unless it shows otherwise. */

import { declarationsIn } from "../auto/declarations.ts";
import { definitionsAmong, plainName, stringIn, type Thing, typesOf, urlOfThing } from "../auto/lists/linked-data.ts";
import { textOf, wordsOf } from "../html/text.ts";
import { elementsIn } from "../html/tree.ts";
import { canonicalLink, isWebUrl, resolveUrl } from "../html/url.ts";
import type { Layout } from "../layout/layout.ts";
import { withoutBlanks } from "../model/fields.ts";
import { IN_STOCK, type Offer, offerFields, offersOf, SOLD_OUT } from "./offers.ts";
import { type Shown, shownIn } from "./shown.ts";

export interface Product {
  name?: string;
  image?: string;
  /** `price` and `stock`, and both under the name of each variant. */
  fields: Record<string, string>;
}

const PRODUCT = /(?:^|[\s/:])(?:(?:Individual)?Product(?:Group|Model)?|Vehicle|Car|Book)(?:\s|$)/i;
const OFFER = /(?:^|[\s/:])(?:Aggregate)?Offer$/i;

export function productOf(layout: Layout, url: string | undefined, language = "en"): Product | undefined {
  const elements = elementsIn([layout.region.root]);
  const heading = textOf(elements.filter(({ name }) => name === "h1").slice(0, 1));
  const declarations = declarationsIn(elements).flatMap((things) => {
    const own = ownAmong(things, heading, url);
    const lone = things.filter((thing) => OFFER.test(typesOf(thing["@type"])));
    const products = own.length === 0 && lone.length === 1 ? [{ offers: lone, name: heading }] : own;
    const defined = definitionsAmong(things);
    const offers = products.flatMap((product) => offersOf(product, defined, products.length > 1));
    const saysAnything = offers.some(({ prices, stock }) => prices.length > 0 || stock);
    return saysAnything ? { products, offers, isLone: own.length === 0 } : [];
  });
  const declared = declarations.find(({ isLone }) => !isLone) ?? declarations[0];
  if (!declared) return undefined;
  const shown = shownIn(layout);
  const stated = declarations.flatMap(({ offers }) => offers);
  // An article's page may declare what a subscription costs.
  if (declared.isLone && !showsOneOf(declared.offers, shown)) return undefined;

  const [first = {}]: Thing[] = declared.products;
  const name = (declared.products.length > 1 && heading) || plainName(first.name);
  const fields = offerFields(watchedAmong(declared.offers, url), name ?? "", language);
  // One declaration may have the price, and another the stock.
  const others = offerFields(watchedAmong(stated, url), "", language);
  const isOne = declared.offers.filter(({ isUsed }) => !isUsed).length <= 1;
  const agrees = showsOneOf(fields.price ? declared.offers : stated, shown);
  const stock = isOne || !declared.offers.some(({ stock }) => stock === IN_STOCK) ? shown.stock : undefined;
  const bought = shown.canBeBought ? IN_STOCK : undefined;
  const summary = {
    price: (!agrees && priceShown(shown, stated, language)) || fields.price || others.price,
    stock: stock ?? fields.stock ?? others.stock ?? bought,
    // A script may yet switch the button off, so it is told beside the stock, and not as it.
    button: bought && !stock && fields.stock === SOLD_OUT ? "offers it for sale" : undefined,
  };
  const image = [stringIn(first.image, "url")].map((written) => written && resolveUrl(written, url)).find(isWebUrl);
  return { name, image, fields: withoutBlanks({ ...fields, ...summary }) as Product["fields"] };
}

/** The new thing and not a used one, and of its variants the one that the address names. */
function watchedAmong(offers: Offer[], url: string | undefined): Offer[] {
  const fresh = offers.every(({ isUsed }) => isUsed) ? offers : offers.filter(({ isUsed }) => !isUsed);
  const asked = [...(URL.parse(url ?? "")?.searchParams ?? [])];
  const agreement = ({ marks }: Offer) =>
    asked.filter(([key, value]) =>
      marks.some((mark) => mark === value || URL.parse(mark, url)?.searchParams.get(key) === value),
    ).length;
  const best = fresh.reduce((most, offer) => Math.max(most, agreement(offer)), 0);
  return fresh.filter((offer) => agreement(offer) === best);
}

/** A page with variants shows the price of any one. */
function showsOneOf(offers: Offer[], { prices }: Shown): boolean {
  const isOffered = (amount: number) =>
    offers.some(({ prices }) => amount > Math.min(...prices) - 0.006 && amount < Math.max(...prices) + 0.006);
  return prices.some(({ amounts }) => amounts.some(isOffered));
}

function priceShown({ prices }: Shown, offers: Offer[], language: string): string | undefined {
  const { amounts, symbol } = prices.find(({ isNamed }) => isNamed) ?? {};
  const code = offers.find(({ currency }) => /^[a-z]{3}$/i.test(currency ?? ""))?.currency;
  const usual =
    code && (0).toLocaleString("en", { style: "currency", currency: code, currencyDisplay: "narrowSymbol" });
  const currency = !symbol || usual?.includes(symbol) ? code : symbol;
  return amounts && offerFields([{ prices: amounts, currency, marks: [] }], "", language).price;
}

/** A page also declares the products that it recommends, and a category all of its own. Those of one name are variants. */
function ownAmong(things: Thing[], heading: string, url: string | undefined): Thing[] {
  const products = things.filter(
    (thing) => PRODUCT.test(typesOf(thing["@type"])) && (thing.offers || thing.hasVariant),
  );
  const pageOf = (address: string | undefined) => canonicalLink(resolveUrl(address ?? "", url) ?? "").split(/[?#]/)[0];
  const title = wordsOf(heading).toLowerCase();
  const nameOf = (product: Thing) => wordsOf(plainName(product.name) ?? "").toLowerCase();
  const isHere = (product: Thing) => !!url && !!urlOfThing(product) && pageOf(urlOfThing(product)) === pageOf(url);
  const isNamed = (product: Thing) => !!title && nameOf(product) === title;
  const own = [isHere, isNamed].map((test) => products.filter(test)).find(({ length }) => length > 0);
  return own ?? (new Set(products.map(nameOf)).size === 1 ? products : []);
}
