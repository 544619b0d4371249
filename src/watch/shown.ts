/** The price and stock that a product's page shows beside its title. */

import { textOf } from "../html/text.ts";
import type { Element } from "../html/tree.ts";
import { announcesSelection, looksPriced } from "../layout/cues.ts";
import { type Block, holds, type Layout } from "../layout/layout.ts";
import { priceTextOf } from "../layout/prices.ts";
import { numbersIn } from "../model/numbers.ts";
import { IN_STOCK, SOLD_OUT } from "./offers.ts";

export interface Shown {
  /** Those that are not struck out, in order. `isNamed` says that the markup calls it a price. */
  prices: { amounts: number[]; symbol?: string; isNamed: boolean }[];
  /** As the page says it in words. */
  stock?: string;
  canBeBought: boolean;
}

/** In characters: how far after the title they may stand, and how long each may be. */
const [REACH, LONGEST] = [2500, 45];
const OTHER_SUM =
  /(?:^|[\W_])(?:old|was|former|original|regular|compare|list|rrp|msrp|strike\w*|line-through|crossed|sav(?:e|ings?)|unit|per|shipping|delivery|instal+ments?|monthly|financ\w+|related|upsell|cross-?sell|(?:mini)?cart-total)(?:$|[\W_])/i;
const NOT_THE_PRICE =
  /\b(?:used|refurbished|save|was|off|rrp|msrp|uvp|shipping|delivery|versand|per|over|month)\b|\/ ?\p{L}|^[-−+]/iu;
const SAYS_SOLD_OUT =
  /^(?:\p{L}+:? )?(?:sold out|out.of.stock|unavailable|ausverkauft|nicht (?:lieferbar|verfügbar|auf lager)|épuisé|rupture de stock|indisponible|agotado|esaurito|esgotado|uitverkocht|niet op voorraad|slutsåld|udsolgt|niedostępny|нет в наличии|売り切れ|在庫切れ|缺货|품절)[.!]?$/iu;
const SAYS_IN_STOCK =
  /^(?:\p{L}+: |(?:only )?\d+\+? (?:left )?)?(?:in stock|auf lager|(?:sofort )?lieferbar|en stock|disponible|disponibile|em estoque|op voorraad|i lager|på lager|dostępny|в наличии|在庫あり|有货)(?:$|[.!,]| [-–(])/iu;
const SAYS_BUY =
  /^(?:add to (?:cart|basket|bag)|buy (?:it )?now|in den warenkorb|ajouter au panier|añadir al carrito|aggiungi al carrello|in winkelwagen)/i;

export function shownIn(layout: Layout): Shown {
  const blocks = [...besideTitle(layout)].filter(({ text }) => text <= LONGEST);
  return { prices: pricesAmong(blocks, layout), ...stockAmong(blocks) };
}

function stockAmong(blocks: Block[]): Omit<Shown, "prices"> {
  const buttons = blocks
    .filter(({ element }) => element.name === "button")
    .map(({ element }) => ({ text: textOf([element]), isOff: "disabled" in element.attribs }));
  const canBeBought = buttons.some(({ text, isOff }) => !isOff && SAYS_BUY.test(text));
  const isRefused = buttons.some(({ text, isOff }) => SAYS_SOLD_OUT.test(text) || (isOff && /sold out$/i.test(text)));
  if (isRefused && !canBeBought) return { stock: SOLD_OUT, canBeBought };

  const texts = blocks.filter((block) => !isAround(block, isChoice)).map(({ element }) => textOf([element]));
  const saysSoldOut = texts.some((text) => SAYS_SOLD_OUT.test(text));
  const saysInStock = texts.some((text) => SAYS_IN_STOCK.test(text) && !SAYS_SOLD_OUT.test(text));
  // A page may hold both wordings, and leave it to its styles which one shows.
  if (saysSoldOut) return { stock: saysInStock || canBeBought ? undefined : SOLD_OUT, canBeBought };
  return { stock: saysInStock ? IN_STOCK : undefined, canBeBought };
}

function pricesAmong(blocks: Block[], layout: Layout): Shown["prices"] {
  const prices: Shown["prices"] = [];
  let last: Block | undefined;
  for (const block of blocks) {
    if (!block.prices || (last && holds(last, block))) continue;
    const sum = priceTextOf([block.element]);
    // What holds two sums is read by its parts.
    const holdsTwo = block.children.some(({ prices }) => prices) && (sum.match(/\d[\d.,'’]*/g)?.length ?? 0) > 1;
    if (!looksPriced(sum) || holdsTwo) continue;
    last = block;
    const marksIt = (test: (element: Element) => boolean) =>
      isAround(block, test) ||
      layout.blocks.slice(block.start, block.end).some((each) => each.prices && test(each.element));
    if (NOT_THE_PRICE.test(sum) || marksIt(isOtherSum)) continue;
    prices.push({ amounts: numbersIn(sum), symbol: /\p{Sc}/u.exec(sum)?.[0], isNamed: marksIt(isCalledAPrice) });
  }
  return prices.filter(({ amounts: [amount = 0] }) => amount > 0);
}

/** The blocks that follow the title, up to the products that the page recommends. A link leads to another product. */
function* besideTitle({ blocks, title, root }: Layout): Iterable<Block> {
  for (let [at, read] = [title?.end ?? root.start, 0]; at < blocks.length && read < REACH; ) {
    const block = blocks[at] as Block;
    if (block.heading === block && announcesSelection(textOf([block.element]))) return;
    const isSkipped = block.hidden || (block.margin && !title?.margin && !block.main) || block.element.name === "a";
    if (!isSkipped) yield block;
    if (!isSkipped) read += block.children.reduce((own, child) => own - child.text, block.text);
    at = isSkipped ? block.end : at + 1;
  }
}

/** Whether it or one of the few elements around it passes the test. */
function isAround({ element, parent }: Block, test: (element: Element) => boolean): boolean {
  return [element, parent?.element, parent?.parent?.element].some((each) => each && test(each));
}

const isCalledAPrice = ({ name, attribs }: Element) =>
  name === "ins" || /price|preis|prix/i.test(`${attribs.class} ${attribs.id}`);

const isOtherSum = ({ name, attribs }: Element) =>
  ["s", "del", "strike"].includes(name) ||
  OTHER_SUM.test(`${attribs.class} ${attribs.style}`.replace(/list-(?:unstyled|style|inline)|(?:has|no)-\S+/g, ""));

/** Themes keep a "Sold out" badge in every page and hide it by style, and an option speaks only of one variant. */
const isChoice = ({ name, attribs }: Element) =>
  name === "label" || name === "button" || /badge|hidden|\bhide\b|sr-only|swatch/i.test(attribs.class ?? "");
