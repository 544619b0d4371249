/** Merges two edits of a text, by lines. */
import { diff3Merge, diffIndices } from "node-diff3";

interface Conflict {
  mine: string;
  theirs: string;
}

/** Stretches of merged text, and the conflicts between them. */
export type Merged = (string | Conflict)[];

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export function mergeEdits(base: string, mine: string, theirs: string): Merged {
  return diff3Merge(linesOf(mine), linesOf(base), linesOf(theirs)).map(({ ok, conflict }) =>
    conflict ? { mine: conflict.a.join(""), theirs: conflict.b.join("") } : ok.join(""),
  );
}

/** The changes of lines that turn one text into another, so that the cursor and the undo history keep their places. */
export function changesBetween(before: string, after: string): { from: number; to: number; insert: string }[] {
  const lines = linesOf(before);
  const offsetOf = (line: number) => lines.slice(0, line).join("").length;
  return diffIndices(lines, linesOf(after)).map(({ buffer1: [first, length], buffer2Content }) => ({
    from: offsetOf(first),
    to: offsetOf(first + length),
    insert: buffer2Content.join(""),
  }));
}
