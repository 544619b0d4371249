import type { Database } from "./database.ts";

/** What an item's keys, indexes and terms take beside its text, as measured on pages of news. */
const BYTES_BESIDE = 1200;

/** By feed, about how many bytes of the database it takes. Triggers keep the tally, so no item is read. */
export function storedBytes(db: Database): Map<string, number> {
  const rows = db.all<{ id: string; bytes: number }>(`SELECT id, bytes + stored * ${BYTES_BESIDE} AS bytes FROM feeds`);
  return new Map(rows.map(({ id, bytes }) => [id, bytes]));
}
