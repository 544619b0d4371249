/** A mail's splits: which blocks of each candidate are stories, and which candidate is best. */

import { familyOf, type Title } from "../../layout/titles/title.ts";
import { type Features, scoreOf, type Weights } from "../ranker.ts";
import { blockFeatures } from "./block-features.ts";
import { share } from "./groups.ts";
import type { MailText, Split } from "./mail-text.ts";
import { splitFeatures } from "./split-features.ts";

export interface RankedSplit extends Split {
  features: Features;
  score: number;
}

/** Beside its score, a split gains for each example and each of their looks that it has, and for having little else. */
const WORTH = { example: 10, alike: 2, forced: -1 };

/** The candidates that have several stories or an example's, best first. */
export function rank(
  mailText: MailText,
  weights: { story: Weights; split: Weights },
  isExample: (title: Title) => boolean = () => false,
  isTaught = isExample,
): RankedSplit[] {
  const worth = ({ score, stories, isForced }: RankedSplit) => {
    const titles = stories.map(({ title }) => title);
    const looks = new Set(titles.filter(isTaught).map(({ look }) => familyOf(look)));
    const met = looks.size + titles.filter(isExample).length;
    return score + WORTH.example * met + WORTH.alike * share(titles, isTaught) + WORTH.forced * +isForced;
  };
  return mailText.candidates
    .flatMap((candidate) => {
      const all = blockFeatures(candidate, mailText);
      const judged = candidate.blocks.map((block, at) => ({ block, features: all[at] ?? {} }));
      const isStory = ({ block, features }: Split["leftOut"][number]) =>
        scoreOf(features, weights.story) > 0 || isExample(block.title);
      const stories = judged.filter(isStory).map(({ block }) => block);
      if (stories.length < 2 && !stories.some(({ title }) => isExample(title))) return [];
      const split = { ...candidate, stories, leftOut: judged.filter((each) => !isStory(each)) };
      const features = splitFeatures(split, mailText);
      return { ...split, features, score: scoreOf(features, weights.split) };
    })
    .sort((a, b) => worth(b) - worth(a));
}
