/** What makes one way of splitting a digest better than another. */
import { countWords, hasWords } from "../../layout/line.ts";
import type { Features } from "../ranker.ts";
import { type Group, heads, median, share } from "./groups.ts";
import { lengthOf } from "./passage.ts";
import type { Story } from "./story.ts";
import type { Split, Study } from "./study.ts";
import { formulaOf } from "./vocabulary.ts";

export function splitFeatures({ group, way, stories }: Split, study: Study): Features {
  const { passages, candidates, isAnnounced, usualLook } = study;
  const others = [...new Set(candidates.flatMap((each) => (each.way === "boxes" ? [] : each.group)))].filter(
    ({ look }) => look !== group.look,
  );
  // Short links below the features take nothing from them.
  const own = stories.filter(({ title }) => way === "boxes" || title.look === group.look);
  const isOverAll = (outer: Group) => outer.rank > group.rank && outer.words > 3 && !heads(outer, group, passages);
  const lineAbove = ({ at }: Story) => passages.slice(Math.max(0, at - 3), at).findLast(({ text }) => hasWords(text));
  const isByline = (story: Story) => {
    const { title, text = "" } = lineAbove(story) ?? {};
    return (
      title &&
      title.look !== story.title.look &&
      title.rank >= story.title.rank - 1 &&
      countWords(title.text) > 3 &&
      text.length < title.length + 30
    );
  };
  return {
    count: Math.log(Math.min(stories.length, 12)),
    coverage: Math.log(coverageOf(stories, study)),
    ownPages: share(stories, ({ link }) => link),
    linkedTitles: share(stories, ({ title }) => title.link),
    prominent: share(own, ({ title }) => title.prominent),
    small: share(stories, ({ title }) => title.rank < 0),
    headlines: share(stories, ({ title }) => countWords(title.text) > 2 && countWords(title.text) < 20),
    formulaic: formulaOf(stories),
    underATitle: share(stories, isByline),
    announced: share(stories, ({ at }) => isAnnounced(at)),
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
