import { decodeHTML } from "entities/decode";
import { lazy } from "../base/lazy.ts";
import { resolveUrl } from "../html/url.ts";
import type { Channel, Fields } from "../model/index.ts";
import { derived, type Fragment, type Match, wholeOf } from "./fragment.ts";
import { looksLikeHtml, type Page } from "./page.ts";
import { plainText } from "./values.ts";

const fastXmlParser = lazy<typeof import("fast-xml-parser")>("fast-xml-parser");

/** Attributes are under "@name", text under "#text", and child elements in arrays under their names. */
type Xml = Record<string, unknown>;

/** These may hold XHTML, so they are taken as written. */
const PROSE = ["title", "description", "subtitle", "summary", "content", "content:encoded"];

export interface SourceFeed {
  channel: Channel;
  entries: Match[];
  next?: string;
}

const parsed = new WeakMap<Page, SourceFeed>();

/** An RSS (0.9 to 2.0) or Atom document. An entry's fragment is its content, for patterns to run on. */
export function readSourceFeed(page: Page): SourceFeed {
  const feed = parsed.get(page) ?? parse(page);
  parsed.set(page, feed);
  return feed;
}

function parseXml(text: string): Xml {
  const parser = new (fastXmlParser().XMLParser)({
    ignoreAttributes: false,
    attributeNamePrefix: "@",
    alwaysCreateTextNode: true,
    parseTagValue: false,
    processEntities: false,
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
    stopNodes: PROSE.map((name) => `*.${name}`),
  });
  try {
    return parser.parse(text);
  } catch {
    throw new Error("It is a feed, but its XML is broken beyond context.");
  }
}

function parse(page: Page): SourceFeed {
  const [root = {}] = all(parseXml(page.text), "rss", "feed", "rdf:RDF");
  const [channel = root] = all(root, "channel");
  const whole = wholeOf({ ...page, base: rebase(root, page.base) });
  const link = linkOf(channel, "alternate");
  return {
    channel: {
      title: words(whole, channel, "title"),
      description: words(whole, channel, "description", "subtitle"),
      link: link && resolveUrl(link, whole.page.base),
      image:
        text(all(channel, "image")[0], "url") ??
        text(channel, "logo", "icon") ??
        attribute(all(channel, "itunes:image")[0], "href"),
      language: text(channel, "language", "dc:language") ?? attribute(root, "xml:lang"),
    },
    entries: [...all(root, "entry", "item"), ...(channel === root ? [] : all(channel, "item"))].map((entry) =>
      readEntry(entry, whole),
    ),
    next: linkOf(channel, "next"),
  };
}

function readEntry(entry: Xml, feed: Fragment): Match {
  const base = rebase(entry, feed.page.base);
  const absolute = (url: string | undefined) => url && (resolveUrl(url, base) ?? url);
  const [guid] = all(entry, "guid");
  const permalink =
    attribute(guid, "isPermaLink") !== "false" && /^https?:/.test(text(entry, "guid") ?? "")
      ? text(entry, "guid")
      : undefined;
  const link = absolute(linkOf(entry, "alternate") ?? permalink);
  const [media = entry] = all(entry, "media:group");
  const files = [...all(entry, "enclosure"), ...all(media, "media:content")];
  const isImage = (file: Xml) => /^image/.test(attribute(file, "type") ?? attribute(file, "medium") ?? "");
  const enclosure =
    all(entry, "enclosure").find((file) => !isImage(file)) ??
    all(entry, "link").find((link) => attribute(link, "rel") === "enclosure");
  const fields: Fields = {
    id: text(entry, "guid", "id"),
    title: words(feed, entry, "title"),
    link,
    date: text(entry, "pubDate", "published", "dc:date", "updated"),
    author: text(all(entry, "author")[0], "name") ?? text(entry, "dc:creator", "author", "itunes:author"),
    category: all(entry, "category", "dc:subject").flatMap(
      (tag) => attribute(tag, "label") ?? attribute(tag, "term") ?? ownText(tag) ?? [],
    ),
    image: absolute(
      attribute(all(media, "media:thumbnail")[0] ?? files.find(isImage), "url") ??
        attribute(all(entry, "itunes:image")[0], "href"),
    ),
    enclosure: absolute(attribute(enclosure, "url") ?? attribute(enclosure, "href")),
    "enclosure-type": attribute(enclosure, "type"),
    "enclosure-length": attribute(enclosure, "length"),
  };
  const holder = all(entry, "content:encoded", "content", "description", "summary").find((node) => ownText(node));
  const { page } = holder ? prose(feed, holder) : derived(feed, text(media, "media:description") ?? "");
  const hasBase = "@xml:base" in entry || (holder && "@xml:base" in holder);
  return { fragment: wholeOf({ ...page, base: hasBase ? rebase(holder, base) : (link ?? base) }), fields };
}

/** Atom says what a text is; RSS leaves it to be guessed. */
function prose(feed: Fragment, node: Xml): Fragment {
  const written = String(node["#text"] ?? "");
  const type = attribute(node, "type") ?? "";
  const isXhtml = /xhtml/.test(type) || /<[a-z]/i.test(written.replace(/<!\[CDATA\[.*?\]\]>/gs, ""));
  const runs = written.split(/<!\[CDATA\[(.*?)\]\]>/s);
  const decoded = runs.map((run, index) => (index % 2 === 1 || isXhtml ? run : decodeHTML(run))).join("");
  const isHtml = isXhtml || /html/.test(type) || (!type && looksLikeHtml(decoded));
  return derived(feed, decoded.trim(), isHtml ? "html" : "text");
}

function words(feed: Fragment, parent: Xml, ...names: string[]): string | undefined {
  const [node] = all(parent, ...names);
  return (node && plainText(prose(feed, node))) || undefined;
}

function linkOf(parent: Xml, relation: string): string | undefined {
  const links = all(parent, "link", "atom:link").filter((link) => (attribute(link, "rel") ?? "alternate") === relation);
  return links.map((link) => attribute(link, "href") ?? ownText(link)).find(Boolean);
}

function rebase(node: Xml | undefined, base: string | undefined): string | undefined {
  return resolveUrl(attribute(node, "xml:base") ?? "", base) ?? base;
}

const all = (parent: Xml | undefined, ...names: string[]) => names.flatMap((name) => (parent?.[name] ?? []) as Xml[]);
const text = (parent: Xml | undefined, ...names: string[]) =>
  all(parent, ...names)
    .map(ownText)
    .find(Boolean);
const ownText = (node: Xml) => decode(node["#text"]);
const attribute = (node: Xml | undefined, name: string) => decode(node?.[`@${name}`]);

/** Only whole references count: `&copy=1` in a careless feed's URL is no copyright sign. */
function decode(value: unknown): string | undefined {
  return (
    (typeof value === "string" && value.replace(/&#?\w+;/g, (reference) => decodeHTML(reference)).trim()) || undefined
  );
}
