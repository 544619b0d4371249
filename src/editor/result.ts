import { readLook } from "../auto/lists/look.ts";
import { tally } from "../base/groups.ts";
import { DAY } from "../base/time.ts";
import { taughtBy } from "../definition/patterns.ts";
import type { XmlElement } from "../definition/xml.ts";
import { shorten } from "../html/text.ts";
import { MUTED } from "../model/fields.ts";
import type { Feed, Place, Span, Trace } from "../model/index.ts";
import type { Preview } from "../refresh/preview.ts";
import { messageMasker } from "../secrets/mask.ts";
import { descendantsOf } from "./draft.ts";
import type { Card, Matches, Result } from "./protocol.ts";

const MOST_ITEMS = 200;
const MOST_MATCHES = 2000;

/** A preview, tied to the feed's XML and cut to what the page can show at each keystroke. */
export function resultOf(
  { items: all, traces: documents, failures, remarks }: Preview,
  feed: Feed,
  element: XmlElement,
  offsetOf: (place: Place) => number,
  mailDate?: string,
): Result {
  const traces = documents[0]?.traces ?? [];
  const parts = new Map(descendantsOf(element).map((part) => [part.start, part]));
  const elementOf = ({ place }: Trace) => (place.line > 0 ? parts.get(offsetOf(place)) : undefined);
  const items = all.filter(({ isEarlier }) => !isEarlier);
  const dropped = items.filter((item) => item.dropped).length;
  // An item of a mail that has no date of its own has the mail's.
  const undated = items.filter(({ fields }) => fields.date === mailDate).length;
  const warnings = traces.map((trace) => {
    const { name = "" } = elementOf(trace)?.attributes ?? {};
    return [name, name && warningOf(name, trace, undated)];
  });
  return {
    timezone: feed.timezone,
    mayFollow: [...parts.values()].some(({ name }) => name === "follow"),
    patterns: traces.map((trace) => matchesOf(trace, elementOf(trace))),
    items: all.slice(0, MOST_ITEMS).map(cardOf),
    more: Math.max(0, all.length - MOST_ITEMS),
    shown: items.length - dropped,
    dropped,
    earlier: all.filter(({ isEarlier, dropped }) => isEarlier && !dropped).length,
    drops: dropsByLine(items, feed.place.file),
    muted: traces.flatMap(({ notes }) => notes.filter((note) => note.startsWith(MUTED))),
    problems: [...failures, ...remarks].map(messageMasker(feed.secrets)),
    warnings: Object.fromEntries(warnings),
  };
}

export const spanOf = ({ start, end }: Span): Span => ({ start, end });

function warningOf(field: string, { runs, misses, matches }: Trace, undated: number): string | undefined {
  const first = matches[0]?.text ?? "";
  if (misses > runs / 2) return `That ${field} is missing from ${misses} of ${runs} items.`;
  if (field === "date" && undated > misses) {
    const what = undated < runs ? `In ${undated - misses} of ${runs} items, that` : `“${shorten(first, 60)}”`;
    return `${what} cannot be read as a date. If it is one, say how it is written with format="…".`;
  }
  const isSameInAll = field !== "author" && matches.length > 2 && matches.every(({ text }) => text === first);
  return isSameInAll ? `Every item now has the same ${field}: “${shorten(first, 60)}”.` : undefined;
}

function cardOf({ fields, date, dropped, isEarlier }: Preview["items"][number]): Card {
  const differs = Math.abs(Date.parse(fields.date ?? "") - date) > DAY;
  return { fields, dropped: dropped?.reason, isEarlier, pubDate: differs ? new Date(date).toISOString() : undefined };
}

function matchesOf({ kind, matcher, label, matches, runs, misses }: Trace, element: XmlElement | undefined): Matches {
  return {
    kind,
    label,
    element: element && spanOf(element),
    matcher,
    selector: matcher === "auto" ? selectorTaught(element) : (element?.attributes.css ?? ""),
    count: matches.length,
    runs,
    misses,
    spans: matches.slice(0, MOST_MATCHES).map(({ spans }) => spans),
  };
}

function selectorTaught(element: XmlElement | undefined): string | undefined {
  const [first, other] = taughtBy(element).examples;
  return first && (first.look && !other ? readLook(first.look).css : "");
}

function dropsByLine(items: Preview["items"], file: string): Result["drops"] {
  const lines = items.flatMap(({ dropped }) => [
    ...new Set(dropped?.places.filter((place) => place.file === file).map(({ line }) => line)),
  ]);
  return [...tally(lines)].map(([line, count]) => ({ line, count }));
}
