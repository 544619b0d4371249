import { tally } from "../../base/tally.ts";
import { countWords } from "../../mail/line.ts";
import { bare } from "../../mail/wording.ts";
import { MOST_CONTENTS_LINES } from "./contents.ts";
import { type Group, median, share } from "./groups.ts";
import { CARRIES_ON, PART_OF_A_TEXT } from "./labels.ts";
import type { Block } from "./outline.ts";
import { lengthOf, type Passage } from "./passage.ts";
import type { Story } from "./story.ts";
import { cohesion, runsThrough, shareOfHeadlines, shareWithOwnNames } from "./vocabulary.ts";

interface Evidence {
  stories: readonly Story[];
  sponsors: readonly Block[];
  group: Group;
  passages: readonly Passage[];
  subject: string;
}

/** `listed` are the short entries under one heading, which are not among the `stories` here. */
type Signal = [weight: number, holds: (evidence: Evidence & { listed: readonly Story[] }) => boolean];

/** Of a longer teaser, only this much counts towards covering the mail. */
const LONGEST_COUNTED = 1200;
const ENOUGH_WEIGHT = 3;
const ISSUE_NAME =
  /#\s?\d|\b(?:issue|no|nr|vol)\.? ?\d|\b(?:digest|weekly|daily|monthly|round-?up|briefing|bulletin|newsletter|this week|links)\b/i;

const letters = (text: string) => text.toLowerCase().replace(/[^\p{L}\d]/gu, "");
const most = <Value>(values: readonly Value[], test: (value: Value) => unknown) => share(values, test) >= 0.65;
const introduction = ({ passages, stories }: Evidence) => passages.slice(0, stories[0]?.start);
const leadUp = (evidence: Evidence) => lengthOf(introduction(evidence)) / lengthOf(evidence.passages);
const shareSubject = ({ stories }: Evidence) => cohesion(stories) > 0.2;

/** Headings divide essays as well as digests. These tell the two apart, each with its weight towards a digest. */
const SIGNALS: Record<string, Signal> = {
  "the parts are records with header lines": [4, ({ group }) => group.form === "field"],
  "each part leads to a page of its own": [3, ({ stories }) => most(stories, ({ link }) => link)],
  "a list of contents names the parts": [2.5, isListedFirst],
  "the parts share few words": [1.5, areUnrelated],
  "each title is the headline of its own text": [
    1,
    ({ stories, group }) => group.words >= 4 && shareOfHeadlines(stories) >= 0.6,
  ],
  "each part has names of its own": [
    1,
    ({ stories }) => shareWithOwnNames(stories) >= 0.75 && cohesion(stories) < 0.15,
  ],
  "the parts repeat one scheme of labels": [1.5, repeatLabels],
  "each part opens with a picture": [
    1,
    ({ stories, passages }) =>
      most(stories, ({ start, at }) =>
        passages.slice(Math.max(0, Math.min(start, at - 1)), at + 3).some(({ image }) => image),
      ),
  ],
  "rules or borders set the parts off": [
    1,
    ({ stories, passages, group }) =>
      group.form === "banner" ||
      most(stories, ({ start, at }) => passages.slice(start, at + 1).some(({ line }) => line.ruled)),
  ],
  "the parts are filed under sections": [
    1,
    ({ stories, passages }) =>
      new Set(stories.map(({ section }) => section)).size > 2 ||
      most(stories, ({ start, at }) => passages.slice(start, at).some(({ title }) => title)),
  ],
  "a sponsor stands between the parts": [
    1,
    ({ stories, sponsors }) => sponsors.some(({ at }) => at > (stories[0]?.at ?? 0) && at < (stories.at(-1)?.at ?? 0)),
  ],
  "the subject names an issue, or several things": [
    1,
    ({ subject }) => ISSUE_NAME.test(subject) || subject.split(/[,;|+/] /).length > 2,
  ],
  "the titles are as long as headlines": [0.5, ({ group }) => group.words >= 4],
  "one heading holds a round of short entries": [1, ({ listed }) => listed.length >= 2],
  "the parts are many": [0.5, ({ stories }) => stories.length >= 7],
  "the titles are numbered": [0.5, ({ stories }) => most(stories, ({ title }) => /^\W{0,4}\d/.test(title.text))],
  "the titles are no more than bold type": [-1, ({ group }) => group.form === "bold" || group.form === "lead-in"],
  "the parts share their subject matter": [-1.5, shareSubject],
  "the parts are steps with code": [-1.5, holdCode],
  "the titles name the stages of one text": [-3, nameStages],
  "one part carries on from another": [-1.5, carryOn],
  "a long text leads up to the parts": [-1, (evidence) => leadUp(evidence) > 0.25],
  "the subject stands above them as one headline": [-1.5, isUnderHeadline],
  "the subject runs through all the parts": [
    -1.5,
    ({ stories, subject }) => !ISSUE_NAME.test(subject) && runsThrough(subject, stories),
  ],
  "one author speaks throughout": [
    -1,
    ({ stories }) =>
      most(stories, ({ text }) => /\b(?:I|[Ii]ch|[Jj]e|[Ii]k)\b(?!\.)/.test(text.replace(/["“][^"“”]*["”]/g, ""))),
  ],
};

/** Whether the mail is a collection of these stories. In doubt it is not, and stays whole. */
export function isDigest(evidence: Evidence): boolean {
  const { stories, sponsors, group, passages } = evidence;
  if (stories.length < 2) return false;
  const total = lengthOf(passages) - lengthOf(sponsors.flatMap(({ start, end }) => passages.slice(start, end)));
  const lengths = stories.map(({ text }) => text.length);
  const coverage = (longest: number) => lengths.reduce((sum, length) => sum + Math.min(length, longest), 0) / total;

  if (areTeasers(evidence)) {
    const teasers = coverage(Math.min(LONGEST_COUNTED, median(lengths) * 3));
    const areStories = (group.words >= 3 || median(lengths) >= 60) && (group.form !== "teaser" || stories.length >= 5);
    if (areStories && teasers >= leastCoverage(evidence)) return true;
  }
  if (group.linked && !group.prominent) return false;
  // Short links under one heading say nothing of how the other headings are used.
  const parts = stories.filter(({ title }) => title.prominent || title.look === group.look);
  const listed = stories.filter(({ title }) => !title.prominent && title.look !== group.look);
  const usual = median(parts.map(({ text }) => text.length));
  if (stories.length < (group.form === "field" ? 2 : 3) || coverage(usual * 6) < 0.45 || usual < 80) return false;
  const held = Object.values(SIGNALS).filter(([, holds]) => holds({ ...evidence, stories: parts, listed }));
  return held.reduce((sum, [weight]) => sum + weight, 0) >= ENOUGH_WEIGHT;
}

/** The share of the mail that its teasers must make up. Two are a digest only under real headings. */
function leastCoverage({ stories, group }: Evidence): number {
  if (stories.length >= 10) return 0.25;
  if (stories.length >= 3) return 0.45;
  return group.prominent ? 0.6 : Number.POSITIVE_INFINITY;
}

/** Whether each part stands for a page elsewhere. The parts of an essay have links too, but only to cite them. */
function areTeasers(evidence: Evidence): boolean {
  const { stories, group } = evidence;
  const doubts = [nameStages, holdCode].filter((holds) => holds(evidence)).length;
  if (group.linked) return doubts < (group.words >= 4 ? 2 : 1);
  if (stories.length < 3 || !most(stories, ({ link }) => link)) return false;
  if (doubts || isUnderHeadline(evidence)) return false;
  return !most(stories, ({ cites }) => cites) || !(shareSubject(evidence) || leadUp(evidence) > 0.4);
}

function nameStages({ passages }: Evidence): boolean {
  const stages = passages.flatMap(({ title }) =>
    title && !title.link && PART_OF_A_TEXT.test(bare(title.text)) ? title.text : [],
  );
  // A label such as "Background" that comes back is part of each story.
  const distinct = new Set(stages).size;
  return distinct >= 2 && distinct > stages.length * 0.7;
}

function holdCode({ stories, passages }: Evidence): boolean {
  // Plain text sets anything that is indented or aligned as it sets code.
  const listings = passages.filter(
    ({ line, text }) => line.tag === "pre" && /[{};$=]|\w\(|^\S+(?: \S+){0,4}$/.test(text),
  );
  return listings.length >= Math.max(2, stories.length * 0.3);
}

function carryOn({ stories, passages }: Evidence): boolean {
  return share(stories.slice(1), ({ at }) => CARRIES_ON.test(passages[at + 1]?.text ?? "")) >= 0.3;
}

/** A contents list may reword its entries, so most of a title's words in one line will do. */
function isListedFirst(evidence: Evidence): boolean {
  const wordsOf = (text: string) => text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  const above = introduction(evidence).slice(-MOST_CONTENTS_LINES);
  const entries = above.filter(({ text }) => text.length <= 300).map(({ text }) => new Set(wordsOf(text)));
  const matches = evidence.stories.map(({ title }) => {
    const words = wordsOf(title.text);
    return entries.findIndex((entry) => share(words, (word) => entry.has(word)) >= 0.6);
  });
  return share(matches, (at) => at >= 0) >= 0.5 && new Set(matches.filter((at) => at >= 0)).size >= 2;
}

function isUnderHeadline(evidence: Evidence): boolean {
  const { subject, group } = evidence;
  return (
    !ISSUE_NAME.test(subject) &&
    introduction(evidence).some(
      ({ title }) =>
        title?.prominent &&
        title.rank >= group.rank - 1 &&
        countWords(title.text) > 1 &&
        letters(subject).includes(letters(title.text)),
    )
  );
}

/** "Why it matters:" in part after part. */
function repeatLabels({ stories, passages }: Evidence): boolean {
  const labelsOf = ({ at, end }: Story) =>
    passages.slice(at + 1, end).flatMap(({ title }) => (title?.form === "lead-in" ? title.text : []));
  const counts = tally(stories.flatMap((story) => [...new Set(labelsOf(story))]));
  return [...counts.values()].some((count) => count >= 2 && count >= stories.length * 0.4);
}

/** Short texts share few words in any case. */
function areUnrelated({ stories }: Evidence): boolean {
  const length = median(stories.map(({ text }) => text.length));
  return length >= 300 && cohesion(stories) < Math.min(0.1, 0.04 + length / 15_000);
}
