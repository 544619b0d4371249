/** Feedsmith reads what the standards say. This rewrites what servers really send into that, so that nothing is lost. */

const TOKEN = /<!\[CDATA\[(.*?)(?:\]\]>|$)|<!--.*?(?:-->|$)|<(\/?)([\w:.-]+)(\s(?:"[^"<]*"|'[^'<]*'|[^<>"'])*|\/)?>/gs;
const CDATA = /<!\[CDATA\[(.*?)\]\]>/gs;
const PROSE = /(?:^|:)(?:title|description|subtitle|tagline|summary|content|encoded)$/;

interface Tag {
  name: string;
  /** As written, with the slash of an empty element. */
  attributes: string;
}

/** Gives an element of the other format a name under which this one has it. `next` is what follows its tag. */
type Dialect = (tag: Tag, next: string) => Tag;

/** The type given to `body` and `fullitem`, which held the full text before there was `content:encoded`. */
export const OLD_BODY = "html-body";

const asRss: Dialect = ({ name, attributes }) => {
  if (/^(?:(?:xhtml:)?body|fullitem)$/.test(name))
    return { name: "atom:content", attributes: ` type="${OLD_BODY}"${attributes}` };
  const isAtom =
    /^(?:id|published|updated|summary|content|subtitle|logo|icon)$/.test(name) ||
    (name === "link" && /\shref\s*=/.test(attributes)) ||
    (name === "category" && /\s(?:term|label)\s*=/.test(attributes));
  return { name: isAtom ? `atom:${name}` : name === "entry" ? "item" : name, attributes };
};

const IN_ATOM = new Map([
  ["item", "entry"],
  ["guid", "id"],
  ["pubDate", "published"],
  ["description", "dc:description"],
  ["content:encoded", "content"],
  ["language", "dc:language"],
]);

const asAtom: Dialect = ({ name, attributes }, next) => {
  if (name === "enclosure")
    return { name: "link", attributes: ` rel="enclosure"${attributes.replace(/\surl(?=\s*=)/, " href")}` };
  if (name === "author" && /^\s*(?:[^\s<]|<!\[)/.test(next)) return { name: "dc:creator", attributes };
  if (name === "category" && !/\s(?:term|label)\s*=/.test(attributes)) return { name: "dc:subject", attributes };
  return { name: IN_ATOM.get(name) ?? name, attributes };
};

export interface Mended {
  format: "rss" | "atom" | "rdf";
  xml: string;
}

/** `xml` begins with the tag of its `root`. */
export function mend(xml: string, root: string): Mended {
  if (root === "feed") return { format: "atom", xml: rewrite(xml, asAtom, asRoot(root, "feed", "", "")) };
  // As RSS 2.0, an RSS 1.0 feed keeps its enclosures, and the items that its table of contents forgets.
  if (root === "rss" || (root.endsWith("RDF") && /<(?:channel|item)[\s>]/.test(xml)))
    return { format: "rss", xml: rewrite(xml, asRss, asRoot(root, "rss", "<channel>", "</channel>")) };
  const format = root.endsWith("feed") ? "atom" : root.endsWith("rss") ? "rss" : "rdf";
  return { format, xml: rewrite(xml, (tag) => tag) };
}

/** What stands for a tag of the feed's frame, or nothing for any other tag. */
type Frame = (tag: Tag, isEnd: boolean) => string | undefined;

/** Items stand in one channel, in several, beside it or without one. Here, one holds them all. */
function asRoot(written: string, root: string, open: string, close: string): Frame {
  return ({ name, attributes }, isEnd) => {
    if (name === written)
      return isEnd ? `${close}</${root}>` : `<${root} ${attributes.replace(/\sxmlns\s*=\s*\S+/, "")}>${open}`;
    // It may declare namespaces.
    if (name === "channel") return isEnd ? "" : `<declarations${attributes.replace(/\/$/, "")}/>`;
    // Only the first of a name is read, so an empty one would hide the next.
    return attributes.trim() === "/" || (name === "image" && attributes.endsWith("/")) ? "" : undefined;
  };
}

function rewrite(xml: string, dialect: Dialect, frame?: Frame): string {
  const pieces: string[] = [];
  const renamed = new Map<string, string>();
  let copied = 0;
  let prose: { name: string; attributes: string; depth: number; hasTags: boolean } | undefined;
  for (const token of xml.matchAll(TOKEN)) {
    const [written, data, slash, name, attributes = ""] = token;
    const [start, end] = [token.index, token.index + written.length];
    const isEmpty = attributes.endsWith("/");
    if (prose) {
      if (name === prose.name && !isEmpty) prose.depth += slash ? -1 : 1;
      if (prose.depth > 0) {
        prose.hasTags ||= name !== undefined && !slash;
        continue;
      }
      pieces.push(mendProse(xml.slice(copied, start), prose.attributes, prose.hasTags));
      [copied, prose] = [start, undefined];
    }

    let mended = written;
    // Addresses and names are often escaped although they stand in CDATA.
    if (data !== undefined && written.endsWith("]]>")) mended = data.replaceAll("<", "&lt;");
    else if (name && slash) mended = frame?.({ name, attributes }, true) ?? `</${renamed.get(name) ?? name}>`;
    else if (name) {
      const tag = dialect({ name, attributes }, xml.slice(end, end + 200));
      renamed.set(name, tag.name);
      const isFile = name === "media:content" || /\surl\s*=/.test(attributes);
      if (PROSE.test(tag.name) && !isEmpty && !isFile) {
        // Atom 1.0 tells of base64 by the type alone, and this one may hold text.
        tag.attributes = tag.attributes.replace(/\stype\s*=\s*(["'])application\/octet-stream\1/i, ' mode="base64"');
        prose = { name, attributes: tag.attributes, depth: 1, hasTags: false };
      }
      mended = frame?.({ name, attributes }, false) ?? `<${tag.name}${tag.attributes}>`;
    }
    if (mended === written && !prose) continue;
    pieces.push(xml.slice(copied, start), mended);
    copied = end;
  }
  return pieces.join("") + xml.slice(copied);
}

function mendProse(written: string, attributes: string, hasTags: boolean): string {
  if (/\smode\s*=\s*["']base64/.test(attributes)) {
    const bytes = Buffer.from(written.replace(CDATA, "$1"), "base64");
    // A zero byte shows a file, which is no text.
    return bytes.includes(0) ? "" : asData(bytes.toString());
  }
  if (!hasTags) return written.includes("<!--") ? written.replace(CDATA, (_, data) => asData(data)) : written;
  const isXhtml = /xhtml/.test(attributes) && /^\s*<(?:[\w.-]+:)?div\b(?![^>]*>\s*<!\[CDATA\[\s*<)/.test(written);
  // HTML that was not escaped has the entities of HTML, which must not be decoded as the feed's.
  return isXhtml ? written : asData(written.replace(CDATA, "$1"));
}

/** Feedsmith drops comments even from CDATA, and patterns cut at such as `<!--more-->`. */
function asData(text: string): string {
  return `<![CDATA[${text.replaceAll("]]>", "]]]]><![CDATA[>").replaceAll("<!--", "<]]><![CDATA[!--")}]]>`;
}
