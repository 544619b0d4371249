/** What changes in a page's text by itself: clocks, counters and tokens. In doubt it is none of these. */
import { MINUTE } from "../base/time.ts";
import { findClock } from "../dates/clock.ts";
import { findDate } from "../dates/find.ts";
import { type DateContext, readDates } from "../dates/index.ts";
import { plain } from "../dates/languages.ts";
import { likelyPhrases } from "../dates/phrases.ts";
import { findRelative } from "../dates/relative.ts";
import type { Span } from "../model/index.ts";
import { countersIn } from "./counters.ts";

const TICK = "#";
/** A longer line is prose, whose figures and dates are meant. */
const LONGEST_STATUS = 160;
/** A page may have come from a cache. */
const LATEST_CLOCK = 10 * MINUTE;

const TICKS = [
  // Nobody writes opening hours with seconds.
  /(?:\d{4}-\d\d-\d\d[T ])?(?<![\d:])\d\d?:\d\d:\d\d(?:\.\d+)?(?: ?[ap]m\b|Z|[-+]\d\d:?\d\d)?/gi,
  /(?<![\w-])(?=[\w-]{12})(?=[a-z_-]*\d[\d_-]*[a-z][a-z_-]*\d)(?:[\da-f]{8}(?:-?[\da-f]{4,})+|[a-z\d_]{16,})(?![\w-])/gi,
  /(?<=\b(?:token|nonce|csrf|(?:request|ray|session|trace|build)(?:[ -]id)?)(?:: ?|=| #| ))(?=[\w-]{0,40}\d)[\w-]{6,}/gi,
  /(?<=\b(?:generated|rendered|loaded|served) in |\bvisitor (?:number |no\.? |#)|^(?:visitors|online)(?: today| now)?: ?)\d[\d.,]*/gi,
  /(?<![\d.,])\d[\d.,]*k?(?= (?:(?:other )?(?:people|users|guests|members|visitors|others|readers) (?:are )?(?:currently )?(?:online|viewing|watching|looking|reading)|(?:visitors|reviews|ratings|followers|subscribers)(?: today| so far)?[).]?$))/gi,
  /(?<=\b(?:viewed|read|visited) )\d[\d.,]*(?= times)/gi,
];
const SAYS_CLOCK =
  /\b(?:(?:current|local|server) time|time (?:now|is)|it is now|today is|(?:generated|rendered|printed|retrieved|refreshed|last checked)(?: at| on|:))\W{0,3}$/i;

/** The line with a mark in place of each thing that ticks, as of the moment at which it was read. */
export function steadyLine(line: string, context: DateContext): string {
  let text = marked(line, findRelative(plain(line), likelyPhrases(context.language)));
  if (!/\d/.test(text)) return text;
  text = marked(text, countersIn(text));
  if (text.length <= LONGEST_STATUS) text = marked(text, presentIn(text, context));
  return TICKS.reduce((rest, pattern) => rest.replace(pattern, TICK), text);
}

function marked(text: string, spans: readonly Span[]): string {
  const starts = [0, ...spans.map(({ end }) => end)];
  return starts.map((start, at) => text.slice(start, spans[at]?.start)).join(TICK);
}

/** A date or a time that is the present, or that the words before it call so. */
function presentIn(text: string, context: DateContext): Span[] {
  const date = findDate(text, context);
  const found = date ?? findClock(text, context.language);
  if (!found) return [];
  const { start, end, clock } = found;
  const weekday = /\p{L}+day,? $/iu.exec(text.slice(Math.max(0, start - 12), start))?.[0] ?? "";
  const span = { start: start - weekday.length, end };
  if (SAYS_CLOCK.test(text.slice(0, span.start))) return [span];
  // The first of two times is where a range begins.
  if (clock && findClock(text.slice(end))) return [];
  const isPresent = (timezone: string) => {
    const age =
      context.now - Date.parse(readDates([{ text: text.slice(start, end) }], { ...context, timezone })[0]?.iso ?? "");
    return age > -MINUTE && age < (clock ? LATEST_CLOCK : 24 * 60 * MINUTE);
  };
  return [context.timezone, "UTC"].some(isPresent) ? [span] : [];
}
