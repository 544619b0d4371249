import { digest } from "../digest.ts";
import { foldSpaces } from "../html/text.ts";
import { canonicalLink } from "../html/url.ts";
import type { Fields } from "../model.ts";
import { DAY } from "../time.ts";
import { findDate } from "./dates/find.ts";
import { type DateContext, readDates, withoutRelativeTimes } from "./dates/index.ts";

const LONGEST_SEARCHED = 2000;

/** A digest of title, text and images. Stored keys are made of it: a change would make linkless items new again. */
export function contentOf(fields: Fields, language: string | undefined): string {
  return digestOf(fields, (text) => withoutRelativeTimes(text, language));
}

/** The same without the item's date, which pages word anew as it ages. `written` may be from an attribute. */
export function undatedContentOf(fields: Fields, written: string, context: DateContext): string {
  return digestOf(fields, (text) => {
    const own = text.includes(written) ? written : sameDayIn(text, Date.parse(fields.date ?? ""), context);
    return withoutRelativeTimes(text.replace(own, ""), context.language);
  });
}

/** The words of the text's first date, unless it is another day's, as that of an event would be. */
function sameDayIn(text: string, time: number, context: DateContext): string {
  const { start = 0, end = 0 } = findDate(text.slice(0, LONGEST_SEARCHED), context) ?? {};
  const words = text.slice(start, end);
  const earlier = time - Date.parse(readDates([{ text: words }], context)[0]?.iso ?? "");
  return earlier >= 0 && earlier < DAY ? words : "";
}

function digestOf({ title = "", description = "", image }: Fields, timeless: (text: string) => string): string {
  const sources = Array.from(description.matchAll(/<img\b[^>]* src="([^"]*)"/g), ([, source = ""]) =>
    source.replaceAll("&amp;", "&"),
  );
  const images = new Set([...sources, ...(image ? [image] : [])].map(canonicalLink));
  const words = (text: string) => timeless(foldSpaces(text)).replace(/ /g, "");
  return digest(words(title), words(description.replace(/<[^>]*>/g, " ")), [...images]);
}
