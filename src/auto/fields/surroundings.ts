import { findDate } from "../../dates/find.ts";
import { exists, isRelative } from "../../dates/reading.ts";
import { textOf } from "../../html/text.ts";
import { type AnyNode, type ChildNode, type Element, isTag, type ParentNode } from "../../html/tree.ts";
import { isHeading } from "../../layout/cues.ts";
import type { ItemDate } from "./date.ts";
import { isOnSite } from "./link.ts";

/** What the headings above a member say of its date. */
interface Above {
  day?: { text: string; inHeading: boolean };
  year?: string;
}

type Site = { url?: string; language?: string };

const LEVELS_UP = 4;
const YEAR_HEADING = /^(?:\p{L}+ )?(?:19|20)\d\d ?[年년]?(?: ?\d\d?[月월]| \(?\d+\)?)?$/u;

/** The members' dates. One that shows no day takes it from a heading above it, or from its link. */
export function completeDates(
  members: readonly (readonly ChildNode[])[],
  dates: readonly (ItemDate | undefined)[],
  links: readonly (string | undefined)[],
  { url, language }: Site,
): (string | undefined)[] {
  const isBareTime = ({ reading }: ItemDate) => isRelative(reading) && reading.vague && reading.clock;
  const above = dates.some((date) => !date || isBareTime(date)) ? datelinesAbove(members, language) : [];
  return dates.map((date, member) => {
    const day = above[member]?.day?.text;
    if (!date) return day ?? dateInAddress(links[member], url);
    return day && isBareTime(date) ? `${day} ${date.text}` : date.text;
  });
}

/** For each member, the year that its link or a heading above it gives. */
export function yearsAround(
  members: readonly (readonly ChildNode[])[],
  links: readonly (string | undefined)[],
  { url, language }: Site,
): (number | undefined)[] {
  const yearIn = (text = "") => Number(/\d{4}/.exec(text)?.[0]) || undefined;
  return datelinesAbove(members, language).map(({ year }, member) => yearIn(dateInAddress(links[member], url) ?? year));
}

/** The date in another site's address is that site's, and not the day on which this one listed it. */
function dateInAddress(link = "", page = ""): string | undefined {
  if (!isOnSite(link, page)) return undefined;
  const [, year, , month, day] = /\/((?:19|20)\d\d)([-/]?)(\d\d)\2(\d\d)(?:$|[-/_.])/.exec(link) ?? [];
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
  const readChildren = (parent: ParentNode) => {
    let current: Above = {};
    for (const child of parent.children) {
      if (holders.has(child)) known.set(child, current);
      else if (isTag(child)) current = below(child, current, language);
    }
  };
  const found = members.map(([first]) => {
    const above: Above = {};
    let at: AnyNode | undefined = first;
    for (let level = 0; at?.parent && level < LEVELS_UP; level++, at = at.parent) {
      if (!known.has(at)) readChildren(at.parent);
      above.day ??= known.get(at)?.day;
      above.year ??= known.get(at)?.year;
    }
    return above;
  });
  // One date above a whole list, in no heading, is today's or that of the page's last change.
  const days = new Set(found.flatMap(({ day }) => day ?? []));
  const isMasthead = days.size === 1 && [...days].every(({ inHeading }) => !inHeading);
  return isMasthead ? found.map(({ year }) => ({ year })) : found;
}

/** The date that holds below this element: its own if it is a dateline, or else the current one. */
function below(element: Element, current: Above, language: string | undefined): Above {
  const text = isSmall(element) ? textOf([element]) : "";
  if (!text || text.length > 60) return current;
  if (YEAR_HEADING.test(text)) return { year: text };
  const inHeading = [element, ...element.children.slice(0, 3).filter(isTag)].some(isHeading);
  const reading = findDate(text.replace(/[:：]$/, ""), { language });
  // A colon says that the line is about what follows.
  const mostBeside = /[:：]$/.test(text) ? 40 : inHeading ? 24 : 12;
  if (!reading || reading.vague || text.length - (reading.end - reading.start) > mostBeside) return current;
  return { year: current.year, day: { text: text.slice(reading.start, reading.end), inHeading } };
}

function isSmall(element: Element): boolean {
  let budget = 24;
  const fits = (node: AnyNode): boolean => budget-- > 0 && (!isTag(node) || node.children.every(fits));
  return fits(element);
}
