/** Three rankings: each line by itself, then the container that best holds the likely ones, then each line among its neighbours. */

import { isNamedBody } from "../../layout/cues.ts";
import { type Block, holds } from "../../layout/layout.ts";
import type { PageLine } from "../../layout/page-lines.ts";
import { type Features, scoreOf, type Weights } from "../ranker.ts";
import { type PageText, totals } from "./features.ts";
import { evenInThread } from "./posts.ts";

export type TextWeights = Record<"alone" | "container" | "together", Weights>;

/** To lose a line of the text is worse than to keep one that is not. */
const LEAST_CHANCE = 0.42;
const MOST_CONTAINERS = 30;

/** For each line, the chance that it is of the main text. */
export function chancesTogether(page: PageText, weights: TextWeights): number[] {
  const first = chancesOf(page.features, weights.alone);
  const scores = featuresAround(page, first, weights.container).map(
    (around, at) => scoreOf(page.features[at] ?? {}, weights.together) + scoreOf(around, weights.together),
  );
  return scores.map(chanceOf);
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
  return page.is.article && !page.is.thread ? chosen : evenInThread(page.lines, page.places, chosen);
}

/** Code, and the entries of a list or a table, say little by themselves, so they go with the text that leads to them. */
function isInset({ tag, path, block, linkLength }: PageLine): boolean {
  return (tag === "pre" || path.some(({ name }) => name !== "figure")) && !linkLength && !block.margin && !block.hidden;
}

export function chancesOf(lines: readonly Features[], weights: Weights): number[] {
  return lines.map((features) => chanceOf(scoreOf(features, weights)));
}

const chanceOf = (score: number) => 1 / (1 + Math.exp(-score));

/** The blocks that agree best with the lines' chances. Of a block and its mere wrappers, only the block is one. */
export function containersOf({ layout, lines }: PageText, chances: number[]): { block: Block; features: Features }[] {
  const likely = totals(layout, lines, ({ length }, at) => length * (chances[at] ?? 0));
  const all = (likely[0] ?? 0) + 1;
  const agreement = ({ start, text }: Block) => (2 * (likely[start] ?? 0)) / (text + all);
  return layout.blocks
    .filter((block) => block.text > 0 && !block.children.some(({ text }) => text === block.text))
    .sort((a, b) => agreement(b) - agreement(a))
    .slice(0, MOST_CONTAINERS)
    .map((block) => {
      const wrappers = [block];
      for (let at = block.parent; at?.text === block.text; at = at.parent) wrappers.push(at);
      const own = likely[block.start] ?? 0;
      const largest = block.children.reduce((most, { start }) => Math.max(most, likely[start] ?? 0), 0);
      const features = {
        agreement: agreement(block) * 5,
        coverage: (own / all) * 3,
        purity: (own / block.text) * 3,
        largestChild: largest / (own + 1),
        article: +wrappers.some(({ element }) => element.name === "article"),
        main: +wrappers.some(({ element }) => element.name === "main"),
        namedBody: +wrappers.some(({ element }) => isNamedBody(element)),
        holdsTitle: +(!!layout.title && holds(block, layout.title)),
        paragraphs: Math.log1p(block.children.filter(({ element }) => element.name === "p").length) / 2,
      };
      return { block, features };
    });
}

/** What each line gains beside its own features: what the first ranking made of its containers, its like, and the lines around it. */
export function featuresAround(page: PageText, chances: number[], weights: Weights): Features[] {
  const { layout, lines, places, is } = page;
  const inside = chancesInside(page, containersOf(page, chances), weights);
  const likely = totals(layout, lines, ({ length }, at) => length * (chances[at] ?? 0));
  const all = (likely[0] ?? 0) + 1;
  const peers = new Map<number | undefined, { likely: number; length: number; count: number }>();
  for (const [at, { block, length }] of lines.entries()) {
    const sum = peers.get(places[block.start]) ?? { likely: 0, length: 0, count: 0 };
    peers.set(places[block.start], {
      likely: sum.likely + length * (chances[at] ?? 0),
      length: sum.length + length,
      count: sum.count + 1,
    });
  }
  let likelyBefore = 0;

  return lines.map(({ block, length }, at) => {
    const own = page.features[at] ?? {};
    const [chance = 0, next = 0, within = 0] = [chances[at], chances[at + 1], inside[block.start]];
    const like = peers.get(places[block.start]) ?? { likely: 0, length: 1, count: 1 };
    const position = likelyBefore / all;
    likelyBefore += length * chance;
    return {
      chance,
      inside: within * 2,
      insideLinks: within * (own.links ?? 0),
      articleOutside: is.article ? 1 - within : 0,
      position,
      heads: own.heading ? next : 0,
      peers: like.likely / like.length,
      peersShare: Math.sqrt(like.likely / all),
      peersCount: Math.log(like.count) / 3,
      pageLength: Math.log(all / 5000) / 2,
    };
  });
}

/** By block, the chance that the right container holds it. */
function chancesInside({ layout }: PageText, containers: ReturnType<typeof containersOf>, weights: Weights): number[] {
  const odds = new Map(containers.map(({ block, features }) => [block, Math.exp(scoreOf(features, weights))]));
  const sum = [...odds.values()].reduce((all, each) => all + each, 0);
  const inside: number[] = [];
  for (const block of layout.blocks)
    inside.push((inside[block.parent?.start ?? -1] ?? 0) + (odds.get(block) ?? 0) / sum);
  return inside;
}
