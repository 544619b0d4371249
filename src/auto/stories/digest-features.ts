/** Headings divide essays as well as digests. What tells the two apart, given the mail's best split. */

import { pageOf } from "../../layout/targets.ts";
import type { Features } from "../ranker.ts";
import { median, share } from "./groups.ts";
import { CARRIES_ON, ISSUE_NAME } from "./labels.ts";
import type { MailText } from "./mail-text.ts";
import { passagesLength } from "./passage.ts";
import type { RankedSplit } from "./rank.ts";
import { coverageOf } from "./split-features.ts";
import { cohesion } from "./vocabulary.ts";

export function digestFeatures({ stories, score, features }: RankedSplit, mailText: MailText): Features {
  const { passages, subject } = mailText;
  const { records = 0, announced = 0, ruled = 0 } = features;
  const introduction = passages.slice(0, stories[0]?.start);
  const pages = new Set(stories.flatMap(({ link, cites }) => (link && !cites ? pageOf(link) : [])));
  const coverage = coverageOf(stories, mailText);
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
    subjectNamesAnIssue: +(ISSUE_NAME.test(subject) || subject.split(/[,;|+/] /).length > 2),
    sharedWords: Math.min(1, shared * 3),
    // Short texts share few words in any case.
    unrelated: usual >= 300 ? Math.max(0, 1 - shared / Math.min(0.15, 0.06 + usual / 10_000)) : 0,
    longLeadUp: passagesLength(introduction) / passagesLength(passages),
    carriesOn: share(stories.slice(1), ({ at }) => CARRIES_ON.test(passages[at + 1]?.text ?? "")),
  };
}
