import { foldSpaces, shorten, textOfCleaned } from "./text.ts";
import { firstPlaceOf, type Word } from "./words.ts";

const LENGTH = 220;
/** How much stands before the word that was sought. */
const LEAD = 60;

/** A few lines of cleaned HTML as text: from just before the first of the words, or else from its start. */
export function excerptOf(html: string, words: readonly Word[]): string {
  const text = foldSpaces(textOfCleaned(html));
  const place = firstPlaceOf(words, text) ?? 0;
  if (place < LENGTH - LEAD) return shorten(text, LENGTH);
  // The cut may have parted a word, or a surrogate pair.
  const lead = text.slice(place - LEAD, place).replace(/^\S{0,20} |^[\udc00-\udfff]/, "");
  return shorten(`…${lead}${text.slice(place, place + LENGTH)}`, LENGTH);
}
