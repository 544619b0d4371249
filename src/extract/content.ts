import { digest } from "../digest.ts";
import { foldSpaces } from "../html/text.ts";
import { canonicalLink } from "../html/url.ts";
import type { Fields } from "../model.ts";
import { findDay } from "./dates/calendar.ts";
import { findDate } from "./dates/find.ts";
import { withoutRelativeTimes } from "./dates/index.ts";

const LONGEST_SEARCHED = 2000;

/** A digest of title, text and images. Stored keys are made of it: a change would make linkless items new again. */
export function contentOf(fields: Fields, language: string | undefined): string {
  return digestOf(fields, (text) => withoutRelativeTimes(text, language));
}

/** What the content may have been while the page said "yesterday" for the date that it now writes out. */
export function formerContentsOf(fields: Fields, language: string | undefined): string[] {
  return [findDate, findDay].map((find) =>
    digestOf(fields, (text) => {
      const { start = 0, end = 0 } = find(text.slice(0, LONGEST_SEARCHED), { language }) ?? {};
      return withoutRelativeTimes(text.slice(0, start) + text.slice(end), language);
    }),
  );
}

function digestOf({ title = "", description = "", image }: Fields, timeless: (text: string) => string): string {
  const sources = Array.from(description.matchAll(/<img\b[^>]* src="([^"]*)"/g), ([, source = ""]) =>
    source.replaceAll("&amp;", "&"),
  );
  const images = new Set([...sources, ...(image ? [image] : [])].map(canonicalLink));
  const words = (text: string) => timeless(foldSpaces(text)).replace(/ /g, "");
  return digest(words(title), words(description.replace(/<[^>]*>/g, " ")), [...images]);
}
