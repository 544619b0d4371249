/** A podcast's own tags, as the flat fields in which they pass through rules and merges. */
import type { ItunesNs, PodcastNs } from "feedsmith";
import { resolveUrl } from "../../html/url.ts";
import { mediaTypeOf } from "../../model/enclosures.ts";
import type { Channel, Fields } from "../../model/index.ts";
import { lineOf } from "./text.ts";

const yes = (flag: boolean | undefined) => (flag ? "Yes" : undefined);

/** `new-feed-url` is left behind: it would send subscribers back to the unfiltered feed. */
export function showOf(itunes: ItunesNs.Feed | undefined, base: string | undefined): Channel {
  if (!itunes) return {};
  const paths = itunes.categories?.flatMap(({ text, categories }) =>
    categories?.length ? categories.map((inner) => `${text} > ${inner.text}`) : (text ?? []),
  );
  return {
    cover: itunes.image && resolveUrl(itunes.image, base),
    category: paths?.join("; ") || undefined,
    explicit: itunes.explicit?.toString(),
    "itunes-author": itunes.author,
    "itunes-name": itunes.owner?.name,
    "itunes-email": itunes.owner?.email,
    "itunes-type": itunes.type,
    "itunes-title": itunes.title,
    "itunes-subtitle": lineOf({ value: itunes.subtitle }),
    "itunes-summary": lineOf({ value: itunes.summary }),
    "itunes-keywords": itunes.keywords?.join(","),
    "itunes-block": yes(itunes.block),
    "itunes-complete": yes(itunes.complete),
  };
}

/** `summary` is left behind: apps would show it in place of the description that patterns and rules have made. */
export function episodeOf(itunes: ItunesNs.Item | undefined, base: string | undefined): Fields {
  if (!itunes) return {};
  return {
    ...(itunes.duration ? { duration: `${Math.round(itunes.duration)}` } : {}),
    "itunes-image": itunes.image && resolveUrl(itunes.image, base),
    "itunes-author": itunes.author,
    "itunes-title": itunes.title,
    "itunes-subtitle": lineOf({ value: itunes.subtitle }),
    "itunes-episode": itunes.episode?.toString(),
    "itunes-season": itunes.season?.toString(),
    "itunes-episode-type": itunes.episodeType,
    "itunes-explicit": itunes.explicit?.toString(),
    "itunes-keywords": itunes.keywords?.join(","),
    "itunes-order": itunes.order?.toString(),
    "itunes-block": yes(itunes.block),
    "itunes-closed-captioned": yes(itunes.isClosedCaptioned),
  };
}

/** A line for each file: its address, type, language and purpose, between spaces. */
export function companionsOf({ transcripts, chapters }: PodcastNs.Item = {}, base: string | undefined): Fields {
  const describe = ({ url, type, language = "", rel = "" }: PodcastNs.Transcript) => {
    const address = url && resolveUrl(url, base);
    return address ? `${address} ${mediaTypeOf(address, type)} ${language} ${rel}`.trimEnd() : "";
  };
  return {
    "podcast-transcript": transcripts?.map(describe).join("\n"),
    "podcast-chapters": chapters && describe(chapters),
  };
}
