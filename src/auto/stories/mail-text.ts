/** All that is known of a mail before anything is weighed. */
import { memo } from "../../base/memo.ts";
import { bodySize } from "../../layout/line.ts";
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
  blocks: Story[];
}

export interface Split extends CandidateSplit {
  stories: Story[];
  leftOut: { block: Story; features: Features }[];
}

/** `part` is the source of a slice of the mail. */
export function mailTextOf(issue: Issue, past: readonly PastIssue[], part?: string): MailText {
  const { subject } = issue;
  const lines = issue.clean(withoutBanners(issue.bodyLines(part)));
  const size = bodySize(lines);
  const passages = toPassages(lines, size);
  return {
    subject,
    passages,
    size,
    candidates: candidatesIn(passages),
    isAnnounced: memo(announcementsIn(passages, subject)),
    recurs: recurring(passages, past),
    usualLook: past.findLast(({ look }) => look)?.look,
  };
}

function candidatesIn(passages: readonly Passage[]): CandidateSplit[] {
  return titleGroups(passages).flatMap((group) =>
    [true, false].flatMap((withEquals) => {
      const blocks = fitBlocks(outline(passages, group, withEquals), passages);
      return blocks.length < 2 ? [] : { group, withEquals, blocks: blocks.map((block) => toStory(block, passages)) };
    }),
  );
}
