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

/** A line without what ticks in it, as of each reading. */
export type Steady = Record<"before" | "after", (text: string) => string>;

const AS_WRITTEN: Steady = { before: (text) => text, after: (text) => text };
/** A diff's time grows with the square of its edits. Past these, lines count as all replaced. */
const [MOST_MOVES, MOST_UNLIKE, MOST_WORD_EDITS] = [1000, 300, 400];
const LONGEST_LABEL = 40;
/** A word or a figure; or one character, of a script that has no spaces. */
export const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?<![\p{L}\p{N}])[-−](?=\d)|(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}\p{Sc}%]|(?<=[\p{L}\p{N}])[-.,:'’/@_](?=[a-z\d]))+|\S/giu;

export function compareFields(before: Record<string, string>, after: Record<string, string>): Difference[] {
  return [...new Set([...Object.keys(after), ...Object.keys(before)])]
    .map((label) => ({ label, isField: true, before: before[label] ?? "", after: after[label] ?? "" }))
    .filter((field) => field.before !== field.after);
}

/**
 * All lines are aligned, though only the content is told of: a line that stays is then no change, even where it is
 * taken for content on one day and not on the next.
 */
export function compareLines(before: WatchedLine[], after: WatchedLine[], steady = AS_WRITTEN): Difference[] {
  if (before.length === after.length && before.every(({ text }, at) => text === after[at]?.text)) return [];
  const differences: Difference[] = [];
  let [from, to] = [0, 0];
  for (const [old, now] of [...keptLines(before, after), [before.length, after.length] as const]) {
    const found = old > from || now > to ? compareRuns(before.slice(from, old), after.slice(to, now), steady) : [];
    // "Closed" says little without the "Pool" above it.
    const [first, above] = [found[0], after[to - 1]];
    const isShort = (text: string) => text.length <= LONGEST_LABEL;
    if (first && above && !above.isAside && [above.text, first.before, first.after].every(isShort))
      first.label = /[.!?。\d]$|: /.test(above.text) ? undefined : above.text;
    for (const difference of found) differences.push({ ...difference, run: found });
    [from, to] = [old + 1, now + 1];
  }
  return withMoves(differences);
}

/** A line that has gone from one place and come in another was not removed. */
function withMoves(differences: Difference[]): Difference[] {
  const gone = groupBy(differences, ({ before, after }) => (after ? undefined : before));
  const moved = new Set<Difference>();
  for (const each of differences) {
    const twin = each.before ? undefined : gone.get(each.after)?.pop();
    if (twin) moved.add(twin);
    if (twin) each.before = each.after;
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
  return alignment(old, now, (a, b) => a.key === b.key, MOST_MOVES).map(([one, other]) => [
    old[one]?.at ?? 0,
    now[other]?.at ?? 0,
  ]);
}

/** The indexes of the members that correspond, in order. */
export function alignment<T>(before: T[], after: T[], comparator: (a: T, b: T) => boolean, maxEditLength: number) {
  const pairs: [number, number][] = [];
  let [old, now] = [0, 0];
  for (const { added, removed, count } of diffArrays(before, after, { comparator, maxEditLength }) ?? []) {
    for (let step = 0; step < count && !added && !removed; step++) pairs.push([old + step, now + step]);
    if (!added) old += count;
    if (!removed) now += count;
  }
  return pairs;
}

function compareRuns(removed: WatchedLine[], added: WatchedLine[], steady: Steady): Difference[] {
  const joined = (lines: WatchedLine[]) => lines.map(({ text }) => text).join(" ");
  if ([...removed, ...added].every(({ isAside }) => isAside) || joined(removed) === joined(added)) return [];
  const read = (lines: WatchedLine[], side: keyof Steady) =>
    lines.map((line) => {
      const core = steady[side](line.text);
      return { ...line, core, words: wordSetOf(core) };
    });
  const [before, after] = [read(removed, "before"), read(added, "after")];
  type Read = (typeof before)[number];
  const counts = (line: Read) => !line.isAside && (line.core === line.text || /[\p{L}\p{N}]/u.test(line.core));

  const pairs: [Read | undefined, Read | undefined][] = [];
  let [from, to] = [0, 0];
  for (const [old, now] of [
    ...alignment(before, after, (a, b) => areAlike(a.words, b.words), MOST_UNLIKE),
    [before.length, after.length] as const,
  ]) {
    const [gone, come] = [before.slice(from, old).filter(counts), after.slice(to, now).filter(counts)];
    if (gone.length === come.length) for (const [at, line] of gone.entries()) pairs.push([line, come[at]]);
    else {
      for (const line of gone) pairs.push([line, undefined]);
      for (const line of come) pairs.push([undefined, line]);
    }
    pairs.push([before[old], after[now]]);
    [from, to] = [old + 1, now + 1];
  }
  return pairs
    .filter((pair) => pair.some((line) => line && counts(line)) && pair[0]?.core !== pair[1]?.core)
    .map(([old, now]) => ({ before: old?.text ?? "", after: now?.text ?? "" }));
}

/** The runs of words that differ. A word or two that happen to stay between them are part of the run. */
export function editsOf({ before, after }: Difference): Record<"before" | "after", Span>[] {
  const wordsIn = (text: string) =>
    Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({ word, start: index, end: index + word.length }));
  const [old, now] = [wordsIn(before), wordsIn(after)];
  const spanOf = (words: typeof old, from: number, to: number): Span => {
    const end = words[to - 1]?.end ?? 0;
    return { start: to > from ? (words[from]?.start ?? 0) : end, end };
  };
  const runs: [number, number, number, number][] = [];
  let [from, to] = [0, 0];
  const kept = alignment(old, now, (a, b) => a.word === b.word, MOST_WORD_EDITS);
  for (const [one, other] of [...kept, [old.length, now.length] as const]) {
    const last = runs.at(-1);
    const isEdit = one > from || other > to;
    if (isEdit && last && from - last[1] < 2) [last[1], last[3]] = [one, other];
    else if (isEdit) runs.push([from, one, to, other]);
    [from, to] = [one + 1, other + 1];
  }
  // Only spaces differ.
  if (runs.length === 0) runs.push([0, old.length, 0, now.length]);
  return runs.map(([a, b, c, d]) => ({ before: spanOf(old, a, b), after: spanOf(now, c, d) }));
}
