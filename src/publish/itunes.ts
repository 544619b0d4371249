/** The tags that podcast apps read, in the form that the `rss` package takes. */
import { readDuration } from "../dates/duration.ts";
import { xmlSafe } from "../html/escape.ts";
import { isWebUrl } from "../html/url.ts";
import { isEpisode } from "../model/enclosures.ts";
import type { Channel, Entry, Fields } from "../model/index.ts";

export const ITUNES = "http://www.itunes.com/dtds/podcast-1.0.dtd";

/** Apple refuses a show without a category, and this one claims the least. */
const USUAL_CATEGORY = "Society & Culture";

const SHOW_TAGS = ["title", "author", "type", "subtitle", "summary", "keywords", "block", "complete"];
const EPISODE_TAGS = ["title", "author", "subtitle", "episode", "season", "explicit", "keywords", "order", "block"];
const RENAMED_TAGS = { "episode-type": "episodeType", "closed-captioned": "isClosedCaptioned" };

/** A blog with a recording now and then is none, unless it says so or passes on a podcast's episodes. */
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
  ];
}

const coverOf = (fields: Fields) => [`${fields["itunes-image"]}`, fields.image].find(isWebUrl);

function tag(name: string, value: Fields[string]): object[] {
  const text = xmlSafe(`${value ?? ""}`);
  // Readers take these two for HTML.
  const isProse = name === "subtitle" || name === "summary";
  return text ? [{ [`itunes:${name}`]: isProse ? text.replaceAll("<", "&lt;") : text }] : [];
}

const image = (url: string | undefined) => (url ? [{ "itunes:image": { _attr: { href: xmlSafe(url) } } }] : []);

/** Of a list such as "News > Politics; History". */
function categories(list: string): object[] {
  const category = ([text = "", ...inner]: string[]): object => ({
    "itunes:category": [{ _attr: { text: xmlSafe(text.trim()) } }, ...(inner.length > 0 ? [category(inner)] : [])],
  });
  return list.split(";").flatMap((path) => (path.trim() ? category(path.split(">")) : []));
}
