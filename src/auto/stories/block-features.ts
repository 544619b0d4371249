import { tally } from "../../base/groups.ts";
import { bare } from "../../layout/phrases.ts";
import type { Features } from "../ranker.ts";
import { isSubject, titleKey } from "./contents.ts";
import { isOf, median, share } from "./groups.ts";
import { AFTERTHOUGHT, CONTENTS } from "./labels.ts";
import type { CandidateSplit, MailText } from "./mail-text.ts";
import { isHousekeeping, isMarkedSponsor, isUnderSponsor, marksSponsor } from "./marks.ts";

const SHORTEST_COLUMN = 150;

export function blockFeatures({ blocks, group }: CandidateSplit, { passages, recurs, subject }: MailText): Features[] {
  const bodies = blocks.map(({ text, title }) => text.length - title.text.length);
  const usual = median(bodies);
  const linked = share(blocks, ({ link }) => link);
  // Vacancies may share a title, but not their words as well.
  const keys = blocks.map(({ title, text, link }) => titleKey(link || group.form === "field" ? text : title.text));
  const counts = tally(keys);
  return blocks.map((block, index) => {
    const { title, at, link, section = "", isSection } = block;
    const body = bodies[index] ?? 0;
    // A heading speaks for the first block under it. Those after it may only lack one of their own.
    const heading = blocks[index - 1]?.section === block.section ? "" : section;
    return {
      bias: 1,
      underASponsorsLabel: +(marksSponsor(heading) || isUnderSponsor(block, blocks[index - 1], passages)),
      markedAsSponsor: +isMarkedSponsor(block, passages),
      housekeeping: +(isHousekeeping(title.text) || isHousekeeping(heading)),
      contents: +CONTENTS.test(bare(title.text)),
      afterthought: +[title.text, section].some((each) => AFTERTHOUGHT.test(bare(each))),
      recursOverIssues: +(recurs(at) === "text"),
      // A column has the same title each time, and something new to say.
      recurringLabel: +(recurs(at) === "title" && !link && body < SHORTEST_COLUMN),
      recursInThisIssue: +((counts.get(keys[index] ?? "") ?? 0) > 2),
      masthead: +(index === 0 && isSubject(title, subject) && !isOf(group, title)),
      wholeSection: +!!isSection,
      empty: +(body < 20 && !link),
      thin: usual > 80 && !title.link && !isSection ? Math.max(0, 1 - (body * 4) / usual) : 0,
      unlinkedAmongLinked: link ? 0 : linked,
    };
  });
}

/** Whether the features show a block to be someone else's, or the newsletter's own business. */
export function isForeign(features: Features): boolean {
  const { underASponsorsLabel, markedAsSponsor, housekeeping, contents, afterthought, recursOverIssues } = features;
  return [underASponsorsLabel, markedAsSponsor, housekeeping, contents, afterthought, recursOverIssues].some(Boolean);
}
