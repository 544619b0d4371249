/** The tags that podcast apps read, in the form that the `rss` package takes. */
import { readDuration } from "../dates/duration.ts";
import { escapeText, xmlSafe } from "../html/escape.ts";
import { foldSpaces, shorten, textOfCleaned } from "../html/text.ts";
import { isWebUrl } from "../html/url.ts";
import { isEpisode } from "../model/enclosures.ts";
import { withoutOurWords } from "../model/fields.ts";
import type { Channel, Entry, Fields } from "../model/index.ts";

export const PODCAST_NAMESPACES = {
  itunes: "http://www.itunes.com/dtds/podcast-1.0.dtd",
  podcast: "https://podcastindex.org/namespace/1.0",
};

/** The most that Apple allows in a description. */
export const DESCRIPTION_BYTES = 4000;

/** Apple refuses a show without a language. */
export const USUAL_LANGUAGE = "en";

/** Apple refuses a show without a category, and this one claims the least. */
const USUAL_CATEGORY = "Society & Culture";

const SHOW_TAGS = ["title", "author", "type", "subtitle", "summary", "keywords", "block", "complete"];
const EPISODE_TAGS = ["title", "author", "subtitle", "episode", "season", "explicit", "keywords", "order", "block"];
const RENAMED_TAGS = { "episode-type": "episodeType", "closed-captioned": "isClosedCaptioned" };

/** A blog with a recording now and then is no podcast, unless it has a category or passes on a podcast's episodes. */
export function isPodcast({ category }: Channel, entries: readonly Entry[]): boolean {
  const episodes = entries.filter(({ fields }) => isEpisode(fields));
  if (episodes.length === 0) return entries.length === 0 && category !== undefined;
  const isTagged = ({ fields, origin }: Entry) =>
    (origin && fields.duration) || Object.keys(fields).some((name) => name.startsWith("itunes-"));
  return category !== undefined || episodes.length * 2 >= entries.length || episodes.some(isTagged);
}

export function showTags(channel: Channel, entries: readonly Entry[]): object[] {
  const pictures = entries.map(({ fields }) => coverOf(fields));
  const owner = ["name", "email"].flatMap((name) => tag(name, channel[`itunes-${name}`]));
  return [
    ...image([channel.cover, channel.image, ...pictures].find(isWebUrl)),
    ...categories(channel.category || USUAL_CATEGORY),
    ...tag("explicit", channel.explicit ?? `${entries.some(({ fields }) => fields["itunes-explicit"] === "true")}`),
    ...SHOW_TAGS.flatMap((name) => tag(name, channel[`itunes-${name}`])),
    ...(owner.length > 0 ? [{ "itunes:owner": owner }] : []),
  ];
}

export function episodeTags(fields: Fields): object[] {
  if (!isEpisode(fields)) return [];
  return [
    ...tag("duration", readDuration(`${fields.duration ?? ""}`)?.toString()),
    ...image(coverOf(fields)),
    ...EPISODE_TAGS.flatMap((name) => tag(name, fields[`itunes-${name}`])),
    ...Object.entries(RENAMED_TAGS).flatMap(([field, name]) => tag(name, fields[`itunes-${field}`])),
    ...["transcript", "chapters"].flatMap((name) => companions(name, fields[`podcast-${name}`])),
  ];
}

/** The HTML if Apple allows its length, else as much of its text as fits. */
export function withinCap(html: string): string {
  if (Buffer.byteLength(html) <= DESCRIPTION_BYTES) return html;
  const text = escapeText(foldSpaces(textOfCleaned(withoutOurWords(html))));
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(DESCRIPTION_BYTES - Buffer.byteLength("…")));
  // The cut may have parted an entity.
  return shorten(text, read).replace(/&\w*…$/, "…");
}

/** Transcript or chapter tags, from a field with a line for each file: its address, type, language and purpose. */
function companions(name: string, lines: Fields[string] = ""): object[] {
  return `${lines}`.split("\n").flatMap((line) => {
    const [url, type, language, rel] = xmlSafe(line).split(" ");
    const _attr = { url, type, ...(language && { language }), ...(rel && { rel }) };
    return isWebUrl(url) && type ? [{ [`podcast:${name}`]: { _attr } }] : [];
  });
}

const coverOf = (fields: Fields) => [`${fields["itunes-image"]}`, fields.image].find(isWebUrl);

function tag(name: string, value: Fields[string]): object[] {
  const text = xmlSafe(`${value ?? ""}`);
  // Readers take these two for HTML.
  const isProse = name === "subtitle" || name === "summary";
  return text ? [{ [`itunes:${name}`]: isProse ? text.replaceAll("<", "&lt;") : text }] : [];
}

const image = (url: string | undefined) => (url ? [{ "itunes:image": { _attr: { href: xmlSafe(url) } } }] : []);

/** The tags for a list such as "News > Politics; History". */
function categories(list: string): object[] {
  const category = ([text = "", ...inner]: string[]): object => ({
    "itunes:category": [{ _attr: { text: xmlSafe(text.trim()) } }, ...(inner.length > 0 ? [category(inner)] : [])],
  });
  return list.split(";").flatMap((path) => (path.trim() ? category(path.split(">")) : []));
}
