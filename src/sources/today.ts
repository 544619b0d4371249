import { unescape as percentDecoded } from "node:querystring";
import { lazy } from "../base/lazy.ts";
import { escapeInBody, TODAY } from "../model/holes.ts";

const luxon = lazy<typeof import("luxon")>("luxon");

/** A request with a day in place of each `$today$`. */
export function asOfToday({ url, body }: { url: string; body?: string }, zone: string) {
  const today = luxon().DateTime.fromMillis(Date.now(), { zone, locale: "en" });
  const fill = (text: string, write: (day: string) => string) =>
    text.replace(TODAY, (_, days = 0, format = "yyyy-MM-dd") =>
      write(today.plus({ days: Number(days) }).toFormat(percentDecoded(format))),
    );
  return {
    url: fill(url, (day) => encodeURIComponent(day).replaceAll("%2F", "/")),
    body: body && fill(body, (day) => escapeInBody(day, body)),
  };
}
