/** The ways in which a mail could be split into stories. */
import { hasWords } from "../../layout/line.ts";
import { fitBlocks } from "./extent.ts";
import { type Group, groupOf, titleGroups } from "./groups.ts";
import { outline } from "./outline.ts";
import type { Passage } from "./passage.ts";
import { type Story, toStory } from "./story.ts";

export interface Candidate {
  group: Group;
  /** At the group's titles and their equals in other looks, at the group's alone, or at the title of each box. */
  way: "together" | "alone" | "boxes";
  blocks: Story[];
}

const MOST_DEPTHS = 3;
/** A box's title may come after a picture, a label and a byline. */
const TOP_LINES = 4;

export function candidatesIn(passages: readonly Passage[]): Candidate[] {
  const looks = titleGroups(passages);
  const ways = [
    ...looks.flatMap((group) => (["together", "alone"] as const).map((way) => ({ group, way }))),
    ...boxGroups(passages).map((group) => ({ group, way: "boxes" as const })),
  ];
  const seen = new Set<string>();
  return ways.flatMap(({ group, way }) => {
    const blocks = outline(passages, group, way === "together");
    const key = `${group.look} ${blocks.map(({ at }) => at)}`;
    if (blocks.length < 2 || seen.has(key)) return [];
    seen.add(key);
    return { group, way, blocks: fitBlocks(blocks, passages).map((block) => toStory(block, passages)) };
  });
}

/** The titles of boxes that repeat, however each is set. Rules part boxes, and so do the widest gaps in the markup. */
function boxGroups(passages: readonly Passage[]): Group[] {
  const startsOf = (opens: (passage: Passage) => boolean) => passages.flatMap((each, at) => (opens(each) ? at : []));
  const depths = [...new Set(passages.map(({ line }) => line.depth))].sort((a, b) => a - b);
  const repeats = (starts: number[]) => starts.length >= 3 && starts.length <= passages.length / 2;
  const byDepth = depths.map((depth) => startsOf(({ line }) => line.depth <= depth)).filter(repeats);
  return [startsOf(({ line }) => line.ruled), ...byDepth.slice(0, MOST_DEPTHS)].flatMap((starts) => {
    const members = starts.flatMap((start, index) => titleOfBox(passages, start, starts[index + 1]) ?? []);
    return repeats(members) ? groupOf(members, passages) : [];
  });
}

function titleOfBox(passages: readonly Passage[], start: number, end = passages.length): number | undefined {
  let best: { at: number; rank: number } | undefined;
  for (let at = start, lines = 0; at < end && lines < TOP_LINES; at++) {
    const { title, text } = passages[at] as Passage;
    if (hasWords(text)) lines++;
    if (title && (!best || title.rank > best.rank)) best = { at, rank: title.rank };
  }
  return best?.at;
}
