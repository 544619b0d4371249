/** Merges two edits of a text, by lines. */
import { diff3Merge, diffIndices } from "node-diff3";

export interface Conflict {
  mine: string;
  theirs: string;
}

/** The text in stretches, between which a choice is open. */
export type Merged = (string | Conflict)[];

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export function mergeEdits(base: string, mine: string, theirs: string): Merged {
  return diff3Merge(linesOf(mine), linesOf(base), linesOf(theirs)).map(({ ok, conflict }) =>
    conflict ? { mine: conflict.a.join(""), theirs: conflict.b.join("") } : ok.join(""),
  );
}

/** The small changes that turn one text into another, so that a cursor and the steps to undo keep their places. */
export function changesBetween(before: string, after: string): { from: number; to: number; insert: string }[] {
  const wordsOf = (text: string): string[] => text.match(/\w+|\s+|[^\w\s]/gu) ?? [];
  const differences = (old: string[], edited: string[], start: number) => {
    const offsets = [start];
    for (const part of old) offsets.push((offsets.at(-1) ?? 0) + part.length);
    return diffIndices(old, edited).map(({ buffer1: [index, length], buffer2Content }) => ({
      from: offsets[index] ?? 0,
      to: offsets[index + length] ?? 0,
      insert: buffer2Content.join(""),
    }));
  };
  return differences(linesOf(before), linesOf(after), 0).flatMap((change) => {
    const { from, to, insert } = change;
    return to - from > 5000 ? change : differences(wordsOf(before.slice(from, to)), wordsOf(insert), from);
  });
}
