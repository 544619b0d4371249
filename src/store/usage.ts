import type { Database } from "./database.ts";

/** What an item's link, keys, indexes, terms and unfilled pages take beside its text: 1.5 to 3.2 KB in the benchmarks. */
const BYTES_BESIDE = 2000;

/** By feed, about how many bytes of the database it takes. Triggers keep the tally, so no item is read. */
export function storedBytes(db: Database): Map<string, number> {
  const rows = db.all<{ id: string; bytes: number }>(`SELECT id, bytes + stored * ${BYTES_BESIDE} AS bytes FROM feeds`);
  return new Map(rows.map(({ id, bytes }) => [id, bytes]));
}
