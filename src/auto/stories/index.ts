import type { Issue } from "../../mail/issue.ts";
import type { Example, Fields, SenderHistory } from "../../model/index.ts";
import { reasonsOf, scoreOf } from "../ranker.ts";
import { digestFeatures } from "./digest-features.ts";
import { isTitled, lookOf, looksFor, looksIn } from "./examples.ts";
import { toFields } from "./fields.ts";
import { ISSUES_KEPT, marksOf, usualShape } from "./history.ts";
import { type MailText, mailTextOf, type Split } from "./mail-text.ts";
import type { Passage } from "./passage.ts";
import { rank } from "./rank.ts";
import type { Story } from "./story.ts";
import type { Title } from "./title.ts";
import WEIGHTS from "./weights.json" with { type: "json" };

export interface Lessons {
  examples?: readonly Example[];
  nots?: readonly Example[];
  history?: SenderHistory;
}

export interface Stories {
  /** None, for a mail that stays whole. */
  items: Fields[];
  /** For each item, the range of the passages that it was made of. */
  stories: Story[];
  passages: readonly Passage[];
  /** The best way to split it, even if it stays whole. */
  split?: Split;
  /** Why, for those who ask. */
  notes: string[];
  /** The sender's, with this issue. */
  history: SenderHistory;
}

/** `part` is the source of a slice of the mail. */
export function storiesOf(issue: Issue, lessons: Lessons = {}, part?: string, weights = WEIGHTS): Stories {
  const { examples = [], nots = [], history } = lessons;
  const { key, sender } = issue;
  const past = history?.issues.filter((each) => each.key !== key) ?? [];
  const mailText = mailTextOf(issue, past, part);
  const looks = { ...history?.looks, ...looksIn(mailText.passages, [...examples, ...nots], sender) };
  const taught = looksFor(examples, looks, sender);

  const isExample = (title: Title) => examples.some((example) => isTitled(title, example));
  const [split] = rank(mailText, weights, {
    isExample,
    isLikeOne: (title) => taught.includes(lookOf(title.look, sender)),
  });
  const features = split ? digestFeatures(split, mailText) : {};
  const weighed = { ...features, sendersShape: usualShape(past) };
  const isDigest = !!split && (taught.length > 0 || scoreOf(weighed, weights.digest) > 0);
  const own = {
    key,
    titles: marksOf(mailText.passages).join(" "),
    digest: split && Math.round(scoreOf(features, weights.digest) * 10) / 10,
    look: isDigest ? split.group.look : undefined,
  };
  const unseen = [...examples, ...nots].flatMap(({ title, look }) =>
    look || Object.hasOwn(looks, title) ? [] : `"${title}" is no title in this sender's mail so far`,
  );
  const next = { issues: [...past, own].slice(-ISSUES_KEPT), looks };
  const seen = { passages: mailText.passages, split, history: next };
  const whole = (why: string) => ({ ...seen, items: [], stories: [], notes: [...unseen, `stays whole${why}`] });
  if (!split) return whole(": it has no two stories whose titles look alike");
  const why = taught.length > 0 ? "an example says so" : reasonsOf(weighed, weights.digest);
  if (!isDigest) return whole(`, as an essay: ${why}`);

  const unwanted = looksFor(nots, looks, sender).filter((look) => look !== lookOf(split.group.look, sender));
  const isUnwanted = ({ title }: Story) =>
    (unwanted.includes(lookOf(title.look, sender)) && !isExample(title)) || nots.some((not) => isTitled(title, not));
  const notes = [
    ...unseen,
    `a digest: ${why}`,
    `split at the titles that look "${split.group.look}": ${reasonsOf(split.features, weights.split)}`,
    ...split.leftOut.map(
      ({ block, features }) => `left out "${block.title.text}": ${reasonsOf(features, weights.story, 4)}`,
    ),
    ...split.stories.filter(isUnwanted).map(({ title }) => `left out "${title.text}": it is like a <not>`),
  ];
  const stories = split.stories.filter((story) => !isUnwanted(story));
  return { ...seen, items: itemsOf(stories, mailText).map(issue.tidyBeside), stories, notes };
}

function itemsOf(stories: readonly Story[], { passages, size }: MailText): Fields[] {
  // The newsletter's own name stands above the first stories as a section's would, but in a type that no other heading has.
  const { at, section } = stories[0] ?? {};
  const heading = passages.slice(0, at).findLast(({ text }) => section && text.includes(section));
  const isMasthead = passages.filter(({ title }) => title?.look === heading?.title?.look).length === 1;
  return stories.map((story) =>
    toFields(isMasthead && story.section === section ? { ...story, section: undefined } : story, passages, size),
  );
}
