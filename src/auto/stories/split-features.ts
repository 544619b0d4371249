/** What makes one way of splitting a digest better than another. */
import { countWords, hasWords } from "../../mail/line.ts";
import type { Features } from "../ranker.ts";
import { type Group, heads, median, share } from "./groups.ts";
import { lengthOf } from "./passage.ts";
import type { Story } from "./story.ts";
import type { Split, Study } from "./study.ts";
import { formulaOf, shareOfHeadlines } from "./vocabulary.ts";

export function splitFeatures({ group, way, blocks, stories }: Split, study: Study): Features {
  const { passages, candidates, isAnnounced, usualLook } = study;
  const others = [...new Set(candidates.flatMap((each) => (each.way === "boxes" ? [] : each.group)))].filter(
    ({ look }) => look !== group.look,
  );
  const lengths = stories.map(({ text }) => text.length);
  const mean = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
  const isOverAll = (outer: Group) => outer.rank > group.rank && outer.words > 3 && !heads(outer, group, passages);
  const lineAbove = ({ at }: Story) => passages.slice(Math.max(0, at - 3), at).findLast(({ text }) => hasWords(text));
  const isByline = (story: Story) => {
    const { title, text = "" } = lineAbove(story) ?? {};
    return title && title.rank >= story.title.rank - 1 && countWords(title.text) > 3 && text.length < title.length + 30;
  };
  return {
    count: Math.log(Math.min(stories.length, 12)),
    coverage: Math.log(coverageOf(stories, study)),
    even: Math.min(1, median(lengths) / mean),
    kept: stories.length / blocks.length,
    ownPages: share(stories, ({ link }) => link),
    linkedTitles: share(stories, ({ title }) => title.link),
    prominent: share(stories, ({ title }) => title.prominent),
    small: share(stories, ({ title }) => title.rank < 0),
    headlines: share(stories, ({ title }) => countWords(title.text) > 2 && countWords(title.text) < 20),
    namesItsText: shareOfHeadlines(stories),
    formulaic: formulaOf(stories),
    underATitle: share(stories, isByline),
    runOn: share(stories, ({ title }) => title.runsOn),
    withText: share(stories, ({ text, title }) => text.length - title.text.length >= 80),
    announced: share(stories, isAnnounced),
    ruled: share(stories, ({ start, at }) => passages.slice(start, at + 1).some(({ line }) => line.ruled)),
    aboveItsFirstTitle: share(stories, ({ at }) => at < (group.members[0] ?? 0)),
    records: +(group.form === "field"),
    alone: +(way === "alone"),
    boxes: +(way === "boxes"),
    headsOthers: +others.some((inner) => heads(group, inner, passages)),
    underHeadlines: +others.some((outer) => outer.members.length > 2 && isOverAll(outer)),
    sendersLook: +(group.look === usualLook),
  };
}

/** The share of the mail that the stories make up. One that is far longer than the rest has swallowed something else. */
export function coverageOf(stories: Split["stories"], { passages }: Study): number {
  const longest = median(stories.map(({ text }) => text.length)) * 4;
  return Math.min(1, stories.reduce((sum, { text }) => sum + Math.min(text.length, longest), 0) / lengthOf(passages));
}
