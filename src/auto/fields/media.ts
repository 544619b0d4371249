import { imageSource } from "../../html/images.ts";
import type { Element } from "../../html/tree.ts";
import { AUDIO } from "../../layout/targets.ts";
import { Hint } from "./hints.ts";
import type { Outline, Part } from "./outline.ts";
import { type Candidate, elect, measurer, sharing } from "./vote.ts";

interface Picture extends Candidate {
  part: Part;
  url: string;
}

interface Evidence {
  part: Part;
  url: string;
  position: number;
  /** The lesser of its width and height, of those that are given. */
  size: number;
  shared: number;
}

const ORNAMENT =
  /(?:^|[/_.-])(?:icons?|avatars?|gravatar|emoji|smil(?:ey|ie)s?|spacer|pixel|blank|placeholder|badges?)[/_.-]/i;

const featuresOf = measurer<Evidence>({
  early: ({ position }) => 1 / (1 + position),
  large: ({ size }) => size >= 150 && Number.isFinite(size),
  tiny: ({ size }) => size <= 48,
  calledAnIcon: ({ part }) => (part.hints & Hint.icon) > 0 || ((part.parent?.hints ?? 0) & Hint.icon) > 0,
  ofTheAuthor: ({ part }) => (part.within & Hint.author) > 0,
  ofAnAside: ({ part }) => (part.within & Hint.aside) > 0,
  namedAsAnOrnament: ({ url }) => ORNAMENT.test(url),
  sharedWithOthers: ({ shared }) => shared,
});

/** No labels name pictures, so these are not fitted. */
const WEIGHTS = {
  early: 1,
  large: 1,
  tiny: -5,
  calledAnIcon: -4,
  ofTheAuthor: -4,
  ofAnAside: -1.5,
  namedAsAnOrnament: -3,
  sharedWithOthers: -4,
  inACommonSlot: 1.5,
};

const MOST_PICTURES = 12;

/** The address, as written, of each member's own picture. */
export function inferImages(outlines: readonly Outline[]): (string | undefined)[] {
  const all = outlines.map(picturesIn);
  const shared = sharing(all, ({ url }) => url);
  for (const pictures of all)
    pictures.forEach((picture, position) => {
      const { width, height } = picture.part.element.attribs;
      const size = Math.min(pixels(width), pixels(height));
      picture.features = featuresOf({
        part: picture.part,
        url: picture.url,
        position,
        size,
        shared: shared(picture.url),
      });
    });
  return elect(all, WEIGHTS, 0).map(({ chosen }) => chosen?.url);
}

const pixels = (length = "") => (/^\d+(?:px)?$/.test(length) ? Number.parseInt(length, 10) : Number.POSITIVE_INFINITY);

function picturesIn({ parts }: Outline): Picture[] {
  const pictures: Picture[] = [];
  for (const part of parts) {
    const url = pictureOf(part.element)?.trim();
    if (url && /^(?:https?:|cid:|(?![^/]*:))/i.test(url)) pictures.push({ part, url, slot: part.slot, features: {} });
    if (pictures.length >= MOST_PICTURES) break;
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

/** The address, as written, of the member's recording: in a player, a link, or the data of a play button. */
export function inferEnclosure({ parts }: Outline): string | undefined {
  let linked: string | undefined;
  for (const { element, parent } of parts) {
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
