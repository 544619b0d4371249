import { findDate } from "../../dates/find.ts";
import { type DateReading, hasYear, isRelative } from "../../dates/reading.ts";
import { foldSpaces } from "../../html/text.ts";
import { Hint } from "../../layout/hints.ts";
import { type Block, isOneLine, type Layout, type RunRange, type TextRun } from "../../layout/layout.ts";
import { columnHeaders, isWordy, type Occasion, occasionIn } from "./labels.ts";
import type { ItemTitle } from "./title.ts";
import { elect, type Signals } from "./vote.ts";

export interface ItemDate {
  text: string;
  reading: DateReading;
  block: Block;
  kind: number;
  occasion?: Occasion;
  /** The index of the run where it begins. */
  position: number;
  source: "attribute" | "text" | "title";
  /** The words on its line before and after it. */
  before: string;
  after: string;
}

const SIGNALS: Signals<ItemDate> = {
  forMachines: [2.5, ({ source }) => source === "attribute"],
  calledADate: [2, ({ block }) => isCalledADate(block)],
  ofPublication: [1.5, ({ occasion }) => occasion === "publication"],
  withAYear: [2, ({ reading }) => hasYear(reading)],
  standsAlone: [1, ({ before, after }) => before.length + after.length < 20],
  early: [1, ({ position }) => 1 / (1 + position / 4)],
  inTheTitle: [-2, ({ source }) => source === "title"],
  inASentence: [-5, isInSentence],
};

const LEAST = 1;
const STAMPS = "datetime data-datetime data-timestamp data-time data-date data-published data-utime".split(" ");
const FIRST_LINES = 40;
const MOST_RUNS = 40;
const LONGEST_LINE = 200;

const isCalledADate = ({ within }: Block) => (within & Hint.date) > 0;

/** Whether it is part of a sentence. In a short line the words beside it are a label, unless it is a bare "today". */
function isInSentence({ before, after, source, reading, text, block, occasion }: ItemDate): boolean {
  const isAmongWords = isWordy(before.trimEnd().slice(-1)) || /^,? ?(?!by |in |at )[a-z]/.test(after);
  const isMereWord = isRelative(reading) && !/\d| ago$/.test(text) && !isCalledADate(block) && !occasion;
  if (source === "title") return isAmongWords || isRelative(reading);
  return isAmongWords && (isMereWord || before.length > 50 || after.length > 30);
}

/** Each item's own date, among those that it shows. */
export function inferDates(items: readonly Layout[], titles: readonly (ItemTitle | undefined)[], language?: string) {
  const headerOf = columnHeaders();
  const all = items.map((item, index) => datesIn(item, titles[index], language));
  // "17:00" is a date where other items have "3 March", or where the markup says so.
  const datedKinds = new Set(all.flat().flatMap(({ reading, kind }) => (reading.vague ? [] : kind)));
  const isCredible = ({ source, kind, block }: ItemDate) =>
    source === "attribute" || datedKinds.has(kind) || (block.within & (Hint.date | Hint.aside)) === Hint.date;
  const candidates = all.map((dates) => {
    for (const date of dates) date.occasion = occasionOf(date) ?? occasionIn(headerOf(date.block));
    const past = dates.filter((date) => isCredible(date) && date.occasion !== "future");
    // The date of a revision counts only where no other stands by itself.
    const unrevised = past.filter(({ occasion }) => occasion !== "revision");
    return unrevised.some((date) => date.source !== "title" && !isInSentence(date)) ? unrevised : past;
  });
  return elect(candidates, SIGNALS, LEAST);
}

/** By the words before it, or else its classes. */
function occasionOf({ before, block, reading, occasion }: ItemDate): Occasion | undefined {
  const said = occasion ?? occasionIn(before);
  if (said && !(said === "future" && isRelative(reading))) return said;
  if (block.within & Hint.published) return "publication";
  return block.within & Hint.revised ? "revision" : undefined;
}

/** Whatever in the item may be its date. */
function datesIn(item: Layout, title: ItemTitle | undefined, language: string | undefined): ItemDate[] {
  const dates: ItemDate[] = [];
  const scan = (from: number, to: number, source: ItemDate["source"] = "text") => {
    if (to > from) dates.push(...inText(item, { from, to }, source, language));
  };
  for (const block of item.blocks) {
    const date = inAttributes(block, language);
    const label = item.runs[block.from]?.gap === "\n" ? undefined : item.runs[block.from - 1];
    if (date) dates.push({ occasion: occasionIn(label?.text ?? ""), ...date });
    // A calendar leaf has a line for each of its day, month and year.
    if (block.to - block.from <= 4 && block.text <= 24 && !isOneLine(item, block)) scan(block.from, block.to);
  }
  item.lines.forEach(({ from, to }, index) => {
    if (index >= FIRST_LINES && !item.runs.slice(from, to).some(({ block }) => isCalledADate(block))) return;
    if (title?.source !== "element" || title.to <= from || title.from >= to) scan(from, to);
    else {
      scan(from, title.from);
      scan(Math.max(from, title.from), Math.min(to, title.to), "title");
      scan(title.to, to);
    }
  });
  return dates;
}

function inAttributes(block: Block, language: string | undefined): ItemDate | undefined {
  const { attribs, name } = block.element;
  if (name === "ins" || name === "del" || name === "img") return undefined;
  const stated = (block.hints & Hint.date) > 0;
  for (const key in attribs) {
    const isTooltip = key === "title" && block.text < 30;
    const written = isTooltip || STAMPS.includes(key) || (stated && key === "content") ? attribs[key] : undefined;
    if (!written || written.length > 80 || !/\d/.test(written)) continue;
    const text = foldSpaces(written);
    const reading = findDate(text, { language, stated });
    if (!reading || ((reading.vague || isTooltip) && !hasYear(reading))) continue;
    if (isTooltip && text.length - (reading.end - reading.start) > 16) continue;
    return { text, reading, source: "attribute", block, kind: block.kind, position: block.from, before: "", after: "" };
  }
  return undefined;
}

/** The first few dates on a line. */
function inText(item: Layout, range: RunRange, source: ItemDate["source"], language: string | undefined): ItemDate[] {
  const runs = item.runs.slice(range.from, Math.min(range.to, range.from + MOST_RUNS));
  // Neighbouring elements are set apart by style sheets, so a space stands between all runs.
  const line = runs.map(({ text }) => text).join(" ");
  const isStated = runs.every(({ block }) => isCalledADate(block));
  // Of a paragraph, only the beginning may be a dateline.
  const searched = line.length > LONGEST_LINE ? line.slice(0, 70) : line;
  const dates: ItemDate[] = [];
  for (let from = 0; from < searched.length && dates.length < 3 && (line.length <= 80 || /\d/.test(searched)); ) {
    const reading = findDate(searched.slice(from), { language, stated: isStated && from === 0 });
    if (!reading) break;
    const [start, end] = [from + reading.start, from + reading.end];
    const index = runAt(runs, start);
    const { block } = runs[index] ?? { block: item.root };
    const isOwnElement = block.text <= 2 * (end - start) + 4;
    // A weekday tells the year of a date that has none, so it is kept.
    const hasWeekday = "weekday" in reading.when && reading.when.weekday !== undefined;
    dates.push({
      text: line.slice(hasWeekday ? line.lastIndexOf(" ", start - 2) + 1 : start, end).trim(),
      reading,
      source: isOwnElement && isCalledADate(block) ? "text" : source,
      block,
      kind: block.kind,
      position: range.from + index,
      before: line.slice(Math.max(from, isOwnElement ? start - 16 : 0), start),
      after: isOwnElement ? "" : line.slice(end),
    });
    from = end;
  }
  // "08-31" and "2h" are dates only as the whole of a text, and the rest of a long line has not been read.
  if (dates.length > 0 || runs.length === 1) return dates;
  return runs.flatMap(({ text }, at) =>
    text.length < 20 && /\d\D/.test(text)
      ? inText(item, { from: range.from + at, to: range.from + at + 1 }, source, language)
      : [],
  );
}

function runAt(runs: readonly TextRun[], offset: number): number {
  let reached = 0;
  return runs.findIndex(({ text }) => {
    reached += text.length + 1;
    return reached > offset + 1;
  });
}
