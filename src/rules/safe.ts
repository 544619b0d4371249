/** The tags, attributes and URLs that may be published. */
import { languageOf } from "../html/language.ts";
import { type Element, names } from "../html/tree.ts";

const DEFAULT_TAGS =
  names(`p br hr h1 h2 h3 h4 h5 h6 a img figure figcaption audio video source ul ol li dl dt dd blockquote pre
  code kbd samp b strong i em u s del ins sub sup small mark q cite abbr table caption thead tbody tfoot tr th td details summary`);

/** Harmless, but only kept on request. No other tag can be kept at all. */
const OPTIONAL_TAGS = names(
  "div span time section article header footer aside address center big tt strike var dfn ruby rt rp",
);

/** `keep` names the tags to retain, in place of the default ones. */
export function isKeptTag(name: string, keep: readonly string[] | undefined): boolean {
  return keep ? keep.includes(name) && (DEFAULT_TAGS.has(name) || OPTIONAL_TAGS.has(name)) : DEFAULT_TAGS.has(name);
}

const KEPT: Record<string, string[]> = {
  a: ["href", "title"],
  img: ["src", "alt", "title", "width", "height"],
  audio: ["src"],
  video: ["src", "poster"],
  source: ["src", "type"],
  ol: ["start"],
  td: ["colspan", "rowspan"],
  th: ["colspan", "rowspan"],
  abbr: ["title"],
  time: ["datetime"],
};
const URLS = ["href", "src", "poster"];
const ESSENTIAL: Record<string, string> = { a: "href", img: "src", source: "src" };

/** The attributes to retain, or nothing if the element is pointless without one that is unsafe or missing. */
export function safeAttributes(element: Element, files: string | undefined): Record<string, string> | undefined {
  const { name, attribs } = element;
  const safe: Record<string, string> = name === "audio" || name === "video" ? { controls: "" } : {};
  for (const key of KEPT[name] ?? []) {
    const value = URLS.includes(key) ? safeUrl(attribs[key], files) : attribs[key];
    if (value) safe[key] = value;
  }
  if (name === "img" && /^data:image\/(?:png|jpeg|gif|webp);base64,/.test(attribs.src ?? ""))
    safe.src = attribs.src ?? "";
  const essential = ESSENTIAL[name];
  return essential && !safe[essential] ? undefined : Object.assign(safe, languageOf(element));
}

/** The address if a click on it runs nothing. `cid:` names one of a mail's files, which are under `files`. */
export function safeUrl(url: string | undefined, files: string | undefined): string | undefined {
  if (!url || /^https?:\/\//.test(url)) return url;
  if (url.startsWith("cid:"))
    return files !== undefined && /^cid:\w[\w.-]*$/.test(url) ? files + url.slice(4) : undefined;
  const { protocol = "" } = URL.parse(url, "http://relative.invalid/") ?? {};
  return /^(?:https?|ftp|mailto|tel|magnet|gemini|webcal):$/.test(protocol) ? url : undefined;
}
