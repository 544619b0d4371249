/** A mail's splits: which blocks of each candidate are stories, and which candidate is best. */
import { type Features, scoreOf, type Weights } from "../ranker.ts";
import { blockFeatures } from "./block-features.ts";
import { titleKey } from "./contents.ts";
import { share } from "./groups.ts";
import { splitFeatures } from "./split-features.ts";
import type { Story } from "./story.ts";
import type { Split, Study } from "./study.ts";
import type { Title } from "./title.ts";

export interface Ranked extends Split {
  features: Features;
  score: number;
}

interface Examples {
  isExample(title: Title): boolean;
  isLikeOne(title: Title): boolean;
}

/** The candidates that have several stories, best first. */
export function rank(study: Study, weights: { story: Weights; split: Weights }, examples?: Examples): Ranked[] {
  return study.candidates
    .flatMap((candidate) => {
      const all = blockFeatures(candidate, study);
      const judged = candidate.blocks.map((block, at) => ({ block, features: all[at] ?? {} }));
      const isStory = ({ block, features }: Split["leftOut"][number]) =>
        scoreOf(features, weights.story) > 0 || examples?.isExample(block.title);
      const stories = withoutRepeats(judged.filter(isStory).map(({ block }) => block));
      if (stories.length < 2) return [];
      const split = { ...candidate, stories, leftOut: judged.filter((each) => !isStory(each)) };
      const alike = share(stories, ({ title }) => examples?.isLikeOne(title));
      const hasExample = stories.some(({ title }) => examples?.isExample(title));
      const features = {
        ...splitFeatures(split, study),
        hasExample: +hasExample,
        hasItsLook: +(alike > 0),
        likeTheExample: alike,
      };
      return { ...split, features, score: scoreOf(features, weights.split) };
    })
    .sort((a, b) => b.score - a.score);
}

/** A list of contents repeats the titles, with less text. */
function withoutRepeats(stories: Story[]): Story[] {
  const keyOf = ({ title }: Story) => titleKey(title.text) || title.text;
  const fullest = new Map<string, Story>();
  for (const story of stories)
    if (story.text.length > (fullest.get(keyOf(story))?.text.length ?? 0)) fullest.set(keyOf(story), story);
  return stories.filter((story) => {
    const other = fullest.get(keyOf(story));
    const isEntry =
      story.text.length <= story.title.text.length + 20 || (story.link !== undefined && story.link === other?.link);
    return other === story || !isEntry;
  });
}
