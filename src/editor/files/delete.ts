import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../../base/home.ts";
import { readConfig, savedText } from "../../definition/folder.ts";
import { looseFeeds } from "../../definition/loose.ts";
import { namesIn } from "../../definition/merges.ts";
import { tableText } from "../../definition/write.ts";
import { feedsWritten } from "../draft.ts";
import { Refusal } from "../protocol.ts";
import { remove } from "../xml-changes.ts";
import { rewrite } from "./rewrite.ts";

/** Takes a feed out of its file, whose other bytes stay as they are. */
export function deleteFeed({ file, id }: { file: string; id: string }, { home }: { home: Home }): void {
  const { files } = readConfig(home);
  const merge = files
    .flatMap(({ text }) => looseFeeds(text))
    .find((feed) => feed.id !== id && namesIn(feed.merge?.feeds?.value ?? "").includes(id));
  if (merge) throw new Refusal(`The merge "${merge.id}" names "${id}". Take it out of that one's "feeds" first.`);

  const text = savedText(home, file) ?? "";
  const [feed, twin] = feedsWritten(text).filter(({ attributes }) => attributes.id === id);
  if (!feed || twin)
    throw new Refusal(`config/${file} has changed or has a mistake, so "${id}" stays. Open the file to remove it.`);
  if (feed.row) throw new Refusal(`"${id}" comes from an <each>. Open it, and remove its <with>.`);
  const { from, to } = remove(text, feed);
  const rest = text.slice(0, from) + text.slice(to);
  rewrite(home, file, rest);
  // What is left of a file that was made for this feed holds nothing of the user's. config/ needs one file, though.
  const bare = (xml: string) => xml.replace(/\s/g, "");
  if (file === `${id}.xml` && bare(rest) === bare(tableText([])) && files.length > 1) rmSync(join(home.config, file));
}
