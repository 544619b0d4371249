import { tally } from "../../base/groups.ts";
import { countWords, hasWords } from "../../layout/line.ts";
import { bare } from "../../mail/wording.ts";
import { type Group, share } from "./groups.ts";
import { READ_MORE } from "./labels.ts";
import { lengthOf, type Passage } from "./passage.ts";
import type { Title } from "./title.ts";

/** A titled range of the passages. */
export interface Block {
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
interface Place {
  title: Title;
  /** It has its line to itself. */
  alone: boolean;
  /** It begins an entry of a list. */
  listed: boolean;
  /** The title of the next line with words, if that is one. */
  next?: Title;
  /** The story that it would otherwise belong to. */
  open?: Block;
  /** No text lies between it and that story's title. */
  isSubtitle: boolean;
  /** A section or a story has begun, so the masthead is over. */
  begun: boolean;
}

type Role = "story" | "section";

/** Ranks that differ by less are the same type but for a pixel. */
const NEAR = 0.8;
const SHORTEST_SECTION = 80;
const MOST_HEADER_LINES = 8;

/** Divides the passages at the titles of the group, and `withEquals` at the other titles that turn out to be such. */
export function outline(passages: readonly Passage[], group: Group, withEquals: boolean): Block[] {
  const own = new Map(group.members.map((at): [number, Role] => [at, "story"]));
  const settled = group.form === "field" ? records(passages, group) : withEquals ? nestedLists(passages, group) : own;
  const counts = tally(passages.map(({ title }) => title?.text));
  const blocks: Block[] = [];
  let section: string | undefined;
  let open: Block | undefined;
  let lastWritten = -1;
  let endsAtNextTitle = false;
  /** The heading of a section in which no story has begun yet. */
  let heading: Block | undefined;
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
    // "Why it matters" comes back in story after story, and belongs to each.
    const isEqual = withEquals && (counts.get(title.text) ?? 0) <= 2;
    if (!role || (role === "story" && !isEqual && !own.has(at))) continue;
    if (open) open.end = at;
    if (role === "section") keepSection(at);
    // A heading over a list of its own does not name the stories that follow the list.
    if (title.look === group.look && endsAtNextTitle) section = undefined;
    if (role === "section" || title.look === group.look) endsAtNextTitle = settled.get(at) === "section";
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
  const links = passages.flatMap(({ links }) => links).filter(({ label }) => hasWords(label));
  const length = lengthOf(passages);
  if (!begun) return length >= SHORTEST_SECTION && links.some(({ label }) => READ_MORE.test(bare(label)));
  return links.length > 0 ? length >= SHORTEST_SECTION : length >= SHORTEST_SECTION * 4;
}

function roleOf(place: Place, group: Group): Role | undefined {
  const { title, alone, next, open, isSubtitle, begun } = place;
  const overHeadline = group.linked && next?.link !== undefined && countWords(next.text) > 2;
  const opensList = next?.look === group.look || overHeadline;
  if (title.link !== undefined && title.link === open?.title.link && (isSubtitle || title.look !== group.look))
    return undefined;
  if (title.look === group.look) return opensList && alone && !title.link ? "section" : "story";
  if (isLinkedEqual(place, group)) return opensList && countWords(title.text) <= 3 ? "section" : "story";
  if (!alone) return undefined;

  const isTwin = title.prominent && group.prominent && Math.abs(title.rank - group.rank) <= NEAR;
  if (isTwin && !group.linked && begun && !opensList) return "story";
  if (title.rank > group.rank && (title.prominent || opensList)) return "section";
  const isLabel = !title.link && !isSubtitle && title.text.length <= 40 && title.rank >= Math.min(group.rank, 1);
  return isLabel && overHeadline && next?.look !== group.look ? "section" : undefined;
}

/** Lead stories are set larger than the rest, and a section of short links smaller. */
function isLinkedEqual({ title, listed, open, isSubtitle, begun }: Place, group: Group): boolean {
  if (!title.link) return false;
  if (open?.title.look === title.look) return true;
  // Right below a heading of their own, the links of a list are stories, however short and whatever follows them.
  if (!open && begun && listed) return true;
  if (title.runsOn || countWords(title.text) < 3) return false;
  if (!open && begun && (group.linked || title.prominent) && title.rank > -1.5) return true;
  if (title.rank > group.rank) return (begun || group.linked) && (title.prominent || !group.prominent);
  return (
    begun &&
    !isSubtitle &&
    title.rank >= group.rank - NEAR &&
    title.prominent === group.prominent &&
    (group.linked || group.prominent)
  );
}

/** Where rules part the records, a "Subject:" line with no rule above it is quoted inside one. */
function records(passages: readonly Passage[], { members }: Group): Map<number, Role> {
  const ruled = members.filter((at) =>
    passages.slice(Math.max(0, at - MOST_HEADER_LINES), at + 1).some(({ line }) => line.ruled),
  );
  return new Map((ruled.length >= members.length * 0.7 ? ruled : members).map((at) => [at, "story"]));
}

/** The lists of lesser titles that a few of the group's titles have under them, such as a round of short links. */
function nestedLists(passages: readonly Passage[], { members }: Group): Map<number, Role> {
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
  const roles = new Map<number, Role>();
  // What most stories have under them is part of each: its sources, or its comments.
  if (lists.filter(({ heading }) => heading === undefined).length > members.length / 2) return roles;
  for (const { heading, entries } of lists) {
    if (heading !== undefined) roles.set(heading, "section");
    for (const { at } of entries) roles.set(at, "story");
  }
  return roles;
}
