/**
 * Rewrites any XML feed as tidy RSS 2.0, with Atom's elements as an extension. Servers mix the formats and break their
 * rules, and Feedsmith reads only what a format's standard says.
 */

const TOKEN = /<!\[CDATA\[(.*?)(?:\]\]>|$)|<!--.*?(?:-->|$)|<(\/?)([\w:.-]+)(\s(?:"[^"<]*"|'[^'<]*'|[^<>"'])*|\/)?>/gs;
const CDATA = /<!\[CDATA\[(.*?)\]\]>/gs;
const PROSE = /(?:^|:)(?:title|description|subtitle|tagline|summary|content|encoded)$/;

/** Elements that are Atom's in any feed, and those that are only in an Atom feed. */
const ATOM = /^(?:id|published|updated|summary|content|subtitle|logo|icon)$/;
const IN_ATOM = /^(?:title|link|author|name|rights|tagline|issued|created|modified)$/;

/** The type given to `body` and `fullitem`, which held the full text before there was `content:encoded`. */
export const OLD_BODY = "html-body";

/** A start tag's name and attributes in RSS. The attributes are as written, with the slash of an empty element. */
function inRss(written: string, attributes: string, isAtomFeed: boolean): [string, string] {
  const name = isAtomFeed ? written.toLowerCase().replace(/^.*:(?=entry$)/, "") : written;
  if (/^(?:(?:xhtml:)?body|fullitem)$/.test(name)) return ["atom:content", ` type="${OLD_BODY}"${attributes}`];
  // Atom 1.0 tells of base64 by the type alone, and this one may hold text.
  const typed = attributes.replace(/\stype\s*=\s*(["'])application\/octet-stream\1/i, ' mode="base64"');
  const isAtom =
    ATOM.test(name) ||
    (isAtomFeed && IN_ATOM.test(name)) ||
    (/^(?:link|category)$/.test(name) && /\s(?:href|term|label)\s*=/.test(attributes));
  return [
    isAtom ? `atom:${name}` : name === "entry" ? "item" : name,
    /^(?:title|summary|content)$/.test(name) ? typed : attributes,
  ];
}

/** `xml` begins with the tag of its `root`. Items may stand in several channels or in none; here one holds them all. */
export function asRss(xml: string, root: string): string {
  const [, prefix = ""] = /<([\w.-]+:)?(?:feed|rss|channel|item)[\s>]/.exec(xml) ?? [];
  const renamed = new Map<string, string>();
  const tagFor = (written: string, attributes: string, isEnd: boolean): string => {
    const name = written.startsWith(prefix) ? written.slice(prefix.length) : written;
    if (written === root)
      return isEnd ? "</channel></rss>" : `<rss ${attributes.replace(/\sxmlns\s*=\s*\S+/, "")}><channel>`;
    // It may declare namespaces.
    if (name === "channel") return isEnd ? "" : `<declarations${attributes.replace(/\/$/, "")}/>`;
    if (isEnd) return `</${renamed.get(written) ?? name}>`;
    // Only the first of a name is read, so an empty one would hide the next.
    if (attributes.trim() === "/" || (name === "image" && attributes.endsWith("/"))) return "";
    const tag = inRss(name, attributes, root.endsWith("feed"));
    renamed.set(written, tag[0]);
    return `<${tag.join("")}>`;
  };

  let [rss, copied] = ["", 0];
  let prose: { name: string; tag: string; depth: number; hasTags: boolean } | undefined;
  for (const { 0: written, 1: data, 2: slash, 3: name, 4: attributes = "", index } of xml.matchAll(TOKEN)) {
    const isEmpty = attributes.endsWith("/");
    if (prose && name === prose.name && !isEmpty) prose.depth += slash ? -1 : 1;
    if (prose?.depth) {
      prose.hasTags ||= name !== undefined && !slash;
      continue;
    }
    const between = xml.slice(copied, index);
    // Addresses and names are often escaped although they stand in CDATA.
    const text = data !== undefined && written.endsWith("]]>") ? data.replaceAll("<", "&lt;") : written;
    const tag = name ? tagFor(name, attributes, slash === "/") : text;
    rss += (prose ? mendProse(between, prose.tag, prose.hasTags) : between) + tag;
    copied = index + written.length;
    const isFile = name === "media:content" || /\surl\s*=/.test(attributes);
    const opensProse = name && !slash && !isEmpty && !isFile && PROSE.test(renamed.get(name) ?? "");
    prose = opensProse ? { name, tag, depth: 1, hasTags: false } : undefined;
  }
  return rss + xml.slice(copied);
}

function mendProse(written: string, tag: string, hasTags: boolean): string {
  if (/\smode\s*=\s*["']base64/.test(tag)) {
    const bytes = Buffer.from(written.replace(CDATA, "$1"), "base64");
    // A zero byte shows a file, which is no text.
    return bytes.includes(0) ? "" : asData(bytes.toString());
  }
  if (!hasTags) return written.includes("<!--") ? written.replace(CDATA, (_, data) => asData(data)) : written;
  const isXhtml = /\s.*xhtml/s.test(tag) && /^\s*<(?:[\w.-]+:)?div\b(?![^>]*>\s*<!\[CDATA\[\s*<)/.test(written);
  // HTML that was not escaped has the entities of HTML, which must not be decoded as the feed's.
  return isXhtml ? written : asData(written.replace(CDATA, "$1"));
}

/** Feedsmith drops comments even from CDATA, and patterns cut at such as `<!--more-->`. */
function asData(text: string): string {
  return `<![CDATA[${text.replaceAll("]]>", "]]]]><![CDATA[>").replaceAll("<!--", "<]]><![CDATA[!--")}]]>`;
}
