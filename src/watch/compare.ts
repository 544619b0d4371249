/** Which lines of a text have changed, each beside what it was. */

import { diffArrays } from "diff";
import { groupBy } from "../base/groups.ts";
import type { Span, WatchedLine } from "../model/index.ts";

/** A passage or a field, as it was and as it is. One that is new or gone has an empty side, and one that has moved equal sides. */
export interface Difference {
  before: string;
  after: string;
  /** A field's name, or the heading over a short line. */
  label?: string;
  isField?: boolean;
  /** Shared by the differences that stand together, with no unchanged line between them. */
  run?: object;
}

/** A range on each side, of which the one has given way to the other. */
type Edit = Record<"before" | "after", Span>;

/** Masks the ages and the present time in a line, as of each reading. */
type Steady = Record<"before" | "after", (text: string) => string>;

const AS_WRITTEN: Steady = { before: (text) => text, after: (text) => text };
/** A diff's time grows with the square of its edits. Past these, lines count as all replaced. */
const [MOST_MOVES, MOST_UNLIKE, MOST_WORD_EDITS] = [1000, 300, 400];
const LONGEST_LABEL = 40;
/** A word or a figure; or one character, of a script that has no spaces. */
export const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?<![\p{L}\p{N}])[-−](?=\d)|(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}\p{Sc}%]|(?<=[\p{L}\p{N}])[-.,:'’/@_](?=[a-z\d]))+|\S/giu;

export function compareFields(before: Record<string, string>, after: Record<string, string>): Difference[] {
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...now.keys(), ...old.keys()])]
    .map((label) => ({ label, isField: true, before: old.get(label) ?? "", after: now.get(label) ?? "" }))
    .filter((field) => field.before !== field.after);
}

/**
 * All lines are aligned, though only the content is told of: a line that stays is then no change, even where it is
 * taken for content on one day and not on the next.
 */
export function compareLines(before: WatchedLine[], after: WatchedLine[], steady = AS_WRITTEN): Difference[] {
  if (before.length === after.length && before.every(({ text }, at) => text === after[at]?.text)) return [];
  const differences: Difference[] = [];
  for (const gap of gapsAmong(keptLines(before, after), before, after)) {
    const found = compareRuns(part(before, gap.before), part(after, gap.after), steady);
    // "Closed" says little without the "Pool" above it.
    const [first, above] = [found[0], after[gap.after.start - 1]];
    const isShort = (text: string) => text.length <= LONGEST_LABEL;
    if (first && above && !above.isAside && [above.text, first.before, first.after].every(isShort))
      first.label = /[.!?。\d]$|: /.test(above.text) ? undefined : above.text;
    for (const difference of found) differences.push({ ...difference, run: found });
  }
  return withMoves(differences);
}

/** A line that has gone from one place and come in another was not removed. */
function withMoves(differences: Difference[]): Difference[] {
  const gone = groupBy(differences, ({ before, after }) => (after ? undefined : before));
  const moved = new Set<Difference>();
  for (const each of differences) {
    const twin = each.before ? undefined : gone.get(each.after)?.pop();
    if (!twin) continue;
    moved.add(twin);
    each.before = each.after;
  }
  return differences.filter((each) => !moved.has(each));
}

/** Details stand in no order. */
export function compareDetails(before: WatchedLine[], after: WatchedLine[], steady = AS_WRITTEN): Difference[] {
  const only = (lines: WatchedLine[], others: WatchedLine[]) => {
    const shared = new Set(others.map(({ text }) => text));
    return lines.filter(({ text }) => !shared.has(text));
  };
  return compareLines(only(before, after), only(after, before), steady);
}

export const wordSetOf = (text: string) => new Set(text.toLowerCase().match(WORD));

/** Whether two lines share half of their words. */
export function areAlike(a: Set<string>, b: Set<string>): boolean {
  return [...a].filter((word) => b.has(word)).length * 4 >= a.size + b.size;
}

/** The places, before and after, of the lines that stay. Those that only one side has are set aside first, which is most edits. */
function keptLines(before: WatchedLine[], after: WatchedLine[]): [number, number][] {
  // A heading must not be taken for its twin in the breadcrumbs.
  const keyOf = ({ text, isAside }: WatchedLine) => (isAside ? ` ${text}` : text);
  const sharedOf = (lines: WatchedLine[], others: WatchedLine[]) => {
    const keys = new Set(others.map(keyOf));
    return lines.map((line, at) => ({ key: keyOf(line), at })).filter(({ key }) => keys.has(key));
  };
  const [old, now] = [sharedOf(before, after), sharedOf(after, before)];
  const pairs = alignment(old, now, (a, b) => a.key === b.key, MOST_MOVES);
  return pairs.map(([one, other]) => [old[one]?.at ?? 0, now[other]?.at ?? 0]);
}

/** The indexes of the members that correspond, in order. */
function alignment<T>(before: T[], after: T[], comparator: (a: T, b: T) => boolean, maxEditLength: number) {
  const pairs: [number, number][] = [];
  let [old, now] = [0, 0];
  for (const { added, removed, count } of diffArrays(before, after, { comparator, maxEditLength }) ?? []) {
    for (let step = 0; step < count && !added && !removed; step++) pairs.push([old + step, now + step]);
    if (!added) old += count;
    if (!removed) now += count;
  }
  return pairs;
}

/** What lies before each pair, and after the last. */
function gapsAmong(pairs: [number, number][], before: unknown[], after: unknown[]): Edit[] {
  return [...pairs, [before.length, after.length] as const].map(([old, now], at) => {
    const [lastOld, lastNow] = pairs[at - 1] ?? [-1, -1];
    return { before: { start: lastOld + 1, end: old }, after: { start: lastNow + 1, end: now } };
  });
}

const part = <T>(all: T[], { start, end }: Span) => all.slice(start, end);

function compareRuns(removed: WatchedLine[], added: WatchedLine[], steady: Steady): Difference[] {
  const joined = (lines: WatchedLine[]) => lines.map(({ text }) => text).join(" ");
  if ([...removed, ...added].every(({ isAside }) => isAside) || joined(removed) === joined(added)) return [];
  const read = (lines: WatchedLine[], side: keyof Steady) =>
    lines.map((line) => {
      const core = steady[side](line.text);
      return { ...line, core, words: wordSetOf(core) };
    });
  const [before, after] = [read(removed, "before"), read(added, "after")];
  const counts = (line: (typeof before)[number]) =>
    !line.isAside && (line.core === line.text || /[\p{L}\p{N}]/u.test(line.core));

  const alike = alignment(before, after, (a, b) => areAlike(a.words, b.words), MOST_UNLIKE);
  const pairs = gapsAmong(alike, before, after).flatMap((gap) => {
    const [gone, come] = [part(before, gap.before).filter(counts), part(after, gap.after).filter(counts)];
    const unlike =
      gone.length === come.length
        ? gone.map((line, at) => [line, come[at]])
        : [...gone.map((line) => [line, undefined]), ...come.map((line) => [undefined, line])];
    return [...unlike, [before[gap.before.end], after[gap.after.end]]];
  });
  return pairs
    .filter((pair) => pair.some((line) => line && counts(line)) && pair[0]?.core !== pair[1]?.core)
    .map(([old, now]) => ({ before: old?.text ?? "", after: now?.text ?? "" }));
}

/** The runs of words that differ. A single word that stays between two of them joins them. */
export function editsOf({ before, after }: Difference): Edit[] {
  const [old, now] = [wordSpansIn(before), wordSpansIn(after)];
  const kept = alignment(old, now, (a, b) => a.word === b.word, MOST_WORD_EDITS);
  const runs: Edit[] = [];
  for (const gap of gapsAmong(kept, old, now)) {
    if (gap.before.start === gap.before.end && gap.after.start === gap.after.end) continue;
    const last = runs.at(-1);
    if (last && gap.before.start - last.before.end < 2)
      [last.before.end, last.after.end] = [gap.before.end, gap.after.end];
    else runs.push(gap);
  }
  // Where only spaces differ, the whole text is the edit.
  return (runs.length > 0 ? runs : gapsAmong([], old, now)).map((run) => ({
    before: inCharacters(run.before, old),
    after: inCharacters(run.after, now),
  }));
}

const wordSpansIn = (text: string) =>
  Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({ word, start: index, end: index + word.length }));

/** Where a range of the words stands in their text. An empty one stands just after the word before it. */
function inCharacters(range: Span, words: Span[]): Span {
  const end = words[range.end - 1]?.end ?? 0;
  return { start: range.end > range.start ? (words[range.start]?.start ?? 0) : end, end };
}
