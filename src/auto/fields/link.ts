import { Hint } from "../../layout/hints.ts";
import { type Layout, type Link, textWithin } from "../../layout/layout.ts";
import { readsOn } from "../../layout/link-labels.ts";
import { absolute, leadsAside, pageOf, siteOf } from "../../layout/targets.ts";
import { isWordy } from "./labels.ts";
import { elect, type Signals, sharing } from "./vote.ts";

export type ItemLink = ReturnType<typeof measure>;

const SIGNALS: Signals<ItemLink> = {
  ofTheTitle: [3, ({ isOfTitle }) => isOfTitle],
  aroundAHeading: [2, ({ link, block }) => link.inHeading || !!block.heading],
  saysReadMore: [2, ({ text }) => readsOn(text)],
  mentionedAgain: [2.5, ({ repeats }) => Math.min(1, repeats * 0.7)],
  longText: [2, ({ block }) => Math.min(1, block.text / 40)],
  onThisSite: [1, ({ isOnSite }) => isOnSite],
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
  const all = items.map((item) => item.links.slice(0, MOST_LINKS).map((link, at) => measure(link, at, item)));
  const shared = sharing(all.map((links) => links.map(({ url }) => url)));
  for (const links of all)
    for (const link of links) {
      link.shared = shared(link.url);
      for (const other of links) if (other !== link && other.page === link.page) link.repeats++;
    }
  return all;
}

function measure(link: Link, position: number, item: Layout) {
  const { base, url: own } = item.region;
  const { block } = link;
  const url = absolute(link.href, base);
  const before = item.runs[block.from]?.gap === "\n" ? undefined : item.runs[block.from - 1];
  const followsWord = !!before && before.block.to > block.from && isWordy(before.text.slice(-1));
  return {
    link,
    block,
    kind: block.kind,
    position,
    url,
    page: pageOf(url),
    text: textWithin(item, block),
    isOnSite: isOnSite(url, own ?? base ?? ""),
    /** It leads to a person, a category or an action, or has the class of one. */
    isAside: (block.within & (Hint.aside | Hint.author)) > 0 || leadsAside(url),
    isInProse: (link.inProse || followsWord) && (before?.block.text ?? 0) > 2 * block.text,
    isOfTitle: false,
    /** How many of the item's other links lead to its page. */
    repeats: 0,
    /** The share of the other items that have it too. */
    shared: 0,
  };
}

/** An item's link is its title's, unless other items have that too and a better one is at hand. */
export function inferLinks(all: readonly ItemLink[][], titles: readonly ({ link?: ItemLink } | undefined)[]) {
  for (const title of titles) if (title?.link) title.link.isOfTitle = true;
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
