/** What makes one way of splitting a digest better than another. */
import { countWords } from "../../layout/line.ts";
import type { Features } from "../ranker.ts";
import { median, share } from "./groups.ts";
import type { MailText, Split } from "./mail-text.ts";
import { passagesLength } from "./passage.ts";
import { sharedWording } from "./vocabulary.ts";

export function splitFeatures({ group, withEquals, stories }: Split, mailText: MailText): Features {
  const { passages, isAnnounced, usualLook } = mailText;
  return {
    count: Math.log(Math.min(stories.length, 12)),
    coverage: Math.log(coverageOf(stories, mailText)),
    linkedTitles: share(stories, ({ title }) => title.link),
    prominent: +group.prominent,
    small: share(stories, ({ title }) => title.rank < 0),
    headlines: share(stories, ({ title }) => countWords(title.text) > 2 && countWords(title.text) < 20),
    formulaic: sharedWording(stories),
    repeated: 1 - new Set(stories.map(({ title }) => title.text)).size / stories.length,
    announced: share(stories, ({ at }) => isAnnounced(at)),
    ruled: share(stories, ({ start, at }) => passages.slice(start, at + 1).some(({ line }) => line.ruled)),
    records: +(group.form === "field"),
    alone: +!withEquals,
    sendersLook: +(group.look === usualLook),
  };
}

/** The share of the mail that the stories make up. One that is far longer than the rest has swallowed something else. */
export function coverageOf(stories: Split["stories"], { passages }: MailText): number {
  const longest = median(stories.map(({ text }) => text.length)) * 4;
  return Math.min(
    1,
    stories.reduce((sum, { text }) => sum + Math.min(text.length, longest), 0) / passagesLength(passages),
  );
}
