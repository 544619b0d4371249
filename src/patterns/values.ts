import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { describe } from "../html/describe.ts";
import { imageSource } from "../html/images.ts";
import { parseFragment } from "../html/parse.ts";
import { plainTextToHtml } from "../html/plain-text.ts";
import { toHtml } from "../html/serialize.ts";
import { foldSpaces, textOf } from "../html/text.ts";
import { closest, element, firstElement, isTag, isText, names, SILENT, VOIDS } from "../html/tree.ts";
import { resolveUrl } from "../html/url.ts";
import { priceTextOf } from "../layout/prices.ts";
import type { Fields } from "../model/index.ts";
import { type Fragment, nodesOf, sourceOf } from "./fragment.ts";
import { looksLikeHtml } from "./page.ts";

export const URL_FIELDS = names("link image enclosure");

/** As in `12<sup>99</sup>`. */
const RAISED_CENTS = /\d(?:<\/\w+>)?<\w[^<>]*>\d\d</;

const isMarkup = ({ page, nodes }: Fragment) => nodes !== undefined || page.kind === "html" || page.kind === "feed";

/** What a fragment says, for a field of this name. URLs stay as written. */
export function readValue(name: string, fragment: Fragment): string {
  if (name === "description") return htmlOf(fragment);
  if (URL_FIELDS.has(name)) return urlOf(fragment, name);
  if (name === "price" && hasTags(fragment) && RAISED_CENTS.test(sourceOf(fragment)))
    return priceTextOf(nodesOf(fragment));
  const dated =
    name === "date" && hasTags(fragment)
      ? firstElement(nodesOf(fragment), ({ attribs }) => Boolean(attribs.datetime))
      : undefined;
  return dated?.attribs.datetime ?? plainText(fragment);
}

export function plainText(fragment: Fragment): string {
  if (Array.isArray(fragment.json)) return fragment.json.filter((value) => typeof value !== "object").join(", ");
  if (!hasTags(fragment)) return foldSpaces(isMarkup(fragment) ? decodeHTML(sourceOf(fragment)) : sourceOf(fragment));
  const nodes = nodesOf(fragment);
  const [root] = nodes;
  if (!fragment.nodes) return textOf([element("span", nodes)]);
  return textOf(nodes) || (root && isTag(root) ? foldSpaces(root.attribs.content ?? root.attribs.alt ?? "") : "");
}

function hasTags(fragment: Fragment): boolean {
  return fragment.nodes !== undefined || (isMarkup(fragment) && sourceOf(fragment).includes("<"));
}

function htmlOf(fragment: Fragment): string {
  if (!isMarkup(fragment)) return plainTextToHtml(sourceOf(fragment), fragment.page.text);
  const nodes = nodesOf(fragment);
  const [root] = nodes;
  if (root && isTag(root) && root.name === "meta") return plainTextToHtml(root.attribs.content ?? "");
  if (fragment.page.vocabulary && root && isTag(root) && nodes.length === 1 && root.children.every(isText)) {
    // XML holds HTML escaped, and has its own uses for names such as `title`.
    const text = root.children.map(({ data }) => data).join("");
    if (looksLikeHtml(text)) return describe(parseFragment(text), fragment.page.base);
    if (SILENT.has(root.name) || VOIDS.has(root.name)) return describe(root.children, fragment.page.base);
  }
  // A mail's classes and styles are read when its items are tidied.
  return fragment.page.styleOf ? toHtml(nodes) : describe(nodes, fragment.page.base);
}

function urlOf(fragment: Fragment, name: string): string {
  if (!hasTags(fragment))
    return (isMarkup(fragment) ? decodeHTMLAttribute(sourceOf(fragment)) : sourceOf(fragment)).trim();
  const nodes = nodesOf(fragment);
  const image = name === "image" ? firstElement(nodes, ({ name }) => name === "img") : undefined;
  if (image) return imageSource(image) ?? "";
  const [root] = nodes;
  const holder =
    firstElement(nodes, ({ attribs }) => Boolean(attribs.href)) ??
    (root && isTag(root) && name === "link" ? closest(root, ({ attribs }) => Boolean(attribs.href)) : undefined) ??
    firstElement(nodes, ({ attribs }) => Boolean(attribs.src ?? attribs.content));
  if (holder) return (holder.attribs.href ?? holder.attribs.src ?? holder.attribs.content ?? "").trim();
  // An element's words are not an address, unless they spell one.
  const text = textOf(nodes);
  const address = fragment.page.vocabulary ? /^\S*[/.?]\S+$/ : /^(?:\w+:|\/)\S+$/;
  return nodes.some(isTag) && !address.test(text) ? "" : text;
}

export function withAbsoluteUrls(fields: Fields, base: string | undefined): Fields {
  for (const name of URL_FIELDS) {
    const written = fields[name];
    if (typeof written !== "string" || !written) continue;
    const url = resolveUrl(written, base) ?? written;
    fields[name] = /^(?:javascript|vbscript|data|file|about|blob):/i.test(url) ? undefined : url;
  }
  return fields;
}
