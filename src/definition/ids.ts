import { expandEach } from "./each.ts";
import { withPlainLineEnds } from "./lines.ts";
import { looseFeeds } from "./loose.ts";
import { parseXml } from "./xml.ts";

/** The ids of the files' feeds, even of those that have a mistake. */
export function idsIn(files: readonly { text: string }[]): Set<string> {
  return new Set(files.flatMap(({ text }) => [...looseFeeds(text).map(({ id }) => id), ...idsMadeIn(text)]));
}

function idsMadeIn(text: string): string[] {
  const root = text.includes("<each") ? parseXml(withPlainLineEnds(text), "") : undefined;
  return root && !("message" in root) ? expandEach(root).children.flatMap(({ attributes }) => attributes.id ?? []) : [];
}
