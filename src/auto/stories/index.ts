import type { Title } from "../../layout/titles/title.ts";
import type { Issue } from "../../mail/issue.ts";
import { namesSender } from "../../model/fields.ts";
import type { AutoMatcher, Example, Fields, SenderHistory } from "../../model/index.ts";
import { reasonsOf, scoreOf } from "../ranker.ts";
import { withContinuations } from "./continuations.ts";
import { digestFeatures } from "./digest-features.ts";
import {
  allowanceOf,
  exampleTitles,
  hasTrait,
  hasType,
  isLike,
  isTitled,
  lookApart,
  lookOf,
  mailOf,
  titleOf,
} from "./examples.ts";
import { toFields } from "./fields.ts";
import { share } from "./groups.ts";
import { ISSUES_KEPT, marksOf, usualShape } from "./history.ts";
import { type MailText, mailTextOf, type Split, storyLines } from "./mail-text.ts";
import type { Passage } from "./passage.ts";
import { rank } from "./rank.ts";
import type { Story } from "./story.ts";
import WEIGHTS from "./weights.json" with { type: "json" };

export interface Lessons extends Omit<AutoMatcher, "kind"> {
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
  const { examples = [], nots = [], wholes = [], history } = lessons;
  const { key, sender } = issue;
  const past = history?.issues.filter((each) => each.key !== key) ?? [];
  const looks = new Map(Object.entries(history?.looks ?? {}));
  const isOurs = (look: string | undefined): look is string => !!look?.startsWith(mailOf(sender));
  const ours = (some: readonly Example[]) => some.filter(({ look }) => !look || isOurs(look));
  const looksOf = (some: readonly Example[]) => some.map(({ title, look }) => looks.get(title) ?? look).filter(isOurs);

  const lines = storyLines(issue, part);
  const shown = exampleTitles(lines, ours(examples));
  for (const [example, title] of shown) looks.set(example, lookOf(title, sender));
  const taught = looksOf(examples);
  const isExample = (title: Title) =>
    [...shown.values()].some((each) => each.text === title.text && each.look === title.look);
  const isTaught = (title: Title) => taught.some((look) => hasType(title, look));
  const mailText = mailTextOf(issue, lines, past, taught.length > 0 ? isTaught : undefined);
  const { passages } = mailText;

  const [split] = rank(mailText, weights, isExample, isTaught);
  const features = split ? digestFeatures(split, mailText) : {};
  const digest = split && Math.round(scoreOf(features, weights.digest) * 10) / 10;
  for (const [example, title] of shown) looks.set(example, lookOf(title, sender, digest));
  const weighed = {
    ...features,
    sendersShape: usualShape(past),
    anExample: Math.max(0, ...looksOf(examples).map(allowanceOf)),
  };
  const isItsIssue = !!split?.stories.some(({ title }) => isExample(title));
  const isDigest = !!split && (isItsIssue || scoreOf(weighed, weights.digest) > 0);
  for (const not of ours(nots)) {
    const title = titleOf(not, passages);
    if (title && !not.look) looks.set(not.title, lookApart(title, split, passages, sender));
  }

  const own = { key, titles: marksOf(passages).join(" "), digest, look: isDigest ? split.group.look : undefined };
  const seen = {
    passages,
    split,
    history: { issues: [...past, own].slice(-ISSUES_KEPT), looks: Object.fromEntries(looks) },
  };
  const unseen = [...examples, ...nots].flatMap(({ title, look }) =>
    look || looks.has(title) ? [] : `"${title}" is no title in this sender's mail so far`,
  );
  const whole = (why: string) => ({ ...seen, items: [], stories: [], notes: [...unseen, `stays whole${why}`] });
  if (wholes.some((whole) => namesSender(whole, sender, issue.address))) return whole(", as a <whole> says");
  if (!split) return whole(": it has no two stories whose titles look alike");
  const why = isItsIssue ? "it shows an example" : reasonsOf(weighed, weights.digest);
  if (!isDigest) return whole(`, as an essay: ${why}`);

  // Where nothing but the stories' own type is known of a `<not>`, it goes alone.
  const isUsual = (look: string) => share(split.stories, (story) => isLike(story, look, passages)) >= 0.5;
  const unwanted = looksOf(nots).filter((look) => hasTrait(look) || !isUsual(look));
  const isUnwanted = (story: Story) =>
    ours(nots).some((not) => isTitled(story.title, not)) ||
    (!isExample(story.title) && unwanted.some((look) => isLike(story, look, passages)));
  const kept = split.stories.filter((story) => !isUnwanted(story));
  const stories = withContinuations(kept, split, passages);
  const verb = ({ at }: Story) => (stories.some(({ start, end }) => start < at && at < end) ? "joined" : "left out");
  const notes = [
    ...unseen,
    `a digest: ${why}`,
    `split at the titles that look "${split.group.look}": ${reasonsOf(split.features, weights.split)}`,
    ...split.leftOut.map(
      ({ block, features }) => `${verb(block)} "${block.title.text}": ${reasonsOf(features, weights.story, 4)}`,
    ),
    ...split.stories.filter(isUnwanted).map((story) => `${verb(story)} "${story.title.text}": it is like a <not>`),
  ];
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
