import { extname } from "node:path";
import type { Fields } from "./items.ts";

/** Where a format has several names, the one that Apple lists for podcasts. */
const MEDIA_TYPES: Record<string, string> = {
  ".mp3": "audio/mpeg",
  ".m4a": "audio/x-m4a",
  ".m4b": "audio/x-m4a",
  ".aac": "audio/aac",
  ".ogg": "audio/ogg",
  ".oga": "audio/ogg",
  ".opus": "audio/ogg",
  ".wav": "audio/wav",
  ".flac": "audio/flac",
  ".mp4": "video/mp4",
  ".m4v": "video/x-m4v",
  ".mov": "video/quicktime",
  ".webm": "video/webm",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".png": "image/png",
  ".gif": "image/gif",
  ".webp": "image/webp",
  ".avif": "image/avif",
  ".pdf": "application/pdf",
  ".zip": "application/zip",
  ".epub": "application/epub+zip",
  ".torrent": "application/x-bittorrent",
};

export const UNKNOWN_TYPE = "application/octet-stream";

/** The stated media type if it is valid and specific, else the one that the file's extension suggests. */
export function mediaTypeOf(url: string, stated = ""): string {
  const type = stated.replace(/\s*;.*/s, "");
  if (type !== UNKNOWN_TYPE && /^[\w.+-]+\/[\w.+-]+$/.test(type)) return type;
  return MEDIA_TYPES[extname(url.replace(/[?#].*/, "")).toLowerCase()] ?? UNKNOWN_TYPE;
}

export function enclosureTypeOf(fields: Fields): string {
  return mediaTypeOf(fields.enclosure ?? "", `${fields["enclosure-type"] ?? ""}`);
}

/** In bytes, or 0 if it is not known. */
export function enclosureLengthOf(fields: Fields): number {
  const length = Number(fields["enclosure-length"]);
  return Number.isSafeInteger(length) && length > 0 ? length : 0;
}

export const isPlayable = (type: string) => /^(?:audio|video)\//i.test(type);

export const isEpisode = (fields: Fields) => Boolean(fields.enclosure) && isPlayable(enclosureTypeOf(fields));
