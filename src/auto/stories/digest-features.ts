/** Headings divide essays as well as digests. What tells the two apart, given the mail's best split. */

import { countWords } from "../../layout/line.ts";
import { pageOf } from "../../layout/targets.ts";
import { bare } from "../../mail/wording.ts";
import type { Features } from "../ranker.ts";
import { titleKey } from "./contents.ts";
import { median, share } from "./groups.ts";
import { CARRIES_ON, ISSUE_NAME, PART_OF_A_TEXT } from "./labels.ts";
import { lengthOf, type Passage } from "./passage.ts";
import type { Ranked } from "./rank.ts";
import { coverageOf } from "./split-features.ts";
import type { Study } from "./study.ts";
import { cohesion, runsThrough } from "./vocabulary.ts";

export function digestFeatures({ stories, score, features }: Ranked, study: Study): Features {
  const { passages, subject } = study;
  const { records = 0, announced = 0, ruled = 0 } = features;
  const introduction = passages.slice(0, stories[0]?.start);
  const pages = new Set(stories.flatMap(({ link, cites }) => (link && !cites ? pageOf(link) : [])));
  const namesIssue = ISSUE_NAME.test(subject);
  const isHeadline = ({ title }: Passage) =>
    title?.prominent && countWords(title.text) > 1 && titleKey(subject).includes(titleKey(title.text) || " ");
  const coverage = coverageOf(stories, study);
  const shared = cohesion(stories);
  const usual = median(stories.map(({ text }) => text.length));
  return {
    bias: 1,
    count: Math.log(Math.min(stories.length, 20) / 4),
    coverage,
    records,
    // An essay's headings may link too, but all into the one page that it has on the web.
    ownPages: pages.size > 1 ? (pages.size / stories.length) * coverage : 0,
    pair: +(stories.length === 2),
    wellSplit: score / 4 - 1.5,
    announced,
    ruled,
    subjectNamesAnIssue: +(namesIssue || subject.split(/[,;|+/] /).length > 2),
    subjectAboveAll: +(!namesIssue && introduction.some(isHeadline)),
    subjectRunsThrough: +(!namesIssue && runsThrough(subject, stories)),
    sharedWords: Math.min(1, shared * 3),
    // Short texts share few words in any case.
    unrelated: usual >= 300 ? Math.max(0, 1 - shared / Math.min(0.15, 0.06 + usual / 10_000)) : 0,
    longLeadUp: lengthOf(introduction) / lengthOf(passages),
    stagesOfOneText: +nameStages(passages),
    carriesOn: share(stories.slice(1), ({ at }) => CARRIES_ON.test(passages[at + 1]?.text ?? "")),
    code: Math.min(1, passages.filter(isCode).length / stories.length),
  };
}

function nameStages(passages: readonly Passage[]): boolean {
  const stages = passages.flatMap(({ title }) =>
    title && !title.link && PART_OF_A_TEXT.test(bare(title.text)) ? title.text : [],
  );
  // A label such as "Background" that comes back is part of each story.
  const distinct = new Set(stages).size;
  return distinct >= 2 && distinct > stages.length * 0.7;
}

/** Plain text sets anything that is indented or aligned as it sets code. */
function isCode({ line, text }: Passage): boolean {
  return line.tag === "pre" && /[{};$=]|\w\(|^\S+(?: \S+){0,4}$/.test(text);
}
