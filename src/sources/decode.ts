import { isUtf8 } from "node:buffer";
import { lazy } from "../base/lazy.ts";
import { PDF, rootOfFeed } from "../model/documents.ts";
import type { Document } from "../model/index.ts";
import type { Response } from "./http/client.ts";

const chardet = lazy<typeof import("chardet")>("chardet");
const sniffer = lazy<typeof import("encoding-sniffer")>("encoding-sniffer");

/** No page has this character set, so as the sniffer's default it shows that none is stated. */
const UNSTATED = "x-user-defined";

export interface Origin {
  url?: string;
  /** A Content-Type header. */
  type?: string;
  /** The source's `encoding`, which overrides any other. */
  encoding?: string;
}

/** The character set that a browser would choose. Where nothing states one and it is not UTF-8, that is a guess. */
export function charsetOf(bytes: Buffer, { type = "", encoding }: Origin): { charset: string; isGuess?: true } {
  const stated = sniffer().getEncoding(bytes, {
    userEncoding: encoding,
    transportLayerEncodingLabel: /charset\s*=\s*["']?([\w:.-]+)/i.exec(type)?.[1],
    maxBytes: 16_384,
    defaultEncoding: UNSTATED,
  });
  if (stated !== UNSTATED) return { charset: stated };
  // ISO-2022-JP has only the bytes of ASCII.
  if (isUtf8(bytes) && !bytes.includes("\x1b$B")) return { charset: "utf-8" };
  return { charset: guessEncoding(bytes), isGuess: true };
}

/** Bytes as a document. */
export function toDocument(bytes: Buffer, { url, type = "", encoding }: Origin): Document {
  const file = fileTypeOf(bytes, type, encoding);
  if (file) return { kind: "text", text: "", url, file: { bytes, type: file } };
  const { charset, isGuess } = charsetOf(bytes, { type, encoding });
  const guessedEncoding = isGuess && charset;
  // The character set is settled, so the bytes are not searched for one again.
  const decoded = sniffer().decodeBuffer(bytes, { userEncoding: charset, maxBytes: 3 });
  const text = decoded.replace(/\r\n?/g, "\n");
  const kind = kindOf(text, type);
  return (kind === "html" || kind === "text") && isXml(text, type)
    ? { kind, text, url, guessedEncoding, isXml: true }
    : { kind, text, url, guessedEncoding };
}

export function documentOf({ body, url, headers }: Response, encoding?: string): Document {
  return toDocument(body, { url, type: headers["content-type"], encoding });
}

/** The MIME type of a binary file. Servers mislabel downloads, but only UTF-16 and broken pages have zero bytes. */
function fileTypeOf(bytes: Buffer, type: string, encoding: string | undefined): string | undefined {
  if (bytes.toString("latin1", 0, 5) === "%PDF-") return PDF;
  const start = bytes.subarray(0, 4096);
  const isBinary =
    !/html|xml|json/.test(type) && start.includes(0) && !/^utf-16/i.test(charsetOf(start, { type, encoding }).charset);
  return isBinary || !isReadable(type) ? type.split(";")[0] || "application/octet-stream" : undefined;
}

/** chardet's guess, by the decoder's name for it. One that the decoder lacks, like UTF-32 or ISO-2022-KR, becomes its default. */
function guessEncoding(bytes: Buffer): string {
  // Markup and scripts would pass for English.
  const texts = bytes.toString("latin1").split(/[<>"\n]/);
  const sample = Buffer.from(texts.filter((text) => /[^\t-\r -~]/.test(text)).join(" "), "latin1");
  const name = sniffer().getEncoding(bytes, { defaultEncoding: chardet().detect(sample) ?? undefined });
  return name === "replacement" ? "windows-1252" : name;
}

const HTML_ROOT = /^(?:\w+:)?(?:html|head|body|div|span|p|a|ul|ol|li|dl|table|tr|article|section|main|h\d|svg|math)$/i;

/** Whether it claims to be XML, by a declaration, its type or a namespace, and its root is no HTML element. */
function isXml(text: string, type: string): boolean {
  const start = text.slice(0, 4000).replace(/<\?.*?\?>|<!--.*?-->|<!doctype\s+(?!html)[^[>]*(?:\[.*?\]\s*)?>/gis, "");
  const [, root, attributes = ""] = /^\s*<([^\s!/>]+)([^>]*)/.exec(start) ?? [];
  if (!root || HTML_ROOT.test(root) || /xmlns\s*=\s*["'][^"']*\/xhtml/.test(attributes)) return false;
  return /^\s*<\?xml\s/.test(text) || /[/+]xml/.test(type) || /\sxmlns/.test(attributes);
}

/** Servers mislabel feeds and JSON so often that the content counts before the Content-Type. */
function kindOf(text: string, type: string): Document["kind"] {
  const start = text
    .slice(0, 4000)
    .replace(/<\?.*?\?>|<!--.*?-->|<!doctype\s+(?:rss|rdf)[^>]*>/gis, "")
    .trimStart();
  if (isFeed(text, start)) return "feed";
  if (/^(?:\{\s*["}]|\[\s*[{["\]])/.test(start) || /json/.test(type)) return "json";
  if (/html|xml/.test(type) || /^<(?:!doctype|html)/i.test(start)) return "html";
  return !type.startsWith("text/") && /<\/[a-z]\w*>|<(?:a|p|br|div|li|img)\b/i.test(text) ? "html" : "text";
}

/** Whether a text is an XML feed. `start` is its beginning, less any declaration and comments. */
function isFeed(text: string, start: string): boolean {
  if (rootOfFeed(start)?.index === 0) return true;
  // A server's warnings may come first, or a long comment. A page or JSON that only quotes a feed is no feed.
  const root = rootOfFeed(text);
  if (!root || /^(?:\{\s*"|\[\s*[{["])/.test(start)) return false;
  const before = text.slice(0, root.index);
  if (/<(?:html|body|script|textarea)\b|<!doctype\s+html/i.test(before)) return false;
  const end = text.lastIndexOf(`</${root.name}>`);
  if (end < 0) return false;
  const after = text.slice(end + root.name.length + 3).replace(/<!--.*?(?:-->|$)/gs, "");
  return after.trim() === "" || /\bon line\b/.test(after);
}

/** Whether a Content-Type could be a document, and is not a picture, a sound or an archive. */
export function isReadable(type = ""): boolean {
  return !/^(?:image|audio|video|font)\/|^application\/(?:pdf|zip|gzip|epub|msword|vnd\.(?:ms-|openxml|oasis))/i.test(
    type,
  );
}
