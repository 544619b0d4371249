import { share } from "./groups.ts";
import type { Passage } from "./passage.ts";

const MOST_CONTENTS_LINES = 80;
const LONGEST_ENTRY = 200;

/** The start of a title, less its number, case and punctuation. */
export function titleKey(text: string): string {
  return text
    .toLowerCase()
    .replace(/^[^\p{L}]*/u, "")
    .replace(/[^\p{L}\d]/gu, "");
}

/** Whether the title at a place was named before. A list of contents may reword it, so most of its words will do. */
export function announcementsIn(passages: readonly Passage[], subject: string): (at: number) => boolean {
  const wordsOf = (text = "") => (text.length <= LONGEST_ENTRY * 2 && text.toLowerCase().match(/\p{L}{3,}/gu)) || [];
  const entries = [subject, ...passages.slice(0, MOST_CONTENTS_LINES).map(({ text }) => text)].map(
    (text) => new Set(wordsOf(text)),
  );
  return (at) => {
    const words = wordsOf(passages[at]?.title?.text);
    // The lines just above a title are its own.
    const earlier = words.length > 1 ? entries.slice(0, Math.max(1, at - 2)) : [];
    return earlier.some((entry) => share(words, (word) => entry.has(word)) >= 0.75);
  };
}

/** In plain text, titles often have no one shape, but a list of contents says which lines they are. */
export function followContents(passages: readonly Passage[]): readonly Passage[] {
  const keys = passages.map(({ text }) => (text.length <= LONGEST_ENTRY ? titleKey(text).slice(0, 30) : ""));
  const lastSeen = new Map(keys.map((key, at) => [key, at]));
  let list: { entry: number; target: number }[] = [];
  for (const [entry, key] of keys.slice(0, MOST_CONTENTS_LINES).entries()) {
    const target = lastSeen.get(key) ?? entry;
    if (key.length < 5 || target < entry + 3) continue;
    const previous = list.at(-1);
    if (previous && entry - previous.entry <= 3 && target > previous.target + 1) list.push({ entry, target });
    else if (list.length < 3) list = [{ entry, target }];
  }
  if (list.length < 3) return passages;

  const titles = list.map(({ target }) => passages[target]?.title);
  const isStyled = share(titles, (title) => title && (title.link || !/^(?:shape|banner)$/.test(title.form))) > 0.5;
  if (isStyled) return passages;
  // A shape that little else has also finds the titles that the list rewords or leaves out.
  const look = titles[1]?.look;
  const alike = passages.slice(list[0]?.target).filter(({ title }) => look && title?.look === look);
  const hasShape = share(titles, (title) => look && title?.look === look) >= 0.9 && alike.length <= list.length * 2.5;
  const [entries, targets] = [new Set(list.map(({ entry }) => entry)), new Set(list.map(({ target }) => target))];

  return passages.map((passage, at) => {
    if (entries.has(at)) return { ...passage, title: undefined };
    if (hasShape || !targets.has(at)) return passage;
    const text = passage.title?.text ?? passage.text;
    return {
      ...passage,
      title: { text, form: "listed", look: "listed", rank: 4.5, prominent: true, length: Number.POSITIVE_INFINITY },
    };
  });
}
