/** Takes a feed out of its file, whose other bytes stay as they are. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../../base/home.ts";
import { decodeTable, readConfig, tableFileNames } from "../../definition/folder.ts";
import { withPlainLineEnds } from "../../definition/lines.ts";
import { attributeIn, looseFeeds } from "../../definition/loose.ts";
import { namesIn } from "../../definition/merges.ts";
import { tableText } from "../../definition/write.ts";
import { feedsIn } from "../draft.ts";
import { Refusal } from "../refusal.ts";
import { encodeAs } from "./encoding.ts";
import { rewrite } from "./rewrite.ts";

export function deleteFeed(home: Home, name: string, id: string): void {
  const names = tableFileNames(home);
  if (!names.includes(name)) throw new Refusal(404, `config/${name} is not there any more. Reload this page.`);
  const merge = mergeNaming(home, id);
  if (merge) throw new Refusal(400, `The merge "${merge}" names "${id}". Take it out of that one's "feeds" first.`);

  const rest = decodeTable(rewrite(home, name, (before) => encodeAs(before, without(decodeTable(before), id, name))));
  // What is left of a file that was made for this feed holds nothing of the user's. A table needs one file, though.
  const bare = (text: string) => text.replace(/\s/g, "");
  if (name === `${id}.xml` && bare(rest) === bare(tableText([])) && names.length > 1) rmSync(join(home.config, name));
}

function mergeNaming(home: Home, id: string): string | undefined {
  return readConfig(home).files.flatMap(({ text }) =>
    looseFeeds(text).filter(
      (feed) =>
        feed.id !== id && feed.merge && namesIn(attributeIn(text, feed.merge, "feeds")?.value ?? "").includes(id),
    ),
  )[0]?.id;
}

function without(text: string, id: string, name: string): string {
  const [feed, twin] = feedsIn(withPlainLineEnds(text)).filter(({ attributes }) => attributes.id === id);
  if (!feed || twin)
    throw new Refusal(
      400,
      `config/${name} has changed or has a mistake, so "${id}" stays. Open the file to remove it.`,
    );
  if (feed.row) throw new Refusal(400, `"${id}" comes from an <each>. Open it, and remove its <with>.`);
  const before = text.slice(0, withOwnLineEnds(text, feed.start));
  const after = text.slice(withOwnLineEnds(text, feed.end));
  const indent = before.slice(before.trimEnd().length).match(/[\r\n]([ \t]*)$/)?.[1];
  const lineEnd = /^[ \t]*(?:\r\n?|\n)/.exec(after)?.[0];
  const hasOwnLines = indent !== undefined && lineEnd !== undefined;
  return hasOwnLines ? before.slice(0, before.length - indent.length) + after.slice(lineEnd.length) : before + after;
}

/** Turns an offset that counts each line end as one character into one of the text. */
function withOwnLineEnds(text: string, offset: number): number {
  for (const { index } of text.matchAll(/\r\n/g)) if (index < offset) offset++;
  return offset;
}
