import { feedsIn } from "./each.ts";
import { looseFeeds } from "./loose.ts";
import { parseXml } from "./xml.ts";

/** The ids of the files' feeds, even of those that have a mistake. */
export function idsIn(files: readonly { text: string }[]): Set<string> {
  return new Set(files.flatMap(({ text }) => [...looseFeeds(text).map(({ id }) => id), ...idsMadeIn(text)]));
}

function idsMadeIn(text: string): string[] {
  return text.includes("<each") ? feedsIn(parseXml(text)).flatMap(({ attributes }) => attributes.id ?? []) : [];
}
