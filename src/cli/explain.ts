import { count } from "../base/log.ts";
import { doubtfulFields } from "../definition/field-names.ts";
import type { Feed, Trace } from "../model/index.ts";
import { formatMistake, formatPlace } from "../model/place.ts";
import type { Preview } from "../refresh/preview.ts";

const SAMPLES = 3;

/** Says what each pattern matched, which rule dropped what, and which field looks misspelt. */
export function explain(feed: Feed, { traces, items }: Preview, write: (line: string) => void): void {
  for (const { label, traces: patterns } of traces) {
    write(label);
    for (const trace of patterns) for (const line of linesOf(trace)) write(`${"  ".repeat(trace.depth + 1)}${line}`);
  }
  for (const { fields, dropped } of items) if (dropped) write(`dropped "${fields.title}": ${dropped.reason}`);
  for (const doubt of doubtfulFields(feed)) write(formatMistake(doubt));
}

function linesOf({ place, label, runs, misses, matches, notes }: Trace): string[] {
  const found = matches.length === 0 ? "no match" : `${matches.length} ${matches.length === 1 ? "match" : "matches"}`;
  const skipped = misses > 0 && runs > 1 ? `, none in ${misses} of ${count(runs, "fragment")}` : "";
  return [
    `${label}${place.line > 0 ? ` (${formatPlace(place)})` : ""}: ${runs === 0 ? "did not run" : found + skipped}`,
    ...notes.map((note) => `  ${note}`),
    ...matches.slice(0, SAMPLES).map(({ text }) => `  | ${text}`),
  ];
}
