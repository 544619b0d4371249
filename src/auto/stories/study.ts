/** All that is known of a mail before anything is weighed. */
import { memo } from "../../base/memo.ts";
import { bodySize } from "../../layout/line.ts";
import type { Issue } from "../../mail/issue.ts";
import type { PastIssue } from "../../model/index.ts";
import type { Features } from "../ranker.ts";
import { type Candidate, candidatesIn } from "./candidates.ts";
import { announcementsIn, followContents } from "./contents.ts";
import { recurring } from "./history.ts";
import { withoutBanners } from "./marks.ts";
import { type Passage, toPassages } from "./passage.ts";
import type { Story } from "./story.ts";

export interface Study {
  subject: string;
  passages: readonly Passage[];
  /** The font size of the running text. */
  size: number;
  candidates: Candidate[];
  /** Whether the subject or a list of contents names the title at this place. */
  isAnnounced(at: number): boolean;
  recurs: ReturnType<typeof recurring>;
  /** The look of the titles in the sender's last digest. */
  usualLook?: string;
}

export interface Split extends Candidate {
  stories: Story[];
  leftOut: { block: Story; features: Features }[];
}

/** `part` is the source of a slice of the mail. */
export function studyOf(issue: Issue, past: readonly PastIssue[], part?: string): Study {
  const { subject } = issue;
  const lines = issue.clean(withoutBanners(issue.bodyLines(part)));
  const passages = followContents(toPassages(lines));
  return {
    subject,
    passages,
    size: bodySize(lines),
    candidates: candidatesIn(passages),
    isAnnounced: memo(announcementsIn(passages, subject)),
    recurs: recurring(passages, past),
    usualLook: past.findLast(({ look }) => look)?.look,
  };
}
