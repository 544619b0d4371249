/** What a sender's earlier issues say of this one. */
import { hashOf } from "../../base/hash.ts";
import { memo } from "../../base/memo.ts";
import type { PastIssue } from "../../model/index.ts";
import { titleKey } from "./contents.ts";
import { isWritten, type Passage } from "./passage.ts";
import { share, sum } from "./statistics.ts";

export const ISSUES_KEPT = 3;
const MOST_TITLES = 120;
/** An issue that shares more of its titles is this one again, corrected or sent twice. */
const MOST_SHARED = 0.7;
/** However sure earlier issues were, they only tip a doubtful one. */
const MOST_ODDS = 3;

const titlePart = (hash: string) => hash.slice(0, 6);

/** A short hash of a title, then one of the line below it. A vacancy's title may come again for another firm. */
function hashAt(passages: readonly Passage[], at: number): string {
  const { title, text = "" } = passages[at] ?? {};
  const below = passages.slice(at + 1, at + 4).find(isWritten)?.text;
  return titlePart(hashOf(titleKey(title?.text ?? ""))) + hashOf(text, below).slice(0, 3);
}

export function titleHashes(passages: readonly Passage[]): string[] {
  const titled = passages.flatMap(({ title }, at) => (title ? at : []));
  // What recurs is mostly at the top and at the bottom.
  const ends = titled.filter((_, index) => Math.min(index, titled.length - index) < MOST_TITLES / 2);
  return [...new Set(ends.map((at) => hashAt(passages, at)))];
}

/** Tells for the title at an index whether an earlier issue had it too, or had it with the same text. */
export function recurring(passages: readonly Passage[], past: readonly PastIssue[]) {
  const own = past.length > 0 ? titleHashes(passages) : [];
  const earlier = past.flatMap(({ titles }) => {
    const hashes = titles.match(/\S+/g) ?? [];
    const ofTitles = new Set(hashes.map(titlePart));
    return share(own, (hash) => ofTitles.has(titlePart(hash))) <= MOST_SHARED ? [...hashes, ...ofTitles] : [];
  });
  const known = new Set(earlier);
  return memo((at: number): "text" | "title" | undefined => {
    const hash = known.size > 0 ? hashAt(passages, at) : "";
    return known.has(hash) ? "text" : known.has(titlePart(hash)) ? "title" : undefined;
  });
}

/** From -1, where all the issues that are kept were clearly essays, to 1, where they were clearly digests. */
export function usualShape(past: readonly PastIssue[]): number {
  return sum(past, ({ digest = -MOST_ODDS }) => Math.max(-1, Math.min(1, digest / MOST_ODDS))) / ISSUES_KEPT;
}
