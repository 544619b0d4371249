import { readLook } from "../auto/lists/look.ts";
import { tally } from "../base/groups.ts";
import { DAY } from "../base/time.ts";
import type { XmlElement } from "../definition/xml.ts";
import { MUTED } from "../model/fields.ts";
import type { Feed, Place, Trace } from "../model/index.ts";
import type { Preview } from "../refresh/preview.ts";
import { messageMasker } from "../secrets/mask.ts";
import { descendantsOf } from "./draft.ts";
import { taughtBy } from "./pattern-changes.ts";
import type { Card, Matches, Result } from "./protocol.ts";

const MOST_ITEMS = 200;
const MOST_MATCHES = 2000;

/** A preview, tied to the feed's XML and cut to what the page can show at each keystroke. */
export function resultOf(
  { items: all, traces, failures, remarks }: Preview,
  feed: Feed,
  element: XmlElement,
  offsetOf: (place: Place) => number,
): Result {
  const parts = new Map(descendantsOf(element).map((part) => [part.start, part]));
  const items = all.filter(({ isEarlier }) => !isEarlier);
  const dropped = items.filter((item) => item.dropped).length;
  return {
    timezone: feed.timezone,
    mayFollow: [...parts.values()].some(({ name }) => name === "follow"),
    patterns: (traces[0]?.traces ?? []).map((trace) =>
      matchesOf(trace, trace.place.line > 0 ? parts.get(offsetOf(trace.place)) : undefined),
    ),
    items: all.slice(0, MOST_ITEMS).map(cardOf),
    shown: items.length - dropped,
    dropped,
    earlier: all.filter(({ isEarlier, dropped }) => isEarlier && !dropped).length,
    drops: dropsByLine(items, feed.place.file),
    muted: (traces[0]?.traces ?? []).flatMap(({ notes }) => notes.filter((note) => note.startsWith(MUTED))),
    problems: [...failures, ...remarks].map(messageMasker(feed.secrets)),
  };
}

function cardOf({ fields, date, dropped, isEarlier }: Preview["items"][number]): Card {
  const differs = Math.abs(Date.parse(fields.date ?? "") - date) > DAY;
  return { fields, dropped: dropped?.reason, isEarlier, pubDate: differs ? new Date(date).toISOString() : undefined };
}

function matchesOf({ kind, matcher, label, matches, runs, misses }: Trace, element: XmlElement | undefined): Matches {
  return {
    kind,
    label,
    element: element && { start: element.start, end: element.end },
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
