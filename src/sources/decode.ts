import { lazy } from "../base/lazy.ts";
import type { Document } from "../model/index.ts";
import { isFeed } from "./feed-kind.ts";

const sniffer = lazy<typeof import("encoding-sniffer")>("encoding-sniffer");

export interface Origin {
  url?: string;
  /** A Content-Type header. */
  type?: string;
  /** The user's word on the character set. */
  encoding?: string;
}

/** Bytes as a document, in the character set that a browser would choose. */
export function toDocument(bytes: Buffer, { url, type = "", encoding }: Origin): Document {
  const decoded = sniffer().decodeBuffer(bytes, {
    userEncoding: encoding,
    transportLayerEncodingLabel: /charset\s*=\s*["']?([\w:.-]+)/i.exec(type)?.[1],
    defaultEncoding: "utf-8",
    maxBytes: 16_384,
  });
  const text = decoded.replace(/\r\n?/g, "\n");
  return { kind: kindOf(text, type), text, url };
}

/** Servers mislabel feeds and JSON so often that the content has the first word. */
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

/** Whether a Content-Type could be a document, and is not a picture, a sound or an archive. */
export function isReadable(type = ""): boolean {
  return !/^(?:image|audio|video|font)\/|^application\/(?:pdf|zip|gzip|epub|msword|vnd\.(?:ms-|openxml|oasis))/i.test(
    type,
  );
}
