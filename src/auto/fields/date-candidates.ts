import { findDate } from "../../dates/find.ts";
import { type DateReading, hasYear } from "../../dates/reading.ts";
import { foldSpaces } from "../../html/text.ts";
import { Hint } from "./hints.ts";
import type { Occasion } from "./labels.ts";
import { isOneLine, lengthOf, type Outline, type Part, type Piece, type Range } from "./outline.ts";
import type { Title } from "./title-candidates.ts";
import type { Candidate } from "./vote.ts";

export interface Dated extends Candidate {
  text: string;
  reading: DateReading;
  part?: Part;
  hints: number;
  occasion?: Occasion;
  /** The index of the piece where it begins. */
  position: number;
  source: "attribute" | "tooltip" | "text" | "title";
  /** The words on its line before and after it. */
  before: string;
  after: string;
}

const STAMPS = "datetime data-datetime data-timestamp data-time data-date data-published data-utime".split(" ");
const FIRST_LINES = 25;
const LAST_LINES = 5;
const LONGEST_LINE = 200;
const MOST_PIECES = 40;
/** How far into a paragraph, from either end, a dateline may begin. */
const MARGIN = 50;

/** Whatever in the member may be its date. */
export function datesIn(outline: Outline, title: Title | undefined, language: string | undefined): Dated[] {
  const { lines, parts, pieces } = outline;
  const dates: Dated[] = [];
  const scan = (from: number, to: number, source: Dated["source"] = "text") => {
    if (to > from) dates.push(...inText(outline, { from, to }, source, language));
  };
  for (const part of parts) {
    const date = inAttributes(outline, part, language);
    if (date) dates.push(date);
    // A calendar leaf has a line for each of its day, month and year.
    if (part.to - part.from <= 4 && !isOneLine(outline, part) && lengthOf(outline, part) <= 22)
      scan(part.from, part.to);
  }
  lines.forEach(({ from, to }, index) => {
    const isDeep = index >= FIRST_LINES && index < lines.length - LAST_LINES;
    if (isDeep && !pieces.slice(from, to).some(isCalledADate)) return;
    if (title?.kind !== "element" || title.to <= from || title.from >= to) scan(from, to);
    else {
      scan(from, title.from);
      scan(Math.max(from, title.from), Math.min(to, title.to), "title");
      scan(title.to, to);
    }
  });
  return dates;
}

const isCalledADate = ({ part }: Piece) => ((part?.within ?? 0) & Hint.date) > 0;

function inAttributes(outline: Outline, part: Part, language: string | undefined): Dated | undefined {
  const { attribs, name } = part.element;
  if (name === "ins" || name === "del" || name === "img") return undefined;
  const stated = (part.hints & Hint.date) > 0;
  const read = (source: Dated["source"], written: string | undefined): Dated | undefined => {
    if (!written || written.length > 80 || !/\d/.test(written)) return undefined;
    const text = foldSpaces(written);
    const reading = findDate(text, { language, stated });
    if (!reading || ((reading.vague || source === "tooltip") && !hasYear(reading))) return undefined;
    if (source === "tooltip" && text.length - (reading.end - reading.start) > 16) return undefined;
    const { slot, within: hints, from: position } = part;
    return { text, reading, source, part, slot, hints, position, before: "", after: "", features: {} };
  };
  for (const key in attribs) {
    const date = STAMPS.includes(key) || (stated && key === "content") ? read("attribute", attribs[key]) : undefined;
    if (date) return date;
  }
  return attribs.title && lengthOf(outline, part) < 30 ? read("tooltip", attribs.title) : undefined;
}

function inText(outline: Outline, range: Range, source: Dated["source"], language: string | undefined): Dated[] {
  const pieces = outline.pieces.slice(range.from, Math.min(range.to, range.from + MOST_PIECES));
  // Neighbouring elements are set apart by style sheets, so a space stands between all pieces.
  const line = pieces.map(({ text }) => text).join(" ");
  const dates = readingsIn(line, pieces.every(isCalledADate), language).map((reading, nth, all): Dated => {
    const { start, end } = reading;
    const index = pieceAt(pieces, start);
    const part = pieces[index]?.part;
    const isOwnElement = part !== undefined && lengthOf(outline, part) <= end - start + 12;
    return {
      text: written(line, reading),
      reading,
      source: isOwnElement && part.within & Hint.date ? "text" : source,
      part,
      slot: part?.slot ?? outline.slot,
      hints: part?.within ?? 0,
      position: range.from + index,
      before: line.slice(Math.max(all[nth - 1]?.end ?? 0, isOwnElement ? start - 16 : 0), start),
      after: isOwnElement ? "" : line.slice(end),
      features: {},
    };
  });
  if (pieces.length === 1) return dates;
  // "08-31" and "2h" are dates only as the whole of a text, and the middle of a long line has not been read.
  const longest = line.length > LONGEST_LINE ? 32 : 14;
  pieces.forEach(({ text }, index) => {
    const from = range.from + index;
    const isUnread = text.length < longest && /\d\D/.test(text) && !dates.some((date) => date.text.includes(text));
    if (isUnread) dates.push(...inText(outline, { from, to: from + 1 }, source, language));
  });
  return dates;
}

/** The first few dates on a line, or those at the two ends of a paragraph. */
function readingsIn(line: string, stated: boolean, language: string | undefined): DateReading[] {
  const readings: DateReading[] = [];
  const read = (from: number, to: number) => {
    const text = line.slice(from, to);
    const found =
      line.length <= 80 || /\d/.test(text) ? findDate(text, { language, stated: stated && from === 0 }) : undefined;
    return found && { ...found, start: from + found.start, end: from + found.end };
  };
  if (line.length > LONGEST_LINE) {
    const head = read(0, 2 * MARGIN);
    const tail = read(line.lastIndexOf(" ", line.length - MARGIN) + 1 || line.length - MARGIN, line.length);
    return [head && head.start < MARGIN ? head : undefined, tail].filter((reading) => reading !== undefined);
  }
  for (let from = 0; from < line.length && readings.length < 3; ) {
    const reading = read(from, line.length);
    if (!reading) break;
    readings.push(reading);
    from = reading.end;
  }
  return readings;
}

function pieceAt(pieces: readonly Piece[], offset: number): number {
  let reached = 0;
  return pieces.findIndex(({ text }) => {
    reached += text.length + 1;
    return reached > offset + 1;
  });
}

/** A weekday tells the year of a date that has none, so it is kept. */
function written(line: string, { when, start, end }: DateReading): string {
  const from = "weekday" in when && when.weekday !== undefined ? line.lastIndexOf(" ", start - 2) + 1 : start;
  return line.slice(from, end).trim();
}
