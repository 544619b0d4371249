/** Which titles begin stories and which head sections, given the look that most stories have. */
import { countWords, hasWords } from "../../layout/line.ts";
import { readsOn } from "../../layout/link-labels.ts";
import { bare } from "../../layout/phrases.ts";
import type { Title } from "../../layout/titles/title.ts";
import { isOf, type TitleGroup } from "./groups.ts";
import { isWritten, type Passage, textLength } from "./passage.ts";
import { share } from "./statistics.ts";

/** A titled range of the passages. */
export interface Segment {
  title: Title;
  start: number;
  /** Where its title is. A picture or a label may stand before it. */
  at: number;
  end: number;
  section?: string;
}

type Role = "story" | "section";

const SHORTEST_SECTION = 80;

/** Divides the passages at the titles of the group, at the `forced` ones, and `withOtherLooks` at any that turn out to be stories too. */
export function outline(
  passages: readonly Passage[],
  group: TitleGroup,
  withOtherLooks: boolean,
  forced: number[],
): Segment[] {
  const isRecords = group.form === "field";
  const roles =
    withOtherLooks && !isRecords ? listsUnder(passages, group) : new Map(group.members.map((at) => [at, "story"]));
  for (const at of forced) if (!roles.has(at)) roles.set(at, "story");
  const blocks: Segment[] = [];
  let open: Segment | undefined;
  /** The section's heading. It `isEmpty` until a story begins, and one that `headsList` ends with its list. */
  let heading: { block: Segment; name: string; isEmpty: boolean; headsList: boolean } | undefined;
  const keepSection = (end: number) => {
    if (heading?.isEmpty && isStoryItself(passages.slice(heading.block.at + 1, end), blocks.length > 0))
      blocks.push({ ...heading.block, end });
  };

  for (const [at, { title, text }] of passages.entries()) {
    if (!title) continue;
    const hasBegun = blocks.length > 0 || (!!heading && group.linked);
    const role = roles.get(at) ?? (isRecords ? undefined : roleOf(passages, at, group, open, hasBegun));
    if (!role || (role === "story" && !withOtherLooks && !roles.has(at))) continue;
    if (open) open.end = at;
    const block = { title, start: at, at, end: passages.length };
    if (role === "section") {
      keepSection(at);
      heading = { block, name: isAlone(title, text) ? title.text : text, isEmpty: true, headsList: roles.has(at) };
      open = undefined;
    } else {
      if (heading) heading.isEmpty = false;
      if (heading?.headsList && isOf(group, title)) heading = undefined;
      open = { ...block, section: heading?.name };
      blocks.push(open);
    }
  }
  keepSection(passages.length);
  return blocks;
}

const isAlone = (title: Title, line: string) => line.length <= title.text.length + 12 || title.length >= line.length;

/** A section with no titles in it is a story, or its text would be lost. Above all stories it may be the greeting. */
function isStoryItself(passages: readonly Passage[], hasBegun: boolean): boolean {
  const labels = passages.flatMap(({ links }) => links.map(({ label }) => bare(label))).filter(hasWords);
  if (!hasBegun && !labels.some(readsOn)) return false;
  return textLength(passages) >= (labels.length > 0 ? SHORTEST_SECTION : SHORTEST_SECTION * 4);
}

/** `open` is the story that the title would otherwise belong to. Until the stories have begun, it may be the masthead. */
function roleOf(
  passages: readonly Passage[],
  at: number,
  group: TitleGroup,
  open: Segment | undefined,
  hasBegun: boolean,
): Role | undefined {
  const { title, text, line } = passages[at] as Required<Passage>;
  const next = passages.slice(at + 1, at + 5).find(isWritten)?.title;
  const isAboveHeadline = group.linked && !!next?.link && countWords(next.text) > 2;
  const opensList = isOf(group, next) || isAboveHeadline;
  const isSubtitle = open && at - open.at <= 8 && !passages.slice(open.at + 1, at).some(isWritten);
  if (title.link && title.link === open?.title.link && (isSubtitle || !isOf(group, title))) return undefined;
  if (isOf(group, title)) return opensList && isAlone(title, text) && !title.link ? "section" : "story";

  // The links under a heading of their own are stories, and so is a lead story in larger type.
  const isHeadline = !title.runsOn && countWords(title.text) > 2;
  const isShortLink =
    line.path.at(-1)?.name === "li" || (isHeadline && (group.linked || title.prominent) && title.rank > -1.5);
  const isListed = open ? open.title.look === title.look : hasBegun && isShortLink;
  const isLead =
    isHeadline && title.rank > group.rank && (hasBegun || group.linked) && (title.prominent || !group.prominent);
  // A link of a few words above a headline is its author's name, or its board's.
  if (title.link && (isListed || isLead)) return opensList && countWords(title.text) <= 3 ? "section" : "story";

  if (!isAlone(title, text)) return undefined;
  if (title.rank > group.rank && (title.prominent || opensList)) return "section";
  const isLabel = !title.link && !isSubtitle && title.text.length <= 40 && title.rank >= Math.min(group.rank, 1);
  return isLabel && isAboveHeadline && !isOf(group, next) ? "section" : undefined;
}

/** The lists of lesser titles that some of the group's titles have under them, such as a round of short links. */
function listsUnder(passages: readonly Passage[], { members }: TitleGroup): Map<number, Role> {
  const lists = members.flatMap((heading, index) => {
    const below = passages.slice(heading + 1, members[index + 1]);
    const written = below.filter(isWritten);
    const own = passages[heading]?.title?.link;
    // Under a story that is a link, the list follows its text. Under a mere heading, it comes at once.
    const isHeadline = ({ title }: Passage) => title?.link && countWords(title.text) > 3;
    const first = (own ? written.slice(1).find(isHeadline) : written[0])?.title;
    // Bold words begin the points of one story too, but those are short labels and have no link each.
    const isBrief = ({ title, links }: Passage) => countWords(title?.text ?? "") >= 3 && links.length > 0;
    if (!first || first.runsOn || (first.form === "lead-in" && share(written, isBrief) < 0.75)) return [];
    const entries = below.flatMap(({ title }, at) =>
      title?.look === first.look && title.link !== (own ?? "") ? { title, at: heading + 1 + at } : [],
    );
    if (new Set(entries.map(({ title }) => title.link ?? title.text)).size < (first.link && !own ? 2 : 3)) return [];
    const stories = entries.map(({ at }): [number, Role] => [at, "story"]);
    return { own, roles: own ? stories : [[heading, "section"] as [number, Role], ...stories] };
  });
  // What most stories have under them is part of each: its sources, or its comments.
  return new Map(lists.filter(({ own }) => own).length > members.length / 2 ? [] : lists.flatMap(({ roles }) => roles));
}
