import { countWords, hasWords } from "../../layout/line.ts";
import { readsOn } from "../../layout/link-labels.ts";
import { bare } from "../../layout/phrases.ts";
import type { Title } from "../../layout/titles/title.ts";
import { isOf, share, type TitleGroup } from "./groups.ts";
import { type Passage, passagesLength } from "./passage.ts";

/** A titled range of the passages. */
export interface Segment {
  title: Title;
  start: number;
  /** Where its title is. A picture or a label may stand before it. */
  at: number;
  end: number;
  section?: string;
  /** It is a whole section, which an essay has as well as a digest. */
  isSection?: boolean;
}

/** A title, and where the walk through the mail stands when it comes to it. */
interface TitleInPlace {
  title: Title;
  /** It has its line to itself. */
  alone: boolean;
  /** It begins an entry of a list. */
  listed: boolean;
  /** The title of the next line with words, if that is one. */
  next?: Title;
  /** The story that it would otherwise belong to. */
  open?: Segment;
  /** No text lies between it and that story's title. */
  isSubtitle: boolean;
  /** A section or a story has begun, so the masthead is over. */
  begun: boolean;
}

type TitleRole = "story" | "section";

const SHORTEST_SECTION = 80;

/** Divides the passages at the titles of the group and the `taught` ones, and `withEquals` at the other titles that turn out to be such. */
export function outline(
  passages: readonly Passage[],
  group: TitleGroup,
  withEquals: boolean,
  taught: ReadonlySet<number>,
): Segment[] {
  const own = new Map([...group.members, ...taught].map((at): [number, TitleRole] => [at, "story"]));
  const settled = withEquals && group.form !== "field" ? nestedLists(passages, group) : own;
  for (const at of taught) if (settled.get(at) !== "section") settled.set(at, "story");
  const blocks: Segment[] = [];
  let section: string | undefined;
  let open: Segment | undefined;
  let lastWritten = -1;
  let endsAtNextTitle = false;
  /** The heading of a section in which no story has begun yet. */
  let heading: Segment | undefined;
  const keepSection = (end: number) => {
    if (heading && holdsNews(passages.slice(heading.at + 1, end), blocks.length > 0))
      blocks.push({ ...heading, end, isSection: true });
  };

  for (const [at, { title, text, line }] of passages.entries()) {
    const isSubtitle = open?.at === lastWritten;
    if (hasWords(text)) lastWritten = at;
    if (!title) continue;
    const alone = text.length <= title.text.length + 12 || title.length >= text.length;
    const next = passages.slice(at + 1, at + 5).find((passage) => hasWords(passage.text))?.title;
    const listed = line.path.at(-1)?.name === "li";
    const begun = blocks.length > 0 || (section !== undefined && group.linked);
    const role =
      settled.get(at) ??
      (group.form === "field" ? undefined : roleOf({ title, alone, listed, next, open, isSubtitle, begun }, group));
    if (!role || (role === "story" && !withEquals && !own.has(at))) continue;
    if (open) open.end = at;
    if (role === "section") keepSection(at);
    // A heading over a list of its own does not name the stories that follow the list.
    if (isOf(group, title) && endsAtNextTitle) section = undefined;
    if (role === "section" || isOf(group, title)) endsAtNextTitle = settled.get(at) === "section";
    open = role === "story" ? { title, start: at, at, end: passages.length, section } : undefined;
    if (open) blocks.push(open);
    else section = alone ? title.text : text;
    heading = open ? undefined : { title, start: at, at, end: passages.length };
  }
  keepSection(passages.length);
  return blocks;
}

/** A section with no titles in it is a story itself, or its text would be lost. Above all stories it may be the greeting. */
function holdsNews(passages: readonly Passage[], begun: boolean): boolean {
  const labels = passages.flatMap(({ links }) => links.map(({ label }) => bare(label))).filter(hasWords);
  if (!begun && !labels.some((label) => readsOn(label))) return false;
  return passagesLength(passages) >= (labels.length > 0 ? SHORTEST_SECTION : SHORTEST_SECTION * 4);
}

function roleOf(place: TitleInPlace, group: TitleGroup): TitleRole | undefined {
  const { title, alone, next, open, isSubtitle } = place;
  const overHeadline = group.linked && next?.link !== undefined && countWords(next.text) > 2;
  const opensList = isOf(group, next) || overHeadline;
  if (title.link && title.link === open?.title.link && (isSubtitle || !isOf(group, title))) return undefined;
  if (isOf(group, title)) return opensList && alone && !title.link ? "section" : "story";
  if (isLinkedEqual(place, group)) return opensList && countWords(title.text) <= 3 ? "section" : "story";
  if (!alone) return undefined;
  if (title.rank > group.rank && (title.prominent || opensList)) return "section";
  const isLabel = !title.link && !isSubtitle && title.text.length <= 40 && title.rank >= Math.min(group.rank, 1);
  return isLabel && overHeadline && !isOf(group, next) ? "section" : undefined;
}

/** Lead stories are set larger than the rest, and a section of short links smaller. */
function isLinkedEqual({ title, listed, open, begun }: TitleInPlace, group: TitleGroup): boolean {
  if (!title.link) return false;
  // Right below a heading of their own, the links of a list are stories, however short and whatever follows them.
  if (open ? open.title.look === title.look : begun && listed) return true;
  if (title.runsOn || countWords(title.text) < 3) return false;
  if (!open && begun && (group.linked || title.prominent) && title.rank > -1.5) return true;
  return title.rank > group.rank && (begun || group.linked) && (title.prominent || !group.prominent);
}

/** The lists of lesser titles that a few of the group's titles have under them, such as a round of short links. */
function nestedLists(passages: readonly Passage[], { members }: TitleGroup): Map<number, TitleRole> {
  const lists = members.flatMap((heading, index) => {
    const below = passages
      .slice(heading + 1, members[index + 1])
      .map((passage, at) => ({ ...passage, at: heading + 1 + at }));
    const written = below.filter(({ text }) => hasWords(text));
    const own = passages[heading]?.title;
    // Under a story that is a link, the list follows its text. Under a mere heading, it comes at once.
    const first = own?.link
      ? written.slice(1).find(({ title }) => title?.link && countWords(title.text) > 3)?.title
      : written[0]?.title;
    // Bold words begin the points of one story too, but those are short labels and have no link each.
    const isBrief = ({ title, links }: Passage) => countWords(title?.text ?? "") >= 3 && links.length > 0;
    if (!first || first.runsOn || (first.form === "lead-in" && share(written, isBrief) < 0.75)) return [];
    const entries = written.filter(({ title }) => title?.look === first.look && title.link !== (own?.link ?? ""));
    const distinct = new Set(entries.map(({ title }) => title?.link ?? title?.text)).size;
    const enough = distinct >= (first.link && !own?.link ? 2 : 3);
    return enough ? { heading: own?.link ? undefined : heading, entries } : [];
  });
  const roles = new Map<number, TitleRole>();
  // What most stories have under them is part of each: its sources, or its comments.
  if (lists.filter(({ heading }) => heading === undefined).length > members.length / 2) return roles;
  for (const { heading, entries } of lists) {
    if (heading !== undefined) roles.set(heading, "section");
    for (const { at } of entries) roles.set(at, "story");
  }
  return roles;
}
