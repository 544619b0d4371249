import { Hint } from "../../layout/hints.ts";
import { type Layout, type Link, textWithin } from "../../layout/layout.ts";
import { readsOn } from "../../layout/link-labels.ts";
import { absolute, leadsAside, pageOf, siteOf } from "../../layout/targets.ts";
import { isWordy } from "./labels.ts";
import { type Election, elect, type Nominee, type Signals, sharing } from "./vote.ts";

export interface ItemLink extends Nominee {
  link: Link;
  url: string;
  /** The address without its fragment, which the links to one page share. */
  page: string;
  text: string;
  /** It stays on the site. */
  isLocal: boolean;
  /** It leads to a person, a category or an action, or is called so. */
  isAside: boolean;
  /** Among the item's links. */
  position: number;
  /** How many of the item's other links lead to its page. */
  repeats: number;
  /** The share of the other items that have it too. */
  shared: number;
  /** It is a few words of a sentence. */
  isInProse: boolean;
  isOfTitle: boolean;
}

const SIGNALS: Signals<ItemLink> = {
  ofTheTitle: [3, ({ isOfTitle }) => isOfTitle],
  aroundAHeading: [2, ({ link }) => link.inHeading || !!link.block.heading],
  saysReadMore: [2, ({ text }) => readsOn(text)],
  mentionedAgain: [2.5, ({ repeats }) => Math.min(1, repeats * 0.7)],
  longText: [2, ({ link }) => Math.min(1, link.block.text / 40)],
  onThisSite: [1, ({ isLocal }) => isLocal],
  early: [1, ({ position }) => 1 / (1 + position)],
  sharedWithOthers: [-5, ({ shared }) => Math.sqrt(shared)],
  anAside: [-5, ({ isAside }) => isAside],
  staysOnThePage: [-3, ({ link }) => link.local],
  inProse: [-2, ({ isInProse }) => isInProse],
};

/** Low enough for a plain link in a sentence, and too high for a link to a tag. */
const LEAST = -0.5;
const MOST_LINKS = 40;

export const isOnSite = (url: string, page: string) => !url.includes("//") || siteOf(url) === siteOf(page);

/** All the links of each item. */
export function itemLinksOf(items: readonly Layout[]): ItemLink[][] {
  const all = items.map(({ links }, index) =>
    links.slice(0, MOST_LINKS).map((link, position) => describe(link, position, items[index] as Layout)),
  );
  const shared = sharing(all, ({ url }) => url);
  for (const links of all)
    for (const link of links) {
      link.shared = shared(link.url);
      for (const other of links) if (other !== link && other.page === link.page) link.repeats++;
    }
  return all;
}

function describe(link: Link, position: number, item: Layout): ItemLink {
  const { base, url: own } = item.region;
  const { kind, within, from, text: length } = link.block;
  const url = absolute(link.href, base);
  const isAside = (within & (Hint.aside | Hint.author)) > 0 || leadsAside(url);
  const before = item.runs[from]?.gap === "\n" ? undefined : item.runs[from - 1];
  const followsWord = !!before && before.block.to > from && isWordy(before.text.slice(-1));
  const isInProse = (link.inProse || followsWord) && (before?.block.text ?? 0) > 2 * length;
  const text = textWithin(item, link.block);
  return {
    link,
    kind,
    url,
    page: pageOf(url),
    text,
    isLocal: isOnSite(url, own ?? base ?? ""),
    isAside,
    isInProse,
    position,
    repeats: 0,
    shared: 0,
    isOfTitle: false,
  };
}

/** An item's link is its title's, unless other items have that too and a better one is at hand. */
export function inferLinks(
  all: readonly ItemLink[][],
  ofTitles: readonly (ItemLink | undefined)[],
): Election<ItemLink> {
  for (const link of ofTitles) if (link) link.isOfTitle = true;
  return elect(all, SIGNALS, LEAST);
}

/**
 * A changelog's entry is its heading's anchor, not the first bug that it mentions. Only an id made from the heading's
 * words will do: one that counts entries would pass to the next new entry, which would then be taken for an old one.
 */
export function headingAnchor(item: Layout, link: ItemLink | undefined): string | undefined {
  const { title, region } = item;
  const id = title && (title.element.attribs.id ?? title.parent?.element.attribs.id);
  if (!title || !id || !region.url || (link && (link.isOfTitle || link.repeats || readsOn(link.text))))
    return undefined;
  const letters = (text: string) => text.toLowerCase().replace(/[^\p{L}\d]/gu, "");
  const isSpelled = letters(id).length > 1 && letters(textWithin(item, title)).includes(letters(id));
  return isSpelled ? absolute(`#${id}`, region.url) : undefined;
}
