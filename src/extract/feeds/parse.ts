/** A feed's XML as data, in one shape for all formats. */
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
  const { parseRssFeed, MalformedError } = feedsmith();
  try {
    return parseRssFeed(asRss(body, name));
  } catch (error) {
    // Feedsmith also refuses a feed that says nothing, as one without entries may.
    const isEmpty = !(error instanceof MalformedError) && end >= 0 && !/<(?:[\w.-]+:)?(?:item|entry)[\s>]/.test(body);
    if (isEmpty) return {};
    // What stood before the feed is blanked, so that lines and columns are those of the source.
    const fault = faultIn(text.slice(0, index).replace(/[^\n]/g, " ") + body);
    throw new Error(
      `It is a feed, but ${fault}. Tell its publisher; until it is mended, read it with <item regex="…">.`,
    );
  }
}

/** Feedsmith does not say where it gave up, so a strict parser is asked. */
function faultIn(xml: string): string {
  const { parseXml, XmlError } = strictXml();
  try {
    // A raw ampersand stops only the strict one.
    parseXml(xml.replaceAll("&", "+"));
  } catch (error) {
    if (error instanceof XmlError)
      return `its XML is broken at line ${error.line}, column ${error.column} (${error.message.split(" (line")[0]})`;
  }
  return "its elements are not in the namespace of RSS or Atom";
}
