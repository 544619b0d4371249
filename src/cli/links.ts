import { messageOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { log } from "../base/log.ts";
import { type Link, linksOf } from "../extract/inspect/links.ts";
import { print, printJson } from "./output.ts";
import { readSource } from "./source.ts";

export default async function links(
  _home: Home,
  options: { url?: string; json?: boolean },
  sources: string[],
): Promise<number> {
  const found: Link[][] = [];
  for (const source of sources) {
    try {
      const documents = await readSource(source, options);
      found.push(documents.flatMap((document) => linksOf(document, source)));
    } catch (error) {
      log(messageOf(error));
    }
  }
  if (options.json) printJson(found.flat());
  else
    for (const { url, text, type, href, page } of found.flat())
      print([url, text, type, href.replace(/\s+/g, " "), page].join("\t"));
  return found.length < sources.length ? 1 : 0;
}
