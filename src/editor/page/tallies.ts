import type { Text } from "@codemirror/state";
import { Decoration, type DecorationSet } from "@codemirror/view";
import type { Matches, Result } from "../protocol.ts";
import { counted } from "./dom.ts";

/** At the end of each line of the XML: how often its patterns matched, and how many items its rules dropped. */
export function talliesOf({ patterns, drops }: Result, doc: Text): DecorationSet {
  const tallies = patterns.flatMap((pattern) => {
    const { element, runs, count } = pattern;
    if (!element || runs === 0) return [];
    return { line: doc.lineAt(element.start).number, text: textOf(pattern), isMiss: count === 0 };
  });
  for (const { line, count } of drops) tallies.push({ line, text: `drops ${count}`, isMiss: false });
  const marks = [...new Set(tallies.map(({ line }) => line))].map((line) => {
    const here = tallies.filter((tally) => tally.line === line);
    const attributes = { "data-tally": here.map(({ text }) => text).join(" · ") };
    const mark = Decoration.line({ attributes, class: here.some(({ isMiss }) => isMiss) ? "miss" : "" });
    return mark.range(doc.line(line).from);
  });
  return Decoration.set(marks, true);
}

function textOf({ kind, count, runs, misses }: Matches): string {
  if (count === 0) return "no match";
  return kind === "field" && runs > 1 ? `${runs - misses} of ${runs}` : counted(count, "match", "matches");
}
