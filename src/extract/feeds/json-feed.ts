/** A JSON Feed stays JSON, for `json` matchers to run on. What its standard says of an item is inferred for it. */

import type { JsonFeed } from "feedsmith";
import { resolveUrl } from "../../html/url.ts";
import { APPENDIX, withoutBlanks } from "../../model/fields.ts";
import type { Channel, Fields } from "../../model/index.ts";
import { derived, type Fragment, type Match } from "../../patterns/fragment.ts";
import { jsonFragment, jsonOf } from "../../patterns/matchers/json.ts";
import { readValue } from "../../patterns/values.ts";
import { distinctFiles, enclosureFields, isPicture, linksTo, mainFile } from "./files.ts";
import { feedsmith } from "./parse.ts";
import { atomLineOf } from "./text.ts";

const SIGNS = /"version"\s*:\s*"[^"]*jsonfeed\.org|"content_(?:html|text)"\s*:/;

const fieldsOfItems = new WeakMap<object, Fields>();

/** The fragment as a JSON Feed, if it says that it is one, or has the title, items and content that one must have. */
function feedIn(fragment: Fragment) {
  if (!fragment.isWhole || !SIGNS.test(fragment.page.text)) return undefined;
  const { items, ...head } = (jsonOf(fragment) ?? {}) as Record<string, unknown>;
  if (!Array.isArray(items)) return undefined;
  const hasContent = items.some((item) => item?.content_html ?? item?.content_text);
  if (!`${head.version}`.includes("jsonfeed.org") && !(head.title && hasContent)) return undefined;
  // Feedsmith refuses a feed that says nothing, or has its version in another form.
  const parse = (part: object) =>
    feedsmith().parseJsonFeed({ ...part, version: "https://jsonfeed.org/version/1.1", user_comment: "-" });
  return { feed: parse(head), items: items as unknown[], parse };
}

export function jsonFeedChannel(fragment: Fragment): Channel | undefined {
  const feed = feedIn(fragment)?.feed;
  if (!feed) return undefined;
  const absolute = (url: string | undefined) => url && resolveUrl(url, fragment.page.base);
  const { title, description, language, home_page_url, icon = feed.favicon } = feed;
  return { title, description, language, link: absolute(home_page_url) ?? fragment.page.base, image: absolute(icon) };
}

export function jsonFeedEntries(fragment: Fragment): Match[] | undefined {
  const found = feedIn(fragment);
  return found?.items.flatMap((json) => {
    if (typeof json !== "object" || json === null) return [];
    // One at a time, since Feedsmith leaves out an item that it cannot read.
    const [item = {}] = found.parse({ items: [json] }).items ?? [];
    fieldsOfItems.set(json, readItem(item, found.feed, fragment));
    return { fragment: jsonFragment(fragment, json) };
  });
}

/** The fields of a fragment that is one of those entries. */
export function jsonFeedFields({ json }: Fragment): Fields | undefined {
  return typeof json === "object" && json !== null ? fieldsOfItems.get(json) : undefined;
}

function readItem(item: JsonFeed.Item<string>, feed: JsonFeed.Feed<string>, whole: Fragment): Fields {
  const { base } = whole.page;
  const link = item.url ?? item.external_url;
  const page = { ...whole.page, base: (link && resolveUrl(link, base)) ?? base };
  // An item without a link is keyed by its text, and stored keys were made from the summary.
  const text = item.url ? (item.content_text ?? item.summary) : (item.summary ?? item.content_text);
  const content = derived({ page }, item.content_html ?? text ?? "", item.content_html ? "html" : "text");
  const files = distinctFiles(
    (item.attachments ?? []).map(({ url, title, mime_type, size_in_bytes, duration_in_seconds }) => ({
      url,
      title,
      type: mime_type,
      length: size_in_bytes,
      duration: duration_in_seconds,
    })),
    base,
  );
  const enclosure = mainFile(files);
  const image = item.image ?? item.banner_image ?? files.find(isPicture)?.url;
  const others = files.filter((file) => file !== enclosure && file.url !== image);
  return withoutBlanks({
    id: item.id,
    title: atomLineOf({ value: item.title }),
    link,
    description: readValue("description", content),
    date: item.date_published ?? item.date_modified,
    author: (item.authors ?? feed.authors)?.[0]?.name,
    category: item.tags,
    image,
    ...enclosureFields(enclosure),
    [APPENDIX]: linksTo(others, content.page.text),
  });
}
