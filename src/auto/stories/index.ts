/** A newsletter's stories. The splits that it allows are weighed, and then whether the best one makes it a digest. */
import { bodySize } from "../../layout/line.ts";
import { familyOf } from "../../layout/titles/title.ts";
import type { Issue } from "../../mail/issue.ts";
import { namesSender } from "../../model/fields.ts";
import type { AutoMatcher, Fields, SenderHistory } from "../../model/index.ts";
import { reasonsOf, scoreOf, type Weights } from "../ranker.ts";
import { digestFeatures } from "./digest-features.ts";
import { applyLessons } from "./examples.ts";
import { toItems } from "./fields.ts";
import { ISSUES_KEPT, titleHashes, usualShape } from "./history.ts";
import { withoutBanners } from "./marks.ts";
import { type Passage, toPassages } from "./passage.ts";
import { type Known, type Split, splitsOf } from "./split.ts";
import { type Story, withContinuations } from "./story.ts";
import WEIGHTS from "./weights.json" with { type: "json" };

export interface Stories {
  /** None, for a mail that stays whole. */
  items: Fields[];
  /** For each item, the range of the passages that it was made of. */
  stories: Story[];
  passages: readonly Passage[];
  /** The best way to split it, even if it stays whole. */
  split?: Split;
  /** For `--explain`. */
  notes: string[];
  /** The sender's, with this issue. */
  history: SenderHistory;
}

/** `part` is the source of a slice of the mail. */
export function storiesOf(
  issue: Issue,
  { examples = [], nots = [], wholes = [], history }: Omit<AutoMatcher, "kind"> & { history?: SenderHistory } = {},
  part?: string,
  weights = WEIGHTS,
): Stories {
  const { key, sender, subject } = issue;
  const past = history?.issues.filter((each) => each.key !== key) ?? [];
  const lines = issue.clean(withoutBanners(issue.bodyLines(part)));
  const size = bodySize(lines);
  const lessons = applyLessons(lines, sender, examples, nots, history?.looks);
  const passages = toPassages(lines, size, lessons.isTaught);
  const split = bestSplit(splitsOf(passages, subject, past, lessons), weights.split, lessons);
  const features = split ? digestFeatures(split, scoreOf(split.features, weights.split), passages, subject) : {};
  const digest = split && Math.round(scoreOf(features, weights.digest) * 10) / 10;
  const { looks, unseen, allowance, unwanted } = lessons.learn(passages, split, digest);
  const weighed = { ...features, sendersShape: usualShape(past), anExample: allowance };
  const showsExample = split?.stories.some(({ title }) => lessons.isExample(title));
  const isDigest = split && (showsExample || scoreOf(weighed, weights.digest) > 0);

  const own = { key, titles: titleHashes(passages).join(" "), digest, look: isDigest ? split.group.look : undefined };
  const seen = { passages, split, history: { issues: [...past, own].slice(-ISSUES_KEPT), looks } };
  const notes = unseen.map((title) => `"${title}" is no title in this sender's mail so far`);
  const whole = (why: string) => ({ ...seen, items: [], stories: [], notes: [...notes, `stays whole${why}`] });
  if (wholes.some((whole) => namesSender(whole, sender, issue.address))) return whole(", as a <whole> says");
  if (!split) return whole(": it has no two stories whose titles look alike");
  const why = showsExample ? "it shows an example" : reasonsOf(weighed, weights.digest);
  if (!isDigest) return whole(`, as an essay: ${why}`);

  const leftOut = split.leftOut.concat(unwanted.map((block) => ({ block, why: "it is like a <not>" })));
  const stories = withContinuations(
    split.stories.filter((story) => !unwanted.includes(story)),
    leftOut.flatMap(({ block, isMarked }) => (isMarked ? [] : block)),
    passages,
  );
  const verb = ({ at }: Story) => (stories.some(({ start, end }) => start < at && at < end) ? "joined" : "left out");
  notes.push(
    `a digest: ${why}`,
    `split at the titles that look "${split.group.look}": ${reasonsOf(split.features, weights.split)}`,
    ...leftOut.map(({ block, why }) => `${verb(block)} "${block.title.text}": ${why}`),
  );
  return { ...seen, items: toItems(stories, passages, size), stories, notes };
}

/** Beside its score, a split gains for each example and each of their looks that it has, and for having little else. */
export function bestSplit(splits: Split[], weights: Weights, known?: Known): Split | undefined {
  const worth = ({ features, stories }: Split) => {
    const taught = stories.filter(({ title }) => known?.isTaught?.(title)).map(({ title }) => familyOf(title.look));
    const met = new Set(taught).size + stories.filter(({ title }) => known?.isExample(title)).length;
    return scoreOf(features, weights) + 10 * met + (2 * taught.length) / stories.length;
  };
  return splits.toSorted((a, b) => worth(b) - worth(a))[0];
}
