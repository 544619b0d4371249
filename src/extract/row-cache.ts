/** Most rows are as they were at the page's last reading. Those take their description and hashes from their stored items. */

import { hashBytes, versionOf } from "../base/hash.ts";
import { releaseOf } from "../base/package.ts";
import type { Cached, Fields } from "../model/index.ts";
import type { Context } from "../patterns/context.ts";

/** Gives a row's key, by its fields as they are written and the `day` that it states, and what is stored under that. */
export function rowCache({ document, source, patterns, values, secrets, language, timezone, known = [] }: Context) {
  const setting = versionOf(releaseOf(), document.url, source, patterns, values, secrets, language, timezone);
  const byKey = new Map(known.map(({ cached }) => [cached?.key, cached]));
  return ({ description = "", ...fields }: Fields, day: string | undefined): { key?: string; cached?: Cached } => {
    if (document.mail) return {};
    // The description stays out of the JSON, since escaping it takes longer than hashing it.
    const key = hashBytes(JSON.stringify([setting, fields, day]) + description);
    return { key, cached: byKey.get(key) };
  };
}
