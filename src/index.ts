/** InfoScraper as a library: a page or a mail in, items or RSS out, with no daemon and no files. */

import { homeAt } from "./base/home.ts";
import { buildTable } from "./definition/table.ts";
import { elementOf, literal } from "./definition/write.ts";
import { readMessages } from "./mail/message/index.ts";
import type { Channel, Document, Fields, Part } from "./model/index.ts";
import { toRss } from "./publish/rss.ts";
import { type Preview, preview } from "./refresh/preview.ts";
import { openWorkers } from "./refresh/services.ts";
import { toDocument } from "./sources/decode.ts";

export type { FeedInfo, Fields as Item, Filter, OnChange } from "./model/index.ts";

/** HTML, text, JSON or a feed, with its address; or a mail, as in an .eml file. */
export type Input =
  { page: string | Uint8Array; url?: string; encoding?: string } | { mail: string | Uint8Array; part?: Part };

export interface Options extends Channel {
  /** Patterns and rules, as they would stand inside a `<feed>`. Without any, a page's list is detected and a mail is one item. */
  definition?: string;
  /** GUIDs derive from it, so give each feed its own. */
  id?: string;
  timezone?: string;
}

/** The items, in the order of the input. Rejects if the definition has a mistake, or a page gives no items. */
export async function scrape(input: Input, options: Options = {}): Promise<Fields[]> {
  return (await run(input, options)).items.map(({ fields }) => fields);
}

/** The same items, as an RSS 2.0 document. */
export async function scrapeToRss(input: Input, options: Options = {}): Promise<string> {
  const { heading, items } = await run(input, options);
  return toRss({ ...heading, self: undefined }, items);
}

const workers = openWorkers(homeAt(undefined), "");

async function run(input: Input, { definition = "", id = "feed", ...attributes }: Options): Promise<Preview> {
  const url = "page" in input && input.url ? literal(input.url, true) : undefined;
  // All that stands before the definition is on its first line, so that a mistake's line is the one that the caller sees.
  const text = `<feeds>${elementOf("feed", { id, ...attributes }).replace(/\/>$/, ">")}${elementOf("file", { path: "input", url })}${definition}</feed></feeds>`;
  const { feeds, mistakes } = buildTable([{ name: "definition", folder: ".", text }], {});
  const [feed] = feeds;
  if (!feed?.sources[0])
    throw new Error(mistakes.map(({ place, message }) => `line ${place.line}: ${message}`).join("\n"));

  const result = await preview(feed, workers, {
    given: { source: feed.sources[0], documents: await documentsOf(input) },
  });
  if (result.failures.length > 0) throw new Error(result.failures.join("\n"));
  return { ...result, items: result.items.filter(({ dropped }) => !dropped) };
}

async function documentsOf(input: Input): Promise<Document[]> {
  if ("mail" in input)
    return (await readMessages(Buffer.from(input.mail), { part: input.part })).map(({ document }) => document);
  const encoding = typeof input.page === "string" ? "utf-8" : input.encoding;
  return [toDocument(Buffer.from(input.page), { url: input.url, encoding })];
}
