import type { Title } from "../../layout/titles/title.ts";
import type { Passage } from "./passage.ts";
import { share } from "./statistics.ts";

const MOST_CONTENTS_LINES = 80;
const LONGEST_ENTRY = 200;

/** A title without its number, case and punctuation. */
export function titleKey(text: string): string {
  return text.toLowerCase().replace(/^\P{L}+|[^\p{L}\d]+/gu, "");
}

/** Tells whether the title at an index was named before. A list of contents may reword it, so most of its words will do. */
export function announcementsIn(passages: readonly Passage[], subject: string): (at: number) => boolean {
  const longWords = (text = "") => (text.length <= LONGEST_ENTRY * 2 && text.toLowerCase().match(/\p{L}{3,}/gu)) || [];
  const entries = [subject, ...passages.slice(0, MOST_CONTENTS_LINES).map(({ text }) => text)].map(
    (text) => new Set(longWords(text)),
  );
  return (at) => {
    const words = longWords(passages[at]?.title?.text);
    // The lines just above a title are its own.
    const earlier = words.length > 1 ? entries.slice(0, Math.max(1, at - 2)) : [];
    return earlier.some((entry) => share(words, (word) => entry.has(word)) >= 0.75);
  };
}

/** A subject may begin with its list's tag, or with a number. */
export function isSubject({ text }: Title, subject: string): boolean {
  const [own, whole] = [titleKey(text), titleKey(subject)];
  return own.length > whole.length / 2 && whole.includes(own);
}
