import { shorten } from "../html/text.ts";
import type { Item, Pattern } from "../model/index.ts";
import { instructionsOf } from "../refresh/extract.ts";
import type { Draft } from "./files/protocol.ts";
import type { Sample, Tools } from "./samples.ts";

/** What is wrong with a field that a click has written into the draft, if anything is. */
export async function fieldWarning(
  name: string,
  css: string,
  draft: Draft,
  { document }: Sample,
  { drafts, workers }: Tools,
): Promise<string | undefined> {
  const { whole: feed, source } = drafts.read(draft);
  if (!feed || !source) return undefined;
  const task = { ...instructionsOf(feed, Date.now()), patterns: source.patterns, values: source.values, explain: true };
  const { items, traces = [] } = await workers.patterns.run("extract", { document, task }, feed);
  const { place } = fieldIn(source.patterns, name, css) ?? {};
  const trace = traces.find((each) => each.place.line === place?.line && each.place.column === place.column);
  const [first] = trace?.matches ?? [];
  if (!trace) return undefined;

  const { runs, misses, matches } = trace;
  if (misses > runs / 2) return `That ${name} is missing from ${misses} of ${runs} items.`;
  const shown = shorten(first?.text ?? "", 60);
  if (name === "date") {
    // A story without a date of its own has its mail's.
    const isUnread = ({ named, fields }: Item) => named.includes("date") && fields.date === document.mail?.date;
    const unread = items.filter(isUnread).length;
    const what = unread < runs - misses ? `In ${unread} of ${runs} items, that` : `“${shown}”`;
    if (unread > 0) return `${what} cannot be read as a date. If it is one, say how it is written with format="…".`;
  }
  const isSameInAll = matches.length > 2 && matches.every(({ text }) => text === first?.text);
  return isSameInAll && name !== "author" ? `Every item now has the same ${name}: “${shown}”.` : undefined;
}

function fieldIn(patterns: readonly Pattern[], name: string, css: string): Pattern | undefined {
  const isIt = (pattern: Pattern) =>
    pattern.name === name && pattern.matcher?.kind === "css" && pattern.matcher.selector === css;
  return patterns.map((pattern) => (isIt(pattern) ? pattern : fieldIn(pattern.children, name, css))).find(Boolean);
}
