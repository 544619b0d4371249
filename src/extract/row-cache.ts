/** Caches the descriptions and hashes of a page's rows, since most rows are unchanged at its next reading. */

import { hashBytes, versionOf } from "../base/hash.ts";
import type { Remember } from "../base/memo.ts";
import type { Fields } from "../model/index.ts";
import type { Context } from "../patterns/context.ts";

type Results = Map<string, { given: string; value: unknown }>;
/** By a hash of each row's source. */
type Rows = Map<string, Results>;

/** Of all pages together, which keeps the cache to a few megabytes. */
const MOST_ROWS = 2000;
const LONGEST_ROW = 10_000;

/** The page that was read longest ago comes first. */
const pages = new Map<string, { rows: Rows; size: number }>();

/**
 * Gives each of a page's rows its cache, by its source, its fields and whatever else its results depend on. A page's
 * first reading caches nothing, so a process that reads it once pays nothing.
 */
export function rowCaches(context: Context, size: number) {
  const { document, patterns, secrets, language, timezone } = context;
  if (document.mail || size > MOST_ROWS) return undefined;
  const page = versionOf(document.url, patterns, secrets, language, timezone);
  const last = pages.get(page)?.rows;
  const rows: Rows = new Map();
  pages.delete(page);
  let total = size;
  for (const [key, other] of [...pages].reverse()) {
    total += Math.max(1, other.size);
    if (total > MOST_ROWS) pages.delete(key);
  }
  pages.set(page, { rows, size });
  if (!last) return undefined;

  return (source: string, { description = "", ...fields }: Fields, ...more: unknown[]): Remember | undefined => {
    if (source.length > LONGEST_ROW) return undefined;
    // The long texts stay out of the JSON, since escaping them takes longer than hashing them.
    const key = hashBytes(JSON.stringify([source.length, fields, more]) + source + description);
    const results: Results = last.get(key) ?? new Map();
    rows.set(key, results);
    return <Value>(name: string, inputs: unknown, compute: () => Value) => {
      const given = JSON.stringify(inputs);
      // A string that was cut from a page keeps the whole page alive; its copy does not.
      if (results.get(name)?.given !== given) results.set(name, { given, value: structuredClone(compute()) });
      return results.get(name)?.value as Value;
    };
  };
}
