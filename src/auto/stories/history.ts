/** What a sender's earlier issues say of this one. */
import { hashOf } from "../../base/hash.ts";
import type { PastIssue } from "../../model/index.ts";
import { titleKey } from "./contents.ts";
import { share } from "./groups.ts";
import type { Passage } from "./passage.ts";

export const ISSUES_KEPT = 3;
const MOST_TITLES = 120;
/** An issue that shares more of its titles is this one again, corrected or sent twice. */
const MOST_SHARED = 0.7;
/** However sure earlier issues were, they only tip a doubtful one. */
const SUREST = 3;

/** Figures count, since "Release 2" is not "Release 1". */
const markOf = (title: string) => hashOf(titleKey(title)).slice(0, 6);

/** Short hashes of whatever is set as a title. */
export function marksOf(passages: readonly Passage[]): string[] {
  const marks = [...new Set(passages.flatMap(({ title }) => (title ? markOf(title.text) : [])))];
  return marks.length > MOST_TITLES ? [...marks.slice(0, MOST_TITLES / 2), ...marks.slice(-MOST_TITLES / 2)] : marks;
}

export function recurring(passages: readonly Passage[], past: readonly PastIssue[]): (title: string) => boolean {
  const own = past.length > 0 ? marksOf(passages) : [];
  const others = past
    .map(({ titles }) => new Set(titles.split(" ")))
    .filter((titles) => share(own, (mark) => titles.has(mark)) <= MOST_SHARED);
  return (title) => others.some((titles) => titles.has(markOf(title)));
}

/** From -1, where the earlier issues were clearly essays, to 1, where they were clearly digests. */
export function usualShape(past: readonly PastIssue[]): number {
  const each = past.map(({ digest = -SUREST }) => Math.max(-1, Math.min(1, digest / SUREST)));
  return each.reduce((sum, shape) => sum + shape, 0) / (each.length || 1);
}
