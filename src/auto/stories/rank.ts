/** A mail's splits: which blocks of each candidate are stories, and which candidate is best. */
import { type Features, scoreOf, type Weights } from "../ranker.ts";
import { blockFeatures } from "./block-features.ts";
import { share } from "./groups.ts";
import type { MailText, Split } from "./mail-text.ts";
import { splitFeatures } from "./split-features.ts";
import type { Title } from "./title.ts";

export interface RankedSplit extends Split {
  features: Features;
  score: number;
}

interface Examples {
  isExample(title: Title): boolean;
  isLikeOne(title: Title): boolean;
}

/** The candidates that have several stories, best first. */
export function rank(
  mailText: MailText,
  weights: { story: Weights; split: Weights },
  examples?: Examples,
): RankedSplit[] {
  return mailText.candidates
    .flatMap((candidate) => {
      const all = blockFeatures(candidate, mailText);
      const judged = candidate.blocks.map((block, at) => ({ block, features: all[at] ?? {} }));
      const isStory = ({ block, features }: Split["leftOut"][number]) =>
        scoreOf(features, weights.story) > 0 || examples?.isExample(block.title);
      const stories = judged.filter(isStory).map(({ block }) => block);
      if (stories.length < 2) return [];
      const split = { ...candidate, stories, leftOut: judged.filter((each) => !isStory(each)) };
      const alike = share(stories, ({ title }) => examples?.isLikeOne(title));
      const hasExample = stories.some(({ title }) => examples?.isExample(title));
      const features = {
        ...splitFeatures(split, mailText),
        hasExample: +hasExample,
        hasItsLook: +(alike > 0),
        likeTheExample: alike,
      };
      return { ...split, features, score: scoreOf(features, weights.split) };
    })
    .sort((a, b) => b.score - a.score);
}
