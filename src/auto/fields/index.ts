import type { DateContext } from "../../dates/index.ts";
import type { ChildNode } from "../../html/tree.ts";
import { absolute } from "../../layout/targets.ts";
import { inferAuthor } from "./author.ts";
import { inferDates } from "./date.ts";
import { inferLinks } from "./link.ts";
import { inferEnclosure, inferImages } from "./media.ts";
import { type Outline, outlineOf } from "./outline.ts";
import type { Slot } from "./slots.ts";
import { completeDates } from "./surroundings.ts";
import { inferTitles, isHeadline } from "./title.ts";

export interface InferContext extends DateContext {
  /** What links resolve against. */
  base?: string;
  /** The page's own address. */
  url?: string;
}

export interface Inferred {
  title?: string;
  link?: string;
  /** As written, for readDates. */
  date?: string;
  author?: string;
  image?: string;
  enclosure?: string;
}

/** A member's fields, and where they were found. */
export interface Inference {
  fields: Inferred;
  outline: Outline;
  /** The date as the member shows it, before its surroundings complete it. */
  shownDate?: string;
  /** The title is both a heading and the link, which leaves no doubt. */
  isHeadline: boolean;
}

export function inferFields(members: readonly (readonly ChildNode[])[], context: InferContext): Inferred[] {
  return infer(members, context).map(({ fields }) => fields);
}

/** The fields of all matches of one pattern at once, so that they can vote on which link, title and date is an item's own. */
export function infer(members: readonly (readonly ChildNode[])[], { base, url, language }: InferContext): Inference[] {
  const template: Slot = {};
  const outlines = members.map((nodes) => outlineOf(nodes, template));
  const linked = inferLinks(outlines, base, url);
  const links = linked.map(({ own }) => own?.url);
  // The date in another site's address is that site's, and not the day on which this one listed it.
  const local = linked.map(({ own }) => (own?.isLocal ? own.url : undefined));
  const titles = inferTitles(outlines, linked, language);
  const shown = inferDates(outlines, titles, language);
  const dates = completeDates(members, shown, local, language);
  const images = inferImages(outlines);
  const resolved = (written: string | undefined) => written && absolute(written, base);
  return outlines.map((outline, member) => ({
    outline,
    shownDate: shown[member]?.text,
    isHeadline: isHeadline(outline, titles[member]),
    fields: {
      title: titles[member]?.text,
      link: links[member],
      date: dates[member],
      author: inferAuthor(outline, titles[member], language),
      image: resolved(images[member]),
      enclosure: resolved(inferEnclosure(outline)),
    },
  }));
}
