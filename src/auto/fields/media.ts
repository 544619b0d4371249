import { imageSource } from "../../html/images.ts";
import type { Element } from "../../html/tree.ts";
import { Hint } from "../../layout/hints.ts";
import type { Block, Layout } from "../../layout/layout.ts";
import { elect, type Signals, sharing } from "./vote.ts";

type Picture = { block: Block; kind: number; url: string; position: number };

const ORNAMENT =
  /(?:^|[/_.-])(?:icons?|avatars?|gravatar|emoji|smil(?:ey|ie)s?|spacer|pixel|blank|placeholder|badges?)[/_.-]/i;
const AUDIO = /\.(?:mp3|m4a|m4b|aac|oga|ogg|opus|flac|wav)(?:$|[?#])/i;
const MOST_PICTURES = 12;

/** The address, as written, of each item's own picture. */
export function inferImages(items: readonly Layout[]): (string | undefined)[] {
  const all = items.map(picturesIn);
  const shared = sharing(all.map((pictures) => pictures.map(({ url }) => url)));
  const signals: Signals<Picture> = {
    early: [1, ({ position }) => 1 / (1 + position)],
    tiny: [-5, ({ block }) => isTiny(block.element.attribs.width) || isTiny(block.element.attribs.height)],
    calledAnIcon: [-4, ({ block }) => ((block.hints | (block.parent?.hints ?? 0)) & Hint.icon) > 0],
    ofTheAuthor: [-4, ({ block }) => (block.within & Hint.author) > 0],
    namedAsAnOrnament: [-3, ({ url }) => ORNAMENT.test(url)],
    sharedWithOthers: [-4, ({ url }) => shared(url)],
  };
  return elect(all, signals, 0).chosen.map((picture) => picture?.url);
}

const isTiny = (length = "") => /^\d+(?:px)?$/.test(length) && Number.parseInt(length, 10) <= 48;

function picturesIn({ blocks }: Layout): Picture[] {
  const pictures: Picture[] = [];
  for (const block of blocks) {
    const url = block.parent && pictureOf(block.element)?.trim();
    if (!url || !/^(?:https?:|cid:|(?![^/]*:))/i.test(url)) continue;
    if (pictures.push({ block, url, kind: block.kind, position: pictures.length }) >= MOST_PICTURES) break;
  }
  return pictures;
}

function pictureOf(element: Element): string | undefined {
  const { name, attribs } = element;
  if (name === "img" || name === "amp-img") return imageSource(element);
  if (name === "video") return attribs.poster;
  if (attribs.itemprop === "image") return attribs.content ?? attribs.href;
  const background = attribs["data-bg"] ?? attribs["data-background-image"] ?? attribs["data-background"];
  const styled = background ?? attribs.style;
  if (!styled) return undefined;
  const [, quoted, bare] = /url\( ?(?:["']([^"']{1,2000})["']|([^()"']{1,2000}))/i.exec(styled) ?? [];
  return quoted ?? bare ?? (background?.includes("/") ? background : undefined);
}

/** The address, as written, of the item's recording: in a player, a link, or the data of a play button. */
export function inferEnclosure({ blocks }: Layout): string | undefined {
  const isPlayer = ({ element: { name }, parent }: Block) =>
    name === "audio" || (name === "source" && parent?.element.name === "audio");
  const found = blocks.filter(isPlayer).map(({ element: { attribs } }) => attribs.src || attribs["data-src"] || "");
  for (const { element } of blocks)
    for (const key in element.attribs) {
      const value = key === "href" || key === "content" || key.startsWith("data-") ? element.attribs[key] : undefined;
      // A share button has the recording's address in its query.
      if (value && AUDIO.test(value) && !/\?.*=.*\/|%2F/i.test(value.slice(0, 500).split(AUDIO)[0] ?? ""))
        found.push(value);
    }
  return found.map((value) => value.trim()).find((value) => /^(?:https?:|(?![^/]*:))[^{"<]+$/i.test(value));
}
