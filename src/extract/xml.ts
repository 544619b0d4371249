/** What the names of an XML record's elements say of its fields, as the keys of JSON do. */

import { textOf } from "../html/text.ts";
import { childElements, type Element, elementsIn, isTag, names, originalOf } from "../html/tree.ts";
import { isWebUrl, percentDecoded } from "../html/url.ts";
import { asWritten } from "../html/xml.ts";
import { type Fragment, fragmentOf } from "../patterns/fragment.ts";
import { readValue } from "../patterns/values.ts";

/** Best first, without case or punctuation. Those with a prefix are of the extensions of sitemaps, and may be nested. */
const NAMES = {
  title: names("title headline news:title video:title name subject"),
  link: names("loc link url permalink href"),
  description: names("description summary content body abstract video:description"),
  date: names("news:publicationdate video:publicationdate pubdate published date created lastmod updated"),
  author: names("author creator"),
  image: names("image:loc video:thumbnailloc image imageurl thumbnail"),
};

/** The fields that a fragment names, if it is one element of XML. */
export function fieldsOfRecord(fragment: Fragment): Record<string, string> {
  const [record, other] = fragment.page.vocabulary ? (fragment.nodes?.filter(isTag) ?? []) : [];
  if (!record || other || !asWritten(originalOf(record))) return {};
  const parts = new Map<string, Element>();
  const prefixed = elementsIn(record.children, ({ name }) => name.includes(":"));
  for (const part of [...childElements(record), ...prefixed].reverse())
    parts.set(part.name.replace(/[-_.]/g, ""), part);
  if (record.name === "loc") parts.set("loc", record);

  const fields: Record<string, string> = {};
  for (const [field, tags] of Object.entries(NAMES)) {
    const values = [...tags]
      .flatMap((name) => parts.get(name) ?? [])
      .map((part) => readValue(field, fragmentOf(fragment, [part])));
    const value = values.find(Boolean);
    if (value) fields[field] = value;
  }
  // A record without a link is known by all its words.
  if (!fields.link) delete fields.description;
  // A sitemap's other words are for crawlers.
  const loc = parts.get("loc");
  return loc && isWebUrl(fields.link) ? { title: titleIn(textOf([loc])), description: "", ...fields } : fields;
}

/** The last part of the path, if it has words, as in "/2024/new-ferry-times.html"; else the whole address. */
function titleIn(link: string): string {
  const url = URL.parse(link);
  const slug = url?.pathname
    .replace(/(?:\/index)?\.[a-z]{3,4}$/, "")
    .split("/")
    .findLast(Boolean);
  const words = percentDecoded(slug ?? "")?.replace(/[-_+]+/g, " ") ?? "";
  return /\p{L}{2}/u.test(words) && !url?.search ? words.replace(/^./u, (letter) => letter.toUpperCase()) : link;
}
