import { digest } from "../digest.ts";
import { foldSpaces } from "../html/text.ts";
import { canonicalLink } from "../html/url.ts";
import type { Fields } from "../model.ts";
import { withoutRelativeTimes } from "./dates/index.ts";

/** A digest of title, text and images. Stored keys are made of it: a change would make linkless items new again. */
export function contentOf({ title = "", description = "", image }: Fields, language: string | undefined): string {
  const sources = Array.from(description.matchAll(/<img\b[^>]* src="([^"]*)"/g), ([, source = ""]) =>
    source.replaceAll("&amp;", "&"),
  );
  const images = new Set([...sources, ...(image ? [image] : [])].map(canonicalLink));
  const words = (text: string) => withoutRelativeTimes(foldSpaces(text), language).replace(/ /g, "");
  return digest(words(title), words(description.replace(/<[^>]*>/g, " ")), [...images]);
}
