import { PERSONAL_LINK } from "../wording.ts";
import { isArticle, type WordedLink, type WordedSentence } from "./link-roles.ts";

/** The links that the mail calls the reader's own, or asks not to pass on. */
export function personalLinks(sentences: readonly WordedSentence[]): WordedLink[] {
  const named = sentences.flatMap(({ text, worded }, at) => {
    const words = [text, ...worded.map(({ label }) => label)].join(" ").replaceAll("’", "'");
    if (!PERSONAL_LINK.test(words)) return [];
    if (worded.length) return worded;
    // A sentence without a link speaks of one beside it, and only a colon tells on which side.
    const sides = /:\s*$/.test(text) ? [at + 1] : [at - 1, at + 1];
    return sides.flatMap((side) => sentences[side]?.worded ?? []);
  });
  return named.filter(({ href }) => !isArticle(href));
}
