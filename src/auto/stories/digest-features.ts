/** Headings divide essays as well as digests. What tells the two apart, given the mail's best split. */

import { pageOf } from "../../layout/targets.ts";
import type { Features } from "../ranker.ts";
import { isSubject } from "./contents.ts";
import { isOf, median, share } from "./groups.ts";
import { CARRIES_ON, ISSUE_NAME } from "./labels.ts";
import type { MailText } from "./mail-text.ts";
import { type Passage, passagesLength } from "./passage.ts";
import type { RankedSplit } from "./rank.ts";
import { coverageOf } from "./split-features.ts";
import { cohesion } from "./vocabulary.ts";

export function digestFeatures({ group, stories, features, score }: RankedSplit, mailText: MailText): Features {
  const { passages, subject } = mailText;
  const { records = 0, announced = 0, ruled = 0 } = features;
  const introduction = passages.slice(0, stories[0]?.start);
  // An essay's own title is a link too, and stands above its sections in a type of its own.
  const headline = passages
    .slice(0, stories[1]?.at ?? 0)
    .find(({ title }) => title && isSubject(title, subject))?.title;
  const parts = stories.filter(({ title }) => title !== headline);
  const pages = new Set(parts.flatMap(({ link, cites }) => (link && !cites ? pageOf(link) : [])));
  // A reading list below an essay is many links and little text.
  const linkedShare = lengthOf(parts.filter(({ link, cites }) => link && !cites)) / lengthOf(parts);
  const isOwnSubject = !ISSUE_NAME.test(subject) && !parts.some(({ title }) => namesStory(subject, title.text));
  const coverage = coverageOf(stories, mailText);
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
    longLeadUp: passagesLength(introduction) / passagesLength(passages),
    carriesOn: share(stories.slice(1), ({ at }) => CARRIES_ON.test(passages[at + 1]?.text ?? "")),
  };
}

function isProse(passages: readonly Passage[]): boolean {
  return passages.filter(({ text }) => text.length > 100).length >= 3;
}

const lengthOf = (stories: RankedSplit["stories"]) => stories.reduce((sum, { text }) => sum + text.length, 1);

/** A digest that is not numbered is mostly named after one of its stories. */
function namesStory(subject: string, title: string): boolean {
  const words = subject.toLowerCase().match(/\p{L}{4,}/gu) ?? [];
  return words.filter((word) => title.toLowerCase().includes(word)).length >= 2;
}
