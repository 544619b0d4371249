import { imageSource } from "../../html/images.ts";
import type { Element } from "../../html/tree.ts";
import { Hint } from "../../layout/hints.ts";
import type { Block, Layout } from "../../layout/layout.ts";
import { AUDIO } from "../../layout/targets.ts";
import { elect, type Nominee, type Signals, sharing } from "./vote.ts";

interface Picture extends Nominee {
  block: Block;
  url: string;
  position: number;
}

const ORNAMENT =
  /(?:^|[/_.-])(?:icons?|avatars?|gravatar|emoji|smil(?:ey|ie)s?|spacer|pixel|blank|placeholder|badges?)[/_.-]/i;
const MOST_PICTURES = 12;

/** The address, as written, of each item's own picture. */
export function inferImages(items: readonly Layout[]): (string | undefined)[] {
  const all = items.map(picturesIn);
  const shared = sharing(all, ({ url }) => url);
  const signals: Signals<Picture> = {
    early: [1, ({ position }) => 1 / (1 + position)],
    tiny: [
      -5,
      ({
        block: {
          element: { attribs },
        },
      }) => isTiny(attribs.width) || isTiny(attribs.height),
    ],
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
  let linked: string | undefined;
  for (const { element, parent } of blocks) {
    const { name, attribs } = element;
    const isPlayer = name === "audio" || (name === "source" && parent?.element.name === "audio");
    const played = isPlayer && (attribs.src || attribs["data-src"])?.trim();
    if (played && isAddress(played)) return played;
    for (const key in attribs) {
      const value = key === "href" || key === "content" || key.startsWith("data-") ? attribs[key] : undefined;
      if (
        value &&
        AUDIO.test(value) &&
        isAddress(value) &&
        !/\?.*=.*\/|%2F/i.test(value.slice(0, 500).split(AUDIO)[0] ?? "")
      )
        linked ??= value.trim();
    }
  }
  return linked;
}

const isAddress = (value: string) => /^(?:https?:|(?![^/]*:))[^{"<]+$/i.test(value);
