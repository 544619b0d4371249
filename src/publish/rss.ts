import { lazy } from "../base/lazy.ts";
import { escapeText, xmlSafe } from "../html/escape.ts";
import { enclosureLengthOf, enclosureTypeOf, isEpisode } from "../model/enclosures.ts";
import type { Channel, Entry } from "../model/index.ts";
import { episodeTags, isPodcast, PODCAST_NAMESPACES, showTags, USUAL_LANGUAGE, withinCap } from "./itunes.ts";
import { pageBeside } from "./paths.ts";

const rss = lazy<typeof import("rss")>("rss");

/** A channel with all that RSS requires. `self` is the file's own address. */
export type Heading = Channel & { title: string; link: string; self?: string };

/** The heading of a copy at another address. Where it linked to its own page, so does the copy. */
export function movedTo(self: string, heading: Heading): Heading {
  return { ...heading, self, link: heading.link === pageBeside(heading.self) ? pageBeside(self) : heading.link };
}

/** RSS 2.0 whose bytes depend on nothing but the arguments. */
export function toRss(heading: Heading, entries: readonly Entry[]): string {
  const safe = (text: string | undefined) => text && xmlSafe(text);
  const isShow = isPodcast(heading, entries);
  const about = escapeText(xmlSafe(heading.description ?? heading.title));
  const feed = new (rss())({
    title: xmlSafe(heading.title),
    description: isShow ? withinCap(about) : about,
    site_url: xmlSafe(heading.link),
    feed_url: safe(heading.self) ?? "",
    image_url: safe(heading.image),
    language: safe(heading.language) || (isShow ? USUAL_LANGUAGE : undefined),
    copyright: safe(heading.copyright)?.replaceAll("<", "&lt;"),
    generator: "InfoScraper",
    custom_namespaces: { media: "http://search.yahoo.com/mrss/", ...(isShow ? PODCAST_NAMESPACES : {}) },
    custom_elements: isShow ? showTags(heading, entries) : [],
  });
  for (const { guid, date, fields, origin } of entries) {
    const [image, enclosure] = [safe(fields.image), safe(fields.enclosure)];
    const whole = safe(fields.description) ?? "";
    const description = isShow && isEpisode(fields) ? withinCap(whole) : whole;
    feed.item({
      guid,
      date: new Date(date),
      title: safe(fields.title) || "(untitled)",
      description,
      url: safe(fields.link) ?? "",
      author: safe(fields.author),
      categories: fields.category?.map(xmlSafe),
      enclosure: enclosure
        ? { url: enclosure, type: enclosureTypeOf(fields), size: enclosureLengthOf(fields) }
        : undefined,
      custom_elements: [
        ...(description === whole ? [] : [{ "content:encoded": { _cdata: whole } }]),
        ...(image ? [{ "media:thumbnail": { _attr: { url: image } } }] : []),
        ...(origin ? [{ source: [{ _attr: { url: xmlSafe(origin.url) } }, xmlSafe(origin.title)] }] : []),
        ...(isShow ? episodeTags(fields) : []),
      ],
    });
  }
  // The library always writes the time of day here, which would make every build differ.
  const newest = entries.reduce((latest, { date }) => Math.max(latest, date), 0);
  const built = newest ? `<lastBuildDate>${new Date(newest).toUTCString()}</lastBuildDate>` : "";
  return `${feed.xml().replace(/(?<=<\/generator>)<lastBuildDate>[^<]*<\/lastBuildDate>/, built)}\n`;
}
