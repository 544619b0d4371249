import { compileSelector } from "../../html/select.ts";
import type { ChildNode } from "../../html/tree.ts";
import { Hint } from "../../layout/hints.ts";
import { layoutsOf } from "../../layout/items.ts";
import { type Layout, overlaps, textWithin } from "../../layout/layout.ts";
import { absolute } from "../../layout/targets.ts";
import { inferAuthor } from "./author.ts";
import { inferDates } from "./date.ts";
import { headingAnchor, inferLinks, itemLinksOf } from "./link.ts";
import { inferEnclosure, inferImages } from "./media.ts";
import { completeDates } from "./surroundings.ts";
import { type ItemTitle, inferTitles, titleText } from "./title.ts";
import type { Election } from "./vote.ts";

export interface InferContext {
  language?: string;
  /** What links resolve against. */
  base?: string;
  /** The page's own address. */
  url?: string;
  /** A selector for the title, learnt from an example. */
  titled?: string;
}

/** Its date is as written. */
export type Inferred = Partial<Record<"title" | "link" | "date" | "author" | "image" | "enclosure", string>>;

/** An item's fields, and where they were found. */
export interface Inference {
  fields: Inferred;
  layout: Layout;
  /** Its title is a link, and is marked as a title. */
  hasHeadline: boolean;
  /** Its date as its own text or markup gives it. */
  shownDate?: string;
  /** Of the whole list. */
  elections: Record<"title" | "link" | "date", Election<unknown>>;
}

export function inferFields(members: readonly (readonly ChildNode[])[], context: InferContext): Inferred[] {
  return infer(members, context).map(({ fields }) => fields);
}

/** The fields of all matches of one pattern at once, so that they can vote on which title, link and date is an item's own. */
export function infer(
  members: readonly (readonly ChildNode[])[],
  { base, url, language, titled }: InferContext,
): Inference[] {
  const items = layoutsOf(members, base, url);
  const allLinks = itemLinksOf(items);
  const title = inferTitles(items, allLinks, language);
  const titles = title.chosen.map((each) => (each && titled ? taught(titled, each) : each));
  const link = inferLinks(allLinks, titles);
  const date = inferDates(items, titles, language);
  // The link of a title that the user has shown is not put to the vote.
  const links = link.chosen.map((each, at) => (titles[at] !== title.chosen[at] && titles[at]?.link) || each);
  const addresses = links.map((each) => each?.url);
  const dates = completeDates(members, date.chosen, addresses, { url: url ?? base, language });
  const images = inferImages(items);
  const elections = { title, link, date };
  const resolved = (written: string | undefined) => written && absolute(written, base);
  return items.map((layout, index) => {
    const own = titles[index];
    const fields = {
      title: own && titleText(own),
      link: headingAnchor(layout, links[index]) ?? addresses[index],
      date: dates[index],
      author: inferAuthor(layout, own, language),
      image: resolved(images[index]),
      enclosure: resolved(inferEnclosure(layout)),
    };
    const hasHeadline = !!own?.link && (own.hints & (Hint.heading | Hint.title)) > 0;
    return { fields, layout, hasHeadline, shownDate: date.chosen[index]?.text, elections };
  });
}

/** The title that an example's selector finds, or else the inferred one. */
function taught(css: string, inferred: ItemTitle): ItemTitle {
  const { item, links } = inferred;
  const matches = compileSelector(css, item.root.element.children);
  const block = item.blocks.find(({ element, parent, from, to }) => parent && to > from && matches(element));
  if (!block) return inferred;
  const link = links.find((each) => overlaps(each.block, block));
  return { ...inferred, source: "element", from: block.from, to: block.to, block, text: textWithin(item, block), link };
}
