import { lazy } from "../base/lazy.ts";
import { memo } from "../base/memo.ts";
import { likelyLanguages } from "./languages.ts";
import { ORDERS, type Order } from "./order.ts";
import type { DateReading } from "./reading.ts";

const luxon = lazy<typeof import("luxon")>("luxon");

const tokensOf = (format: string) => format.replace(/'[^']*'/g, "");

const parserFor = memo((locale: string) =>
  memo((format: string) => luxon().DateTime.buildFormatParser(format, { locale })),
);

/** The text, if the whole of it is a date in that format of Luxon's tokens. */
export function readFormatted(text: string, format: string, language: string | undefined): DateReading | undefined {
  const tokens = tokensOf(format);
  const withYear = /[ykDfF]/.test(tokens);
  // Luxon takes what is missing from the machine's clock, so a bare time is left to the general reader.
  if (!withYear && !/[ML]/.test(tokens)) return undefined;
  for (const locale of likelyLanguages(language)) {
    const date = parse(text, format, locale);
    if (!date?.isValid) continue;
    const when = { year: withYear ? date.year : undefined, month: date.month, day: date.day };
    const milliseconds = ((date.hour * 60 + date.minute) * 60 + date.second) * 1000 + date.millisecond;
    const offset = /[Zz]/.test(tokens) ? date.offset : undefined;
    return { when, clock: { milliseconds, offset }, start: 0, end: text.length };
  }
  return undefined;
}

function parse(text: string, format: string, locale: string) {
  try {
    return luxon().DateTime.fromFormatParser(text, parserFor(locale)(format), { locale, zone: "utc", setZone: true });
  } catch {
    // Luxon throws where tokens conflict, as "HH" and "a" do.
    return undefined;
  }
}

/** The order of day and month in a format, which still holds when other words surround the date. */
export function orderInFormat(format: string): Order | undefined {
  const letters = tokensOf(format).replaceAll("L", "M").match(/[dMy]/g);
  const initials = [...new Set(letters)].join("").toLowerCase();
  return initials.length < 2 ? undefined : ORDERS.find((order) => order.startsWith(initials));
}
