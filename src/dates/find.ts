import { type Expectation, findDay } from "./calendar.ts";
import { findClock, withClock } from "./clock.ts";
import { plain } from "./languages.ts";
import { weekdayNamed } from "./names.ts";
import { type DateReading, exists, type When } from "./reading.ts";
import { findRelative, shortAge } from "./relative.ts";

const LONGEST_CACHED = 80;
const MOST_CACHED = 1000;
/** An item's date is searched as a title, as a date and as a part of its content, and items share their labels. */
const cache = new Map<string, DateReading | undefined>();

/** The first date in a text whose spaces are folded. */
export function findDate(text: string, expectation: Expectation): Readonly<DateReading> | undefined {
  if (text.length > LONGEST_CACHED) return search(plain(text), expectation);
  const key = `${expectation.language}\n${!!expectation.stated}\n${text}`;
  if (cache.size >= MOST_CACHED) cache.clear();
  if (!cache.has(key)) cache.set(key, search(plain(text), expectation));
  return cache.get(key);
}

/** A day that is named beats "yesterday", wherever each stands. */
function search(text: string, expectation: Expectation): DateReading | undefined {
  const day = /\d/.test(text) ? findDay(text, expectation) : undefined;
  const { language, stated } = expectation;
  const found = day ?? findRelative(text, language)[0] ?? (stated ? findRelative(text, language, true)[0] : undefined);
  return found ? withClock(found, text, language) : wholeText(text, language);
}

/** The forms that count only as a whole text: a time stamp, "2h", "20240305T102030Z", a time of day and a weekday. */
function wholeText(text: string, language: string | undefined): DateReading | undefined {
  if (text.length > 28) return undefined;
  const vaguely = (when: When): DateReading => ({ when, start: 0, end: text.length, vague: true });
  const when = stamp(text) ?? shortAge(text);
  if (when) return vaguely(when);
  const compact = /^(\d{4})(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)(Z|[-+]\d{4})?)?$/.exec(text);
  if (compact) {
    const [, year, month, day, hour, minute, second, zone = ""] = compact;
    const named = { year: Number(year), month: Number(month), day: Number(day) };
    const clock = findClock(`${hour}:${minute}:${second}${zone}`)?.clock;
    return exists(named) ? { ...vaguely(named), clock } : undefined;
  }
  const time = /\d/.test(text) ? findClock(text, language) : undefined;
  if (time && time.end < text.length) return undefined;
  const words = text.slice(0, time?.start).trim();
  if (time && /^(?:at|um|à|@|kl\.)?$/i.test(words))
    return { ...vaguely({ amount: 0, unit: "day" }), clock: time.clock };
  const lastWeekday = weekdayNamed(/^(?:last |on )?([^\s,]+),?(?: \S{1,3})?$/i.exec(words)?.[1] ?? "", language);
  return lastWeekday === undefined ? undefined : { ...vaguely({ lastWeekday }), clock: time?.clock };
}

/** Seconds, milliseconds or microseconds since 1970, from 2001 to 2039. Other numbers of that length are telephones. */
function stamp(text: string): When | undefined {
  const [, seconds, rest = ""] = /^(?:\/Date\()?((?:1\d|2[01])\d{8})(\d{3}|\d{6}|\.\d+)?(?:\)\/)?$/.exec(text) ?? [];
  return seconds ? { epoch: Math.round(Number(`${seconds}.${rest.replace(".", "")}`) * 1000) } : undefined;
}
