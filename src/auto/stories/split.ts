/** The ways in which a mail could be split: one or two for each look that its titles have. */
import { tally } from "../../base/groups.ts";
import { memo } from "../../base/memo.ts";
import { countWords } from "../../layout/line.ts";
import type { Title } from "../../layout/titles/title.ts";
import type { PastIssue } from "../../model/index.ts";
import type { Features } from "../ranker.ts";
import { announcementsIn, isSubject, titleKey } from "./contents.ts";
import { withExtents } from "./extent.ts";
import { isOf, type TitleGroup, titleGroups } from "./groups.ts";
import { recurring } from "./history.ts";
import { markOn } from "./marks.ts";
import { outline } from "./outline.ts";
import { type Passage, textLength } from "./passage.ts";
import { median, share, sum } from "./statistics.ts";
import { type Story, toStory } from "./story.ts";

export interface Split {
  group: TitleGroup;
  stories: Story[];
  /** A block that `isMarked` is a sponsor's or boilerplate, and so no part of a story either. */
  leftOut: { block: Story; why: string; isMarked?: boolean }[];
  features: Features;
}

/** What the user has said of a title. */
export interface Known {
  /** An `<example>` names it. */
  isExample(title: Title): boolean;
  /** It looks like an example. */
  isTaught?(title: Title): boolean;
}

/** A column has the same title in each issue, but more text than this. */
const LONGEST_LABELLED = 150;
const SHORTEST_TEXT = 20;

/** Those that have two stories, or an example's. */
export function splitsOf(
  passages: readonly Passage[],
  subject: string,
  past: readonly PastIssue[],
  known?: Known,
): Split[] {
  const isExample = ({ title }: Story) => !!known?.isExample(title);
  const isAnnounced = memo(announcementsIn(passages, subject));
  const recurs = recurring(passages, past);
  const lastLook = past.findLast(({ look }) => look)?.look;
  const groups = titleGroups(passages, known?.isTaught);
  // The looks of several examples are all to be split at, whichever of them leads.
  const taught = groups.filter(({ isTaught }) => isTaught);
  const forced = taught.length > 1 ? taught.flatMap(({ members }) => members) : [];

  function splitAt(group: TitleGroup, withOtherLooks: boolean): Split | [] {
    const segments = withExtents(outline(passages, group, withOtherLooks, forced), passages);
    const blocks = segments.map((segment) => toStory(segment, passages));
    const doubtOn = doubtsAmong(blocks, group, subject, recurs);
    const leftOut = blocks.flatMap((block, index) => {
      const mark =
        recurs(block.at) === "text" ? "an earlier issue had it too" : markOn(block, blocks[index - 1], passages);
      const why = mark ?? doubtOn(block, index);
      return why && !isExample(block) ? { block, why, isMarked: !!mark } : [];
    });
    const gone = new Set(leftOut.map(({ block }) => block));
    const stories = blocks.filter((block) => !gone.has(block));
    if (stories.length < 2 && !stories.some(isExample)) return [];
    const features = {
      count: Math.log(Math.min(stories.length, 12)),
      coverage: Math.log(coverageOf(stories, passages)),
      linkedTitles: share(stories, ({ title }) => title.link),
      prominent: +group.prominent,
      small: share(stories, ({ title }) => title.rank < 0),
      headlines: share(stories, ({ title }) => countWords(title.text) > 2 && countWords(title.text) < 20),
      formulaic: sharedWording(stories),
      repeated: 1 - new Set(stories.map(({ title }) => title.text)).size / stories.length,
      announced: share(stories, ({ at }) => isAnnounced(at)),
      ruled: share(stories, ({ start, at }) => passages.slice(start, at + 1).some(({ line }) => line.ruled)),
      records: +(group.form === "field"),
      oneLook: +!withOtherLooks,
      sendersLook: +(group.look === lastLook),
    };
    return { group, stories, leftOut, features };
  }
  return groups.flatMap((group) => [splitAt(group, true), splitAt(group, false)].flat());
}

/** Tells why one of the blocks seems to be no story, although nothing marks it. */
function doubtsAmong(blocks: Story[], group: TitleGroup, subject: string, recurs: ReturnType<typeof recurring>) {
  const bodyLength = ({ text, title }: Story) => text.length - title.text.length;
  const areLinked = share(blocks, ({ link }) => link) > 0.5;
  const leastText = Math.min(median(blocks.map(bodyLength)) / 16, areLinked ? LONGEST_LABELLED : SHORTEST_TEXT);
  // Vacancies may share a title, but not their words as well.
  const keys = blocks.map(({ title, text, link }) => titleKey(link || group.form === "field" ? text : title.text));
  const counts = tally(keys);
  return (block: Story, index: number) => {
    const { title, at, link } = block;
    const isShort = bodyLength(block) < LONGEST_LABELLED;
    if ((counts.get(keys[index] ?? "") ?? 0) > 2) return "its title is repeated in this issue";
    if (!link && isShort && recurs(at) === "title") return "an earlier issue had this label too";
    if (!link && bodyLength(block) < leastText) return "it has no link, and hardly any text";
    const isMasthead = index === 0 && !isOf(group, title) && isSubject(title, subject);
    return isMasthead && (isShort || !link) ? "it is the issue's own title" : undefined;
  };
}

/** The share of the mail that the stories make up. One that is far longer than the rest has swallowed something else. */
export function coverageOf(stories: readonly Story[], passages: readonly Passage[]): number {
  const longest = median(stories.map(({ text }) => text.length)) * 4;
  const covered = sum(stories, ({ text }) => Math.min(text.length, longest));
  return Math.min(1, covered / textLength(passages));
}

/** How much of the titles is words that many of them have, as bylines and buttons do. */
function sharedWording(stories: readonly Story[]): number {
  const titles = stories.slice(0, 30).map(({ title }) => new Set(title.text.toLowerCase().match(/\p{L}{2,5}/gu)));
  const words = titles.flatMap((each) => [...each]);
  const counts = tally(words);
  return share(words, (word) => (counts.get(word) ?? 0) > Math.max(2, titles.length / 3));
}
