import { findDate } from "../../dates/find.ts";
import { dayIn, decideOrder } from "../../dates/order.ts";
import { type DateReading, exists, hasYear, isRelative } from "../../dates/reading.ts";
import { foldSpaces, textOf } from "../../html/text.ts";
import { type AnyNode, BLOCKS, type ChildNode, type Element, isTag, isText, type ParentNode } from "../../html/tree.ts";
import { isHeading, levelOf } from "../../layout/cues.ts";
import type { Dated } from "./date-candidates.ts";
import { Hint, hintsOf } from "./hints.ts";

/** A heading that dates the members below it. */
interface Dateline {
  text: string;
  /** Absent where it is only a year. */
  reading?: DateReading;
  /** 1 to 6 for a heading element, else 7. */
  rank: number;
}

interface Above {
  day?: Dateline;
  year?: Dateline;
}

const LEVELS_UP = 4;
const UNRANKED = 7;

/** The members' dates, with what they lack taken from the headings above them and from their links. */
export function completeDates(
  members: readonly (readonly ChildNode[])[],
  dates: readonly (Dated | undefined)[],
  links: readonly (string | undefined)[],
  language: string | undefined,
): (string | undefined)[] {
  const isComplete = (date: Dated | undefined) =>
    date && (hasYear(date.reading) || (isRelative(date.reading) && !date.reading.vague));
  if (dates.every(isComplete)) return dates.map((date) => date?.text);
  const above = datelinesAbove(members, language);
  return dates.map((date, member) => {
    if (isComplete(date)) return date?.text;
    const { day, year } = above[member] ?? {};
    const addressed = dateInAddress(links[member] ?? "");
    if (date && isRelative(date.reading)) return day && date.reading.clock ? `${day.text} ${date.text}` : date.text;
    const shown = date ?? dateBeside(members[member] ?? [], language) ?? day;
    if (!shown?.reading) return addressed;
    const known = /\d{4}/.exec(addressed ?? year?.text ?? "")?.[0];
    return (known && !hasYear(shown.reading) && inYear(shown.reading, known, language)) || shown.text;
  });
}

/** Where the items are links on lines of bare text, the date stands before or after the link on its line. */
function dateBeside([link, more]: readonly ChildNode[], language: string | undefined) {
  if (!link || more || !isTag(link) || link.name !== "a") return undefined;
  const earlier = link.prev?.prev;
  const opensLine = !earlier || (isTag(earlier) && (earlier.name === "br" || BLOCKS.has(earlier.name)));
  for (const node of [opensLine && link.prev, link.next]) {
    const text = node && isText(node) ? foldSpaces(node.data) : "";
    const reading = text && text.length <= 60 ? findDate(text, { language }) : undefined;
    if (reading && !reading.vague) return { text: text.slice(reading.start, reading.end), reading };
  }
  return undefined;
}

function inYear({ when, clock }: DateReading, year: string, language: string | undefined): string | undefined {
  const day = "numbers" in when ? dayIn(decideOrder([when], language), when) : when;
  if (!day || !("month" in day)) return undefined;
  const iso = new Date(
    Date.UTC(Number(year), day.month - 1, day.day) + (clock?.milliseconds ?? 0) - (clock?.offset ?? 0) * 60_000,
  ).toISOString();
  if (!clock) return iso.slice(0, 10);
  if (clock.region) return `${iso.slice(0, 19)} ${clock.region.abbreviation}`;
  return clock.offset === undefined ? iso.slice(0, 19) : iso;
}

function dateInAddress(url: string): string | undefined {
  const [, year, , month, day] = /\/((?:19|20)\d\d)([-/]?)(\d\d)\2(\d\d)(?:$|[-/_.])/.exec(url) ?? [];
  return year && exists({ year: Number(year), month: Number(month), day: Number(day) })
    ? `${year}-${month}-${day}`
    : undefined;
}

function datelinesAbove(members: readonly (readonly ChildNode[])[], language: string | undefined): Above[] {
  const holders = new Set<AnyNode>();
  for (const node of members.flat())
    for (let at: AnyNode | null = node; at && !holders.has(at); at = at.parent) holders.add(at);
  const known = new Map<AnyNode, Above>();
  // One pass over a parent's children serves all the members among them.
  const survey = (parent: ParentNode) => {
    let current: Above = {};
    for (const child of parent.children) {
      if (holders.has(child)) known.set(child, current);
      else if (isTag(child)) current = passing(child, current, language);
    }
  };
  const found = members.map(([first]) => {
    const above: Above = {};
    let at: AnyNode | undefined = first;
    for (let level = 0; at?.parent && level < LEVELS_UP; level++, at = at.parent) {
      if (!known.has(at)) survey(at.parent);
      above.day ??= known.get(at)?.day;
      above.year ??= known.get(at)?.year;
    }
    return above;
  });
  // One date above a whole list, in no heading, is today's or that of the page's last change.
  const days = new Set(found.flatMap(({ day }) => day ?? []));
  const isMasthead = days.size === 1 && [...days].every(({ rank }) => rank === UNRANKED);
  return isMasthead ? found.map(({ year }) => ({ year })) : found;
}

/** What dates the members after this element: its own date, or the earlier ones unless it starts another section. */
function passing(element: Element, current: Above, language: string | undefined): Above {
  const heading = [element, ...element.children.slice(0, 3).filter(isTag)].find(isHeading);
  const rank = heading ? levelOf(heading) : UNRANKED;
  const text = isSmall(element) ? textOf([element]) : "";
  const outer = (dateline: Dateline | undefined) =>
    heading && dateline && dateline.rank >= rank ? undefined : dateline;
  const kept = { day: outer(current.day), year: outer(current.year) };
  if (!text || text.length > 60 || hintsOf(element) & Hint.revised || /updat|modif/i.test(text)) return kept;
  if (/^(?:\p{L}+ )?(?:19|20)\d\d ?[年년]?(?: ?\d\d?[月월]| \(?\d+\)?)?$/u.test(text)) return { year: { text, rank } };
  const reading = findDate(text.replace(/[:：]$/, ""), { language });
  // A colon says that the line is about what follows.
  const mostBeside = /[:：]$/.test(text) ? 40 : heading ? 24 : 12;
  if (!reading || reading.vague || text.length - (reading.end - reading.start) > mostBeside) return kept;
  return { year: kept.year, day: { text: text.slice(reading.start, reading.end), reading, rank } };
}

function isSmall(element: Element): boolean {
  let budget = 24;
  const fits = (node: AnyNode): boolean => budget-- > 0 && (!isTag(node) || node.children.every(fits));
  return fits(element);
}
