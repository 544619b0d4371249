/** The pages and mails that a source has read, and how one that was just read stands to them. */

import { releaseOf } from "../base/package.ts";
import type { Batch, Gathered } from "../model/index.ts";
import { type Known, shownBy } from "./history.ts";
import type { Circumstances } from "./identity.ts";
import type { Visit } from "./sources.ts";

export interface Arrival {
  run: number;
  arrived: number;
}

export interface StoredDocument extends Arrival {
  id: number;
  source: string;
  hash: string;
  recipe: string;
  approach: string | null;
  release: string | null;
  shown: Known[];
}

/** A mail is the same mail under any source, as after its conditions were edited. */
export function storedDocument({ db, feed, source }: Visit, { key, mail }: Gathered): StoredDocument | undefined {
  const all = db.all<StoredDocument>(
    "SELECT id, source, hash, recipe, approach, release, run, arrived FROM documents WHERE feed = ? AND key = ?",
    feed.id,
    key,
  );
  const isGone = (stored: StoredDocument) => !feed.sources.some((each) => each.key === stored.source);
  const stored =
    all.find((each) => each.source === source.key) ??
    (mail && (all.find(isGone) ?? all.find(({ approach }) => (approach ?? source.approach) === source.approach)));
  return stored && { ...stored, shown: shownBy(db, stored.id) };
}

/** Whether the user has changed how the document is read. Nothing else has a stored mail split again. */
export function isEdited({ source }: Visit, { mail }: Gathered, stored: StoredDocument): boolean {
  if (mail && stored.approach !== null) return stored.approach !== source.approach;
  return stored.source === source.key && stored.recipe !== source.recipe;
}

/** Notes the patterns of the mails for which only a recipe is stored, while that is still the source's. */
export function noteApproach({ db, feed, source }: Visit): void {
  db.run(
    "UPDATE documents SET approach = ? WHERE feed = ? AND source = ? AND recipe = ? AND approach IS NULL",
    ...[source.approach, feed.id, source.key, source.recipe],
  );
}

export function saveDocument(
  { db, feed, source }: Visit,
  { key, hash, isProvisional }: Gathered,
  { run, arrived }: Arrival,
  stored: StoredDocument | undefined,
): number {
  const [id = 0] = db.column<number>(
    `INSERT OR REPLACE INTO documents (id, feed, source, key, hash, recipe, approach, release, run, arrived)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
    ...[stored?.id, feed.id, source.key, key, hash, source.recipe, isProvisional ? "" : source.approach],
    ...[releaseOf(), run, arrived],
  );
  return id;
}

/** Of a source's pages together, or of one mail. */
export function circumstancesOf(
  visit: Visit,
  read: readonly { document: Gathered; stored?: StoredDocument }[],
  { state, isRedesigned }: Omit<Batch, "documents">,
): Circumstances {
  const edited = read.some(({ document, stored }) => stored && isEdited(visit, document, stored));
  const upgraded = read.some(({ stored }) => stored && stored.release !== releaseOf());
  return {
    last: [...new Map(read.flatMap(({ stored }) => stored?.shown ?? []).map((known) => [known.id, known])).values()],
    tokens: state.tokens ?? [],
    isLone: !read[0]?.document.mail && (state.most ?? 0) <= 1,
    reread: isRedesigned ? "repaired" : edited ? "edited" : upgraded ? "upgraded" : undefined,
    isUnchanged: read.every(({ document, stored }) => stored?.hash === document.hash),
  };
}
