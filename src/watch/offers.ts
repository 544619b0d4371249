/** What a product is offered for, as fields. */
import { asThings, plainName, stringIn, type Thing } from "../auto/lists/linked-data.ts";
import { groupBy } from "../base/groups.ts";
import { foldSpaces } from "../html/text.ts";
import { numbersIn } from "../model/numbers.ts";

export interface Offer {
  name?: string;
  prices: number[];
  currency?: string;
  stock?: string;
  isUsed?: boolean;
  /** The addresses and numbers by which a link may name it. */
  marks: string[];
}

export const [IN_STOCK, SOLD_OUT] = ["in stock", "sold out"];
/** Best first. A product's stock is the best of its variants'. */
const STOCK: [RegExp, string][] = [
  [/^(?:instock|limitedavailability|onlineonly|availablefororder|available)$/, IN_STOCK],
  [/^instoreonly$/, "in shops only"],
  [/^madetoorder$/, "made to order"],
  [/^pre(?:order|sale)$/, "on pre-order"],
  [/^backorder$/, "on back order"],
  [/^(?:outofstock|soldout|oos|reserved|unavailable)$/, SOLD_OUT],
  [/^discontinued$/, "discontinued"],
];
export const STOCK_WORDS = new Set(STOCK.map(([, words]) => words));
const FORMER_PRICE = /List|Strikethrough|MSRP|SRP/;

export function offersOf(product: Thing, defined: (thing: Thing) => Thing, isVariant: boolean, depth = 0): Offer[] {
  const within = (value: unknown) => (depth > 3 ? [] : asThings(value).map(defined));
  const variants = within(product.hasVariant).flatMap((variant) => offersOf(variant, defined, true, depth + 1));
  if (variants.length > 0) return variants;
  return within(product.offers).flatMap((offer) => {
    const parts = offersOf({ ...product, hasVariant: undefined, offers: offer.offers }, defined, isVariant, depth + 1);
    const stated = [
      offer,
      ...within(offer.priceSpecification).filter(({ priceType }) => !FORMER_PRICE.test(`${priceType}`)),
    ]
      .map((each) => ({ each, prices: pricesOf(each) }))
      .find(({ prices }) => prices.length > 0);
    const availability = stringIn(offer.availability, "@id")?.replace(/^.*[/:]|[\s_-]/g, "");
    const own = {
      name:
        (isVariant ? plainName(product.name) : undefined) ??
        plainName(offer.name ?? asThings(offer.itemOffered)[0]?.name),
      prices: stated?.prices ?? [],
      currency: stringIn(stated?.each.priceCurrency ?? offer.priceCurrency, "name"),
      stock: STOCK.find(([names]) => names.test(availability?.toLowerCase() ?? ""))?.[1],
      isUsed: /used|refurbished|damaged/i.test(stringIn(offer.itemCondition ?? product.itemCondition, "@id") ?? ""),
      marks: [offer, isVariant ? product : {}].flatMap((each) =>
        [each.url, each["@id"], each.sku].flat().flatMap((mark) => (mark ? `${mark}` : [])),
      ),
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

export function offerFields(offers: Offer[], product: string, language: string): Record<string, string> {
  const currency = offers.find(({ prices, currency }) => prices.length > 0 && currency)?.currency;
  const summary = (some: Offer[]) => {
    // What is sold out sets no price while anything else is to be had.
    const open = some.filter(
      ({ stock, prices }) => prices.length > 0 && stock !== SOLD_OUT && stock !== "discontinued",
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
  return foldSpaces(isCode ? text : `${currency}${/\p{Sc}$/u.test(currency) ? "" : " "}${text}`);
}
