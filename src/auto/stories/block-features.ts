/** What speaks for and against a block's being a story, and not a sponsor, a masthead or the newsletter's own business. */
import { tally } from "../../base/groups.ts";
import { looksDated } from "../../dates/looks.ts";
import { countWords } from "../../layout/line.ts";
import { bare } from "../../mail/wording.ts";
import type { Features } from "../ranker.ts";
import type { Candidate } from "./candidates.ts";
import { titleKey } from "./contents.ts";
import { median, share } from "./groups.ts";
import { AFTERTHOUGHT, CONTENTS, ISSUE_NAME, SALES_TALK } from "./labels.ts";
import { isHousekeeping, sponsorMarks } from "./marks.ts";
import type { Study } from "./study.ts";

const SHORTEST_COLUMN = 150;

export function blockFeatures({ blocks, group }: Candidate, { passages, recurs, isAnnounced }: Study): Features[] {
  const marks = sponsorMarks(blocks, passages);
  const bodies = blocks.map(({ text, title }) => text.length - title.text.length);
  const usual = median(bodies);
  const linked = share(blocks, ({ link }) => link);
  const mostHeadlines = share(blocks, ({ title }) => countWords(title.text) > 3) >= 0.6;
  // Vacancies may share a title, but not their words as well.
  const keys = blocks.map(({ title, text, link }) => titleKey(link || group.form === "field" ? text : title.text));
  const counts = tally(keys);
  return blocks.map(({ title, at, text, link, section = "", isSection }, index) => {
    const body = bodies[index] ?? 0;
    const words = countWords(title.text);
    const { reachesHere, ...sponsor } = marks[index] ?? {};
    return {
      bias: 1,
      ...sponsor,
      housekeeping: +(isHousekeeping(title.text) || (!!reachesHere && isHousekeeping(section))),
      contents: +CONTENTS.test(bare(title.text)),
      afterthought: +[title.text, section].some((each) => AFTERTHOUGHT.test(bare(each))),
      recursOverIssues: +(recurs(at) === "text"),
      // A column has the same title each time, and something new to say.
      recurringLabel: +(recurs(at) === "title" && !link && body < SHORTEST_COLUMN),
      recursInThisIssue: +((counts.get(keys[index] ?? "") ?? 0) > 2),
      masthead: +(index === 0 && (ISSUE_NAME.test(title.text) || (words <= 5 && looksDated(title.text)))),
      last: +(index === blocks.length - 1 && !isSection),
      wholeSection: +!!isSection,
      otherLook: +(title.look !== group.look),
      labelAmongHeadlines: +(mostHeadlines && words <= 3 && !isSection),
      headline: +(words > 3),
      empty: +(body < 20 && !link),
      thin: usual > 80 && !title.link && !isSection ? Math.max(0, 1 - (body * 4) / usual) : 0,
      unlinkedAmongLinked: link ? 0 : linked,
      announced: +isAnnounced(at),
      salesTalk: Math.min(1, (text.slice(0, 600).match(SALES_TALK)?.length ?? 0) / 3),
    };
  });
}
