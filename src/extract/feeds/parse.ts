/** A feed's XML as data, in one shape for all formats. */
import type { XmlError } from "@rgrove/parse-xml";
import type { RssFeed } from "feedsmith";
import { lazy } from "../../base/lazy.ts";
import { rootOfFeed } from "../../model/documents.ts";
import { asRss } from "./mend.ts";

export const feedsmith = lazy<typeof import("feedsmith")>("feedsmith");
const strictXml = lazy<typeof import("@rgrove/parse-xml")>("@rgrove/parse-xml");

export type ParsedFeed = RssFeed.Feed<string>;
export type ParsedItem = RssFeed.Item<string>;

export function parseFeed(text: string): ParsedFeed {
  const { name = "rss", index = 0 } = rootOfFeed(text) ?? {};
  const end = text.lastIndexOf(`</${name}>`);
  const body = text.slice(index, end < 0 ? undefined : end + name.length + 3);
  try {
    return feedsmith().parseRssFeed(asRss(body, name));
  } catch {
    // What stood before the feed is blanked, so that lines and columns are those of the source.
    const fault = faultIn(text.slice(0, index).replace(/[^\n]/g, " ") + body);
    // Feedsmith also refuses a feed that says nothing, as one without entries may.
    if (!fault) return {};
    throw new Error(
      `It is a feed, but its XML is broken at ${fault}. Tell its publisher; until it is mended, read it with <item regex="…">.`,
    );
  }
}

/** Feedsmith does not say where it gave up, so a strict parser is asked. */
function faultIn(xml: string): string | undefined {
  try {
    // A raw ampersand stops only the strict one.
    strictXml().parseXml(xml.replaceAll("&", "+"));
    return undefined;
  } catch (error) {
    const { line = 1, column = 1, message } = error as XmlError;
    return `line ${line}, column ${column} (${message.split(" (line")[0]})`;
  }
}
