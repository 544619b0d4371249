import type { Fields } from "./model.ts";

/** The fields that reach the feed. Any other serves templates, rules and scripts. */
export const STANDARD_FIELDS = [
  "title",
  "link",
  "description",
  "date",
  "author",
  "category",
  "image",
  "enclosure",
  "id",
];

export function withoutBlanks(fields: Fields): Fields {
  const kept: Fields = {};
  for (const name in fields) if (fields[name]?.length) kept[name] = fields[name];
  return kept;
}
