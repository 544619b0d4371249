/** What changes in a page's text by itself: clocks, counters and tokens. In doubt it is none of these. */
import { DAY, MINUTE } from "../base/time.ts";
import { findClock } from "../dates/clock.ts";
import { findDate } from "../dates/find.ts";
import { type DateContext, readDates } from "../dates/index.ts";
import { plain } from "../dates/languages.ts";
import { likelyPhrases } from "../dates/phrases.ts";
import { findRelative } from "../dates/relative.ts";
import { countersIn } from "../layout/counters.ts";
import type { Span } from "../model/index.ts";

const TICK = "#";
/** A longer line is prose, whose figures and dates are meant. */
const LONGEST_STATUS = 160;
/** A page may have come from a cache. */
const LATEST_CLOCK = 10 * MINUTE;

/** Nobody writes opening hours with seconds, nor a runner's time with two figures for the hour. */
const EXACT_TIME =
  /(?:\d{4}-\d\d-\d\d[T ])?(?<![\d:])(?:\d\d|\d(?=[\d:]{6} ?[ap]m)):\d\d:\d\d(?:\.\d+)?(?: ?[ap]m\b|Z|[-+]\d\d:?\d\d)?/gi;
/** A code in capitals is for people to type. */
const TOKENS = [
  /(?<![\w-])(?=[\w-]{12})(?=[A-Za-z_-]*\d[\d_-]*[A-Za-z][A-Za-z_-]*\d)(?:[\da-fA-F]{8}(?:-?[\da-fA-F]{4,})+|(?=\w*[a-z])\w{16,})(?![\w-])/g,
  /(?<=\b(?:token|nonce|csrf|(?:request|ray|session|trace|build)(?:[ -]id)?)(?:: ?|=| #| ))(?=[\w-]{0,40}\d)[\w-]{6,}/gi,
];
/** Beside those that also tick in a list's rows. */
const COUNTS = [
  /(?<=\b(?:generated|rendered|loaded|served) in |\b(?:visitor|besucher|visiteur|visitante|bezoeker) (?:number |n[or°º]\.? ?|n[uú]m\S+ |#)|^(?:visitors|besucher|online)(?: today| now)?: ?)\d[\d.,]*/gi,
  /(?<![\d.,])\d[\d.,]*k?(?= (?:other )?(?:people|users|guests|members|visitors|others|readers) (?:are )?(?:currently )?(?:online|viewing|watching|looking|reading))/gi,
  /(?<=^|[·•|(] ?)\d[\d.,]*k?(?= (?:visitors|reviews|ratings|followers|subscribers)(?: today| so far)?[).]?$)/gi,
  /(?<=\b(?:viewed|read|visited) )\d[\d.,]*(?= times)/gi,
];
const SAYS_CLOCK =
  /\b(?:(?:current|local|server) time|time (?:now|is)|it is now|today is|(?:generated|rendered|printed|retrieved|refreshed|last checked)(?: at| on|:))\W{0,3}$/i;

/** The line with a mark in place of each thing that ticks, as of the moment at which it was read. In data, a token is a value. */
export function steadyLine(line: string, context: DateContext, isData: boolean): string {
  let text = marked(line, findRelative(plain(line), likelyPhrases(context.language)));
  if (!/\d/.test(text)) return text;
  text = marked(text, countersIn(text));
  if (text.length <= LONGEST_STATUS) text = marked(text, presentIn(text, context));
  const [date] = text.search(EXACT_TIME) < 0 ? [] : readDates([{ text }], context);
  const isPlanned = Date.parse(date?.iso ?? "") > context.now + 2 * DAY;
  const ticks = [...(isPlanned ? [] : [EXACT_TIME]), ...(isData ? [] : TOKENS), ...COUNTS];
  return ticks.reduce((rest, pattern) => rest.replace(pattern, TICK), text);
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
    return age > -MINUTE && age < (clock ? LATEST_CLOCK : DAY);
  };
  return [context.timezone, "UTC"].some(isPresent) ? [span] : [];
}
