/** What the words of a mail's parts tell of whether they are about one thing or several. */
import { tally } from "../../base/groups.ts";
import { median, share } from "./groups.ts";
import type { Story } from "./story.ts";

type Counts = Map<string, number>;

/** How much of each part is compared, since long texts share more words by chance. */
const SAMPLE = 1500;
/** So many parts show how all are written. */
const MOST_PARTS = 30;

/** Addresses are left out, and so are short words, which are mostly grammar. */
const stemsIn = (text: string) =>
  (
    text
      .toLowerCase()
      .replace(/https?:\S+/g, "")
      .match(/\p{L}{5,}/gu) ?? []
  ).map((word) => word.slice(0, 6));

/** How alike the vocabulary of neighbouring parts is, from 0 to 1. */
export function cohesion(parts: readonly Story[]): number {
  const vectors = parts.slice(0, MOST_PARTS).map(({ text }) => tally(stemsIn(text.slice(0, SAMPLE))));
  const dot = (a: Counts, b: Counts) => [...a].reduce((sum, [word, count]) => sum + count * (b.get(word) ?? 0), 0);
  return median(
    vectors.slice(1).map((b, at) => {
      const a = vectors[at] ?? b;
      return dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
    }),
  );
}

/** How much of the titles is words that most of them have, as bylines and buttons do. */
export function sharedWording(parts: readonly Story[]): number {
  const titles = parts.slice(0, MOST_PARTS).map(({ title }) => new Set(title.text.toLowerCase().match(/\p{L}{2,5}/gu)));
  const words = titles.flatMap((each) => [...each]);
  const counts = tally(words);
  return share(words, (word) => (counts.get(word) ?? 0) > Math.max(2, titles.length / 3));
}
