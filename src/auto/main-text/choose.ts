/** Lines are weighed twice: each by itself, then with what that showed of its container and of the lines like it. */

import { groupBy } from "../../base/groups.ts";
import type { Block } from "../../layout/layout.ts";
import type { PageLine } from "../../layout/page-lines.ts";
import { type Features, scoreOf, type Weights } from "../ranker.ts";
import { type PageText, totals } from "./features.ts";
import { tidyThread } from "./posts.ts";

type TextWeights = Record<"alone" | "together", Weights>;

/** To lose a line of the text is worse than to keep one that is not. */
const LEAST_CHANCE = 0.42;

/** For each line, the chance that it is of the main text. */
export function chancesTogether(page: PageText, weights: TextWeights): number[] {
  return featuresAround(page, weights.alone).map((around, at) =>
    chanceOf(scoreOf(page.features[at] ?? {}, weights.together) + scoreOf(around, weights.together)),
  );
}

export function chooseLines(page: PageText, weights: TextWeights): PageLine[] {
  const chances = chancesTogether(page, weights);
  // A page with no likely line still has likelier ones.
  const least = Math.min(LEAST_CHANCE, chances.reduce((most, chance) => Math.max(most, chance), 0) * 0.6);
  let isKept = false;
  const chosen = page.lines.filter((line, at) => {
    isKept = (chances[at] ?? 0) >= least || (isKept && !page.is.thread && isInset(line));
    return isKept;
  });
  return page.is.article && !page.is.thread ? chosen : tidyThread(page.lines, page.places, chosen);
}

/** Code, and the entries of a list or a table, say little by themselves, so they go with the text that leads to them. */
function isInset({ tag, path, block, linkLength }: PageLine): boolean {
  return (tag === "pre" || path.some(({ name }) => name !== "figure")) && !linkLength && !block.margin && !block.hidden;
}

const chanceOf = (score: number) => 1 / (1 + Math.exp(-score));

/** What each line gains beside its own features, once all have been weighed `alone`. */
export function featuresAround({ layout, lines, features, places, is }: PageText, alone: Weights): Features[] {
  const chances = features.map((own) => chanceOf(scoreOf(own, alone)));
  const likelyOf = (at: number) => (lines[at]?.length ?? 0) * (chances[at] ?? 0);
  const likely = totals(layout, lines, (_, at) => likelyOf(at));
  const all = (likely[0] ?? 0) + 1;
  const inside = chancesInside(layout.blocks, likely);
  // A line's peers are those that the same piece of the template made.
  const peers: Features[] = [];
  for (const group of groupBy(lines.keys(), (at) => places[lines[at]?.block.start ?? 0]).values()) {
    const sum = group.reduce((total, at) => total + likelyOf(at), 0);
    const length = group.reduce((total, at) => total + (lines[at]?.length ?? 0), 0);
    const shared = { peers: sum / length, peersShare: Math.sqrt(sum / all), peersCount: Math.log(group.length) / 3 };
    for (const at of group) peers[at] = shared;
  }
  let likelyBefore = 0;
  return lines.map(({ block }, at) => {
    const within = inside[block.start] ?? 0;
    const position = likelyBefore / all;
    likelyBefore += likelyOf(at);
    return {
      inside: within * 2,
      insideLinks: within * (features[at]?.links ?? 0),
      articleOutside: is.article ? 1 - within : 0,
      position,
      heads: features[at]?.heading ? (chances[at + 1] ?? 0) : 0,
      pageLength: Math.log(all / 5000) / 2,
      ...peers[at],
    };
  });
}

/**
 * By block, the chance that it is inside the text's container. That is the block which holds most of the `likely` text and
 * least else, unless one of its children holds nearly all of it.
 */
function chancesInside(blocks: readonly Block[], likely: Float64Array): number[] {
  const odds = blocks.map(({ start, text, children }) => {
    if (text === 0 || children.some((child) => child.text === text)) return 0;
    const own = likely[start] ?? 0;
    const largest = children.reduce((most, child) => Math.max(most, likely[child.start] ?? 0), 0);
    const f1 = (2 * own) / (text + (likely[0] ?? 0) + 1);
    return Math.exp(12 * f1 - (2 * largest) / (own + 1)) * f1;
  });
  const sum = odds.reduce((all, each) => all + each, 0) || 1;
  const inside: number[] = [];
  for (const { start, parent } of blocks) inside.push((inside[parent?.start ?? -1] ?? 0) + (odds[start] ?? 0) / sum);
  return inside;
}
