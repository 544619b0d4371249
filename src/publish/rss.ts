import { extname } from "node:path";
import { lazy } from "../base/lazy.ts";
import { escapeText, xmlSafe } from "../html/escape.ts";
import type { Channel, Entry, Fields } from "../model/index.ts";

const rss = lazy<typeof import("rss")>("rss");

/** A channel with all that RSS requires. `self` is the file's own address. */
export type Heading = Channel & { title: string; link: string; self?: string };

const MEDIA_TYPES: Record<string, string> = {
  ".mp3": "audio/mpeg",
  ".m4a": "audio/mp4",
  ".aac": "audio/aac",
  ".ogg": "audio/ogg",
  ".oga": "audio/ogg",
  ".opus": "audio/ogg",
  ".wav": "audio/wav",
  ".flac": "audio/flac",
  ".mp4": "video/mp4",
  ".m4v": "video/mp4",
  ".webm": "video/webm",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".png": "image/png",
  ".pdf": "application/pdf",
  ".epub": "application/epub+zip",
  ".torrent": "application/x-bittorrent",
};

/** RSS 2.0 whose bytes depend on nothing but the arguments. */
export function toRss(heading: Heading, entries: readonly Entry[]): string {
  const safe = (text: string | undefined) => text && xmlSafe(text);
  const feed = new (rss())({
    title: xmlSafe(heading.title),
    description: escapeText(xmlSafe(heading.description ?? heading.title)),
    site_url: xmlSafe(heading.link),
    feed_url: safe(heading.self) ?? "",
    image_url: safe(heading.image),
    language: safe(heading.language),
    generator: "InfoScraper",
    custom_namespaces: { media: "http://search.yahoo.com/mrss/" },
  });
  for (const { guid, date, fields, origin } of entries) {
    const [image, enclosure] = [safe(fields.image), safe(fields.enclosure)];
    feed.item({
      guid,
      date: new Date(date),
      title: safe(fields.title) || "(untitled)",
      description: safe(fields.description) ?? "",
      url: safe(fields.link) ?? "",
      author: safe(fields.author),
      categories: fields.category?.map(xmlSafe),
      enclosure: enclosure ? enclosureOf(enclosure, fields) : undefined,
      custom_elements: [
        ...(image ? [{ "media:thumbnail": { _attr: { url: image } } }] : []),
        ...(origin ? [{ source: [{ _attr: { url: xmlSafe(origin.url) } }, xmlSafe(origin.title)] }] : []),
      ],
    });
  }
  // The library always writes the time of day here, which would make every build differ.
  const newest = entries.reduce((latest, { date }) => Math.max(latest, date), 0);
  const built = newest ? `<lastBuildDate>${new Date(newest).toUTCString()}</lastBuildDate>` : "";
  return `${feed.xml().replace(/(?<=<\/generator>)<lastBuildDate>[^<]*<\/lastBuildDate>/, built)}\n`;
}

function enclosureOf(url: string, { "enclosure-type": stated, "enclosure-length": length }: Fields) {
  const guessed = MEDIA_TYPES[extname(url.replace(/[?#].*/, "")).toLowerCase()] ?? "application/octet-stream";
  return { url, type: /^[\w.+-]+\/[\w.+-]+$/.test(`${stated}`) ? `${stated}` : guessed, size: Number(length) || 0 };
}
