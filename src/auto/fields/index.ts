import type { DateContext } from "../../dates/index.ts";
import { compileSelector } from "../../html/select.ts";
import type { ChildNode } from "../../html/tree.ts";
import { absolute } from "../../layout/targets.ts";
import { reasonsOf, type Weights } from "../ranker.ts";
import { inferAuthor } from "./author.ts";
import { inferDates } from "./date.ts";
import type { Dated } from "./date-candidates.ts";
import { inferLinks, type Link } from "./link.ts";
import { inferEnclosure, inferImages } from "./media.ts";
import { type Outline, outlineOf, textIn } from "./outline.ts";
import type { Slot } from "./slots.ts";
import { completeDates } from "./surroundings.ts";
import { inferTitles } from "./title.ts";
import type { Title } from "./title-candidates.ts";
import { type Choice, pooling } from "./vote.ts";
import WEIGHTS from "./weights.json" with { type: "json" };

export interface InferContext extends DateContext {
  /** What links resolve against. */
  base?: string;
  /** The page's own address. */
  url?: string;
  /** A selector for the title, which an example has taught. */
  titled?: string;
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
  link: Choice<Link>;
  title: Choice<Title>;
  date: Choice<Dated>;
}

/** The fields whose weights are fitted. */
export const RANKED = ["title", "link", "date"] as const;
type Ranked = (typeof RANKED)[number];

const NONE: Choice<never> = { candidates: [] };

export function inferFields(members: readonly (readonly ChildNode[])[], context: InferContext): Inferred[] {
  return infer(members, context).map(({ fields }) => fields);
}

/** The fields of all matches of one pattern at once, so that they can vote on which link, title and date is an item's own. */
export function infer(
  members: readonly (readonly ChildNode[])[],
  { base, url, language, titled }: InferContext,
  weights: Record<Ranked, Weights> = WEIGHTS,
): Inference[] {
  const template: Slot = {};
  const outlines = members.map((nodes) => outlineOf(nodes, template));
  const links = inferLinks(outlines, base, url, weights.link);
  const titles = inferTitles(outlines, links, language, weights.title);
  if (titled)
    for (const [member, outline] of outlines.entries())
      takeAsTitle(titled, outline, titles[member] as Choice<Title>, links[member] as Choice<Link>);
  const dates = inferDates(
    outlines,
    titles.map(({ chosen }) => chosen),
    language,
    weights.date,
  );
  // The date in another site's address is that site's, and not the day on which this one listed it.
  const local = links.map(({ chosen }) => (chosen?.isLocal ? chosen.url : undefined));
  const completed = completeDates(
    members,
    dates.map(({ chosen }) => chosen),
    local,
    language,
  );
  const images = inferImages(outlines);
  const resolved = (written: string | undefined) => written && absolute(written, base);
  return outlines.map((outline, member) => {
    const [link = NONE, title = NONE, date = NONE] = [links[member], titles[member], dates[member]];
    const fields = {
      title: title.chosen?.text,
      link: link.chosen?.url,
      date: completed[member],
      author: inferAuthor(outline, title.chosen, language),
      image: resolved(images[member]),
      enclosure: resolved(inferEnclosure(outline)),
    };
    return { fields, outline, link, title, date };
  });
}

/** The part's link is the item's too. A row without such a part keeps what was inferred. */
function takeAsTitle(css: string, outline: Outline, title: Choice<Title>, link: Choice<Link>): void {
  const matches = compileSelector(css, outline.nodes);
  const part = outline.parts.find(({ element, from, to }) => to > from && matches(element));
  if (!part) return;
  const { from, to, slot } = part;
  title.chosen = { kind: "element", from, to, part, slot, text: textIn(outline, part), features: {} };
  link.chosen = link.candidates.find((each) => each.part.from < to && from < each.part.to) ?? link.chosen;
}

/** The features that chose a field of the first of a list's members to have one. */
export function reasonsFor(name: Ranked, list: readonly Inference[]): string | undefined {
  const chosen = list.find((member) => member[name].chosen)?.[name].chosen;
  return chosen && reasonsOf(pooling(list.map((member) => member[name].candidates))(chosen), WEIGHTS[name], 5);
}
