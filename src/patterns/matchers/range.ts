import type { Matcher } from "../../model/index.ts";
import type { Fragment, Match } from "../fragment.ts";
import { type Subject, subjectOf } from "./regex.ts";

type Range = Extract<Matcher, { kind: "range" }>;
type Delimiter = RegExpExecArray | undefined;

const endOf = (found: RegExpExecArray) => found.index + found[0].length;

/** From one regex to the next. With `needsEnd`, a start whose end is missing is no match, and does not run on. */
export function* matchRange(fragment: Fragment, range: Range, needsEnd: boolean): Iterable<Match> {
  const subject = subjectOf(fragment);
  const keepsStart = range.bounds === "both" || range.bounds === "start";
  const keepsEnd = range.bounds === "both" || range.bounds === "end";
  for (const { opening, closing, from, to } of (range.start ? opened : separated)(subject, range, needsEnd)) {
    const start = opening && keepsStart ? opening.index : from;
    const end = closing && keepsEnd ? endOf(closing) : to;
    if (!opening && !subject.text.slice(from, to).trim()) continue;
    const captures = { ...subject.captures(closing), ...subject.captures(opening) };
    yield { fragment: subject.slice(start, end), captures };
  }
}

interface Stretch {
  opening?: Delimiter;
  closing?: Delimiter;
  /** What lies between the delimiters. */
  from: number;
  to: number;
}

function* opened({ text, compile }: Subject, { start, end, lead }: Range, needsEnd: boolean): Iterable<Stretch> {
  const find = (regex: Range["start"], from: number): Delimiter => {
    if (!regex) return undefined;
    const pattern = compile(regex);
    pattern.lastIndex = from;
    return pattern.exec(text) ?? undefined;
  };
  let opening = find(start, 0);
  if (lead) yield { from: 0, to: opening?.index ?? text.length };
  let hasEnds = end !== undefined;
  while (opening) {
    const from = endOf(opening);
    const closing: Delimiter = hasEnds ? find(end, from) : undefined;
    hasEnds = closing !== undefined;
    if (end && !closing && needsEnd) return;
    // The search resumes at the end delimiter, since that may be the next start as well.
    const next = find(start, Math.max(closing?.index ?? from, opening.index + 1));
    yield { opening, closing, from, to: closing?.index ?? next?.index ?? text.length };
    opening = next && closing && start?.source === end?.source && needsEnd ? find(start, endOf(closing)) : next;
  }
}

function* separated({ text, compile }: Subject, { end }: Range, needsEnd: boolean): Iterable<Stretch> {
  let from = 0;
  for (const closing of end ? text.matchAll(compile(end)) : []) {
    yield { closing, from, to: closing.index };
    from = endOf(closing);
  }
  if (!needsEnd) yield { from, to: text.length };
}
