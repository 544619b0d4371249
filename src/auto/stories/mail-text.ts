/** All that is known of a mail before anything is weighed. */
import { memo } from "../../base/memo.ts";
import { bodySize, type Line } from "../../layout/line.ts";
import type { Title } from "../../layout/titles/title.ts";
import type { Issue } from "../../mail/issue.ts";
import type { PastIssue } from "../../model/index.ts";
import type { Features } from "../ranker.ts";
import { announcementsIn } from "./contents.ts";
import { fitBlocks } from "./extent.ts";
import { type TitleGroup, titleGroups } from "./groups.ts";
import { recurring } from "./history.ts";
import { withoutBanners } from "./marks.ts";
import { outline } from "./outline.ts";
import { type Passage, toPassages } from "./passage.ts";
import { type Story, toStory } from "./story.ts";

export interface MailText {
  subject: string;
  passages: readonly Passage[];
  /** The font size of the running text. */
  size: number;
  candidates: CandidateSplit[];
  /** Whether the subject or a list of contents names the title at this place. */
  isAnnounced(at: number): boolean;
  recurs: ReturnType<typeof recurring>;
  /** The look of the titles in the sender's last digest. */
  usualLook?: string;
}

/** A way in which the mail could be split. */
export interface CandidateSplit {
  group: TitleGroup;
  /** It is split at the group's equals in other looks too. */
  withEquals: boolean;
  /** And at every title that looks like an example. */
  isForced: boolean;
  blocks: Story[];
}

export interface Split extends CandidateSplit {
  stories: Story[];
  leftOut: { block: Story; features: Features }[];
}

/** Of the `lines` that `storyLines` gives. A title that `isTaught` looks like an example. */
export function mailTextOf(
  { subject }: Issue,
  lines: readonly Line[],
  past: readonly PastIssue[],
  isTaught?: (title: Title) => boolean,
): MailText {
  const size = bodySize(lines);
  const passages = toPassages(lines, size, isTaught);
  const taught = new Set(passages.flatMap(({ title }, at) => (title && isTaught?.(title) ? at : [])));
  const candidates = titleGroups(passages, (at) => taught.has(at)).flatMap((group) =>
    (taught.size > 0 ? [new Set<number>(), taught] : [taught]).flatMap((forced) =>
      [true, false].map((withEquals) => {
        const blocks = fitBlocks(outline(passages, group, withEquals, forced), passages);
        return {
          group,
          withEquals,
          isForced: forced.size > 0,
          blocks: blocks.map((block) => toStory(block, passages)),
        };
      }),
    ),
  );
  return {
    subject,
    passages,
    size,
    candidates,
    isAnnounced: memo(announcementsIn(passages, subject)),
    recurs: recurring(passages, past),
    usualLook: past.findLast(({ look }) => look)?.look,
  };
}

/** `part` is the source of a slice of the mail. */
export const storyLines = (issue: Issue, part?: string) => issue.clean(withoutBanners(issue.bodyLines(part)));
