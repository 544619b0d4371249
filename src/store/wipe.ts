/** Deleted text stays in free pages, the write-ahead log and the search index until those are rewritten. */
import { messageOf } from "../base/errors.ts";
import type { Database } from "./database.ts";
import { compactIndex } from "./search-index.ts";

/** Call it in the transaction that deletes, so that a kill cannot leave the traces for good. */
export function noteErasure(db: Database): void {
  db.run("UPDATE upkeep SET erasures = erasures + 1");
}

/** Rewrites the database if anything was erased, which removes the traces and frees the space. */
export function wipeTraces(db: Database): void {
  const erasures = db.value<number>("SELECT erasures FROM upkeep WHERE erasures > wiped");
  if (!erasures) return;
  try {
    compactIndex(db);
    db.run("VACUUM");
    if (db.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")?.busy)
      throw new Error("another program is reading it");
  } catch (error) {
    throw new Error(
      `What was erased is still in the database's free pages: ${messageOf(error)}. Rewriting it needs room for two more copies ` +
        "of it, and no other reader. The daemon and `run` will try again.",
    );
  }
  db.run("UPDATE upkeep SET wiped = ?", erasures);
}
