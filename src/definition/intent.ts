/** What can still be told of the user's wishes from files that have mistakes. */
import { memo } from "../base/memo.ts";
import type { Mistake, Table } from "../model/index.ts";
import { withPlainLineEnds } from "./lines.ts";
import { childrenNamed } from "./scope.ts";
import { valueProblem } from "./values.ts";
import { parseXml } from "./xml.ts";

/** A feed has been removed if no file names it, and no mistake could hide it in the file where it last stood. */
export function wantedIn(
  { files, unreadable }: { files: readonly { name: string; text: string }[]; unreadable: Mistake[] },
  { mistakes }: Table,
): (id: string, file?: string) => boolean {
  const named = new Set(files.flatMap(({ text }) => withoutComments(text).match(ID) ?? []));
  const faulty = new Set(mistakes.map(({ place }) => place.file));
  const hidesIds = memo((name: string) => {
    const file = files.find((each) => each.name === name);
    if (!file) return unreadable.some(({ place }) => place.file === name);
    const root = parseXml(withPlainLineEnds(file.text), name);
    if ("message" in root || childrenNamed(root, "each").length > 0) return true;
    return childrenNamed(root, "feed").some(({ attributes }) => valueProblem("id", attributes.id ?? ""));
  });
  return (id, file) =>
    named.has(id) || (file ? [file] : [...faulty]).some((name) => faulty.has(name) && hidesIds(name));
}

/** Of any element, since `<feed>` may be what is misspelt. */
const ID = /(?<=\sid\s*=\s*["'])[^"']+/g;

/** Whatever looks like a `<server>` or its token, as typed. */
export function serverTags(files: readonly { text: string }[]): string[] {
  return files.flatMap(({ text }) => withoutComments(text).match(/(?:<s\w*v\w*\s|\stoken\s*=)[^<>]*/gi) ?? []);
}

export const mentionsEverywhere = (text: string) => /<everywhere\b/i.test(withoutComments(text));

/** A pattern in CDATA may hold the start of a comment. */
function withoutComments(text: string): string {
  return text.replace(/<!\[CDATA\[.*?\]\]>|<!--.*?-->/gs, "");
}
