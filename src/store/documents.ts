/** The pages and mails that a source has read. */

import { releaseOf } from "../base/package.ts";
import type { Extracted } from "../model/index.ts";
import type { Visit } from "./sources.ts";

export interface StoredDocument {
  id: number;
  source: string;
  hash: string;
  version: string;
  patternsVersion: string | null;
  release: string | null;
  run: number;
  arrived: number;
  items: number[];
}

/** A mail is also found under another source, since an edit of its conditions gives its source a new key. */
export function storedDocument({ db, feed, source }: Visit, { key, mail }: Extracted): StoredDocument | undefined {
  const all = db.all<StoredDocument>(
    "SELECT *, patterns_version AS patternsVersion FROM documents WHERE feed = ? AND key = ?",
    feed.id,
    key,
  );
  const isGone = (stored: StoredDocument) => !feed.sources.some((each) => each.key === stored.source);
  const stored =
    all.find((each) => each.source === source.key) ??
    (mail &&
      (all.find(isGone) ??
        all.find(({ patternsVersion }) => (patternsVersion ?? source.patternsVersion) === source.patternsVersion)));
  return (
    stored && { ...stored, items: db.column("SELECT item FROM rows WHERE document = ? ORDER BY place", stored.id) }
  );
}

/** Whether the user has changed how the document is read. Nothing else has a stored mail split again. */
export function isEdited({ source }: Visit, { mail }: Extracted, stored: StoredDocument): boolean {
  if (mail && stored.patternsVersion !== null) return stored.patternsVersion !== source.patternsVersion;
  return stored.source === source.key && stored.version !== source.version;
}

/** Format 1 stored only a mail's version. This adds its patterns, so that an edited condition does not split it again. */
export function notePatternsVersion({ db, feed, source }: Visit): void {
  db.run(
    "UPDATE documents SET patterns_version = ? WHERE feed = ? AND source = ? AND version = ? AND patterns_version IS NULL",
    ...[source.patternsVersion, feed.id, source.key, source.version],
  );
}

export function saveDocument(
  { db, feed, source }: Visit,
  { key, hash, isProvisional }: Extracted,
  { run, arrived, items }: Pick<StoredDocument, "run" | "arrived" | "items">,
  stored: StoredDocument | undefined,
): void {
  const columns = "source, hash, version, patterns_version, release, run, arrived";
  const id = db.value<number>(
    `INSERT INTO documents (id, feed, key, ${columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET (${columns}) = (${columns.replace(/\w+/g, "excluded.$&")}) RETURNING id`,
    ...[stored?.id, feed.id, key, source.key, hash, source.version, isProvisional ? "" : source.patternsVersion],
    ...[releaseOf(), run, arrived],
  );
  if (items.join() === (stored?.items ?? []).join()) return;
  db.run("DELETE FROM rows WHERE document = ?", id);
  db.run("INSERT INTO rows SELECT ?, value, key FROM json_each(?)", id, items);
}
