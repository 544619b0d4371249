/** Headings divide essays as well as digests. What tells the two apart, given the mail's best split. */

import { tally } from "../../base/groups.ts";
import { startingWith } from "../../layout/phrases.ts";
import { pageOf } from "../../layout/targets.ts";
import { isSubject } from "./contents.ts";
import { isOf } from "./groups.ts";
import { type Passage, textLength } from "./passage.ts";
import { coverageOf, type Split } from "./split.ts";
import { median, share, sum } from "./statistics.ts";
import type { Story } from "./story.ts";

/** The first word of a text that needs the one before it. */
const CARRIES_ON = startingWith(
  "but|so|and|yet|however|instead|still|then|now that|of course|which|that said|all (?:of )?this|aber|doch|mais|donc|pero|maar",
);

/** A subject or a masthead that names one of a series. */
const ISSUE_NAME =
  /#\s?\d|\b(?:issue|no|nr|vol)\.? ?\d|\b(?:digest|weekly|daily|monthly|round-?up|briefing|bulletin|newsletter|this week|links)\b/i;

/** `score` is that of the split. */
export function digestFeatures(
  { group, stories, features }: Split,
  score: number,
  passages: Passage[],
  subject: string,
) {
  const { records = 0, announced = 0, ruled = 0 } = features;
  const introduction = passages.slice(0, stories[0]?.start);
  // An essay's own title is a link too, and stands above its sections in a type of its own.
  const headline = passages
    .slice(0, stories[1]?.at ?? 0)
    .find(({ title }) => title && isSubject(title, subject))?.title;
  const parts = stories.filter(({ title }) => title !== headline);
  const linked = parts.filter(({ link, cites }) => link && !cites);
  const pages = new Set(linked.map(({ link = "" }) => pageOf(link)));
  // A reading list below an essay is many links and little text.
  const linkedShare = (textLength(linked) + 1) / (textLength(parts) + 1);
  const isOwnSubject = !ISSUE_NAME.test(subject) && !parts.some(({ title }) => namesStory(subject, title.text));
  const coverage = coverageOf(stories, passages);
  const shared = cohesion(stories);
  const usual = median(stories.map(({ text }) => text.length));
  return {
    bias: 1,
    count: Math.log(Math.min(stories.length, 20) / 4),
    coverage,
    records,
    // An essay's headings may link too, but all into the one page that it has on the web.
    ownPages: pages.size > 1 ? (pages.size / stories.length) * coverage * Math.min(1, 2 * linkedShare) : 0,
    pair: +(stories.length === 2),
    wellSplit: score / 4 - 1.5,
    subjectNamesTheWhole: headline && !isOf(group, headline) ? share(parts, ({ title }) => !title.link) : 0,
    subjectNamesNoStory: isOwnSubject ? share(parts, ({ link, cites }) => !link || cites) : 0,
    runningProse: share(parts, ({ at, end }) => isProse(passages.slice(at + 1, end))),
    linkless: share(parts, ({ start, end }) => passages.slice(start, end).every(({ links }) => links.length === 0)),
    announced,
    ruled,
    subjectNamesAnIssue: +(ISSUE_NAME.test(subject) || subject.split(/[,;|+/] /).length > 2),
    sharedWords: Math.min(1, shared * 3),
    // Short texts share few words in any case.
    unrelated: usual >= 300 ? Math.max(0, 1 - shared / Math.min(0.15, 0.06 + usual / 10_000)) : 0,
    longLeadUp: textLength(introduction) / textLength(passages),
    carriesOn: share(stories.slice(1), ({ at }) => CARRIES_ON.test(passages[at + 1]?.text ?? "")),
  };
}

const isProse = (passages: Passage[]) => passages.filter(({ text }) => text.length > 100).length >= 3;

/** A digest that is not numbered is mostly named after one of its stories. */
function namesStory(subject: string, title: string): boolean {
  const words = subject.toLowerCase().match(/\p{L}{4,}/gu) ?? [];
  return words.filter((word) => title.toLowerCase().includes(word)).length >= 2;
}

/** How alike the words of neighbouring parts are, from 0 to 1. Only their beginnings count, since long texts share more by chance. */
function cohesion(parts: readonly Story[]): number {
  const vectors = parts.slice(0, 30).map(({ text }) => tally(stemsIn(text.slice(0, 1500))));
  const dot = (a: Map<string, number>, b = a) => sum([...a], ([stem, count]) => count * (b.get(stem) ?? 0));
  const cosine = (a: Map<string, number>, b = a) => dot(a, b) / (Math.sqrt(dot(a) * dot(b)) || 1);
  return median(vectors.slice(1).map((vector, at) => cosine(vector, vectors[at])));
}

/** URLs are left out, and so are short words, which are mostly grammar. */
function stemsIn(text: string): string[] {
  const words = text.replace(/https?:\S+/g, "").match(/\p{L}{5,}/gu) ?? [];
  return words.map((word) => word.slice(0, 6).toLowerCase());
}
