import { type Element, firstElement, isTag, neighbour } from "./tree.ts";

/** Where lazy loaders keep the real address, the likeliest first. */
const DEFERRED = `data-src data-lazy-src data-original data-lazy data-original-src data-orig-src data-lazyload
  data-cfsrc data-echo data-actualsrc data-delayed-url data-img-url data-image-src data-image data-img data-url
  data-hi-res-src data-ezsrc nitro-lazy-src lazy-src lazysrc`.split(/\s+/);
const DEFERRED_SETS = ["data-srcset", "data-lazy-srcset", "data-original-set"];

const PLACEHOLDER =
  /(?:^|[/_.-])(?:blank|spacer|pixel|transparent|trans|clear|empty|gr[ae]y|loading|loader|spinner|1x1|px)\.(?:gif|png|svg)(?:$|\?)|(?:placeholder|lazy[-_]?load|lazy\.|lqip)[^/]*$/i;

/** Wide enough for a feed reader, without fetching a print-sized original. */
const AMPLE_WIDTH = 1000;

/** The address, as written, of the picture that an `<img>` shows once the page's scripts have run. */
export function imageSource(image: Element): string | undefined {
  const twin = () => {
    const noscript = neighbour(pictureAround(image) ?? image, "next");
    const inner = noscript?.name === "noscript" ? firstElement(noscript.children, isImage) : undefined;
    return inner && ownSource(inner);
  };
  const shown = image.attribs.src?.trim();
  return ownSource(image) ?? twin() ?? (shown && !isEmptyFrame(shown) ? shown : undefined);
}

/** Whether the element is a `<noscript>` that only repeats the picture of the image beside it. */
export function isNoscriptTwin(element: Element): boolean {
  const inner = element.name === "noscript" ? firstElement(element.children, isImage) : undefined;
  if (!inner) return false;
  return (["prev", "next"] as const).some((side) => {
    const beside = neighbour(element, side);
    const image = beside && beside.name !== "noscript" ? firstElement([beside], isImage) : undefined;
    const source = image && imageSource(image);
    return source !== undefined && (source === imageSource(inner) || source === inner.attribs.src);
  });
}

function ownSource(image: Element): string | undefined {
  const { attribs } = image;
  for (const name of DEFERRED) if (isPicture(attribs[name]) && /[./]/.test(attribs[name])) return attribs[name].trim();
  const shown = fromSets([image], DEFERRED_SETS) ?? (isPicture(attribs.src) ? attribs.src.trim() : undefined);
  if (shown) return shown;
  // The last source is the fallback, in the format that most programs can show.
  const sources = pictureAround(image)?.children.filter(isTag).slice(0, 20).reverse() ?? [];
  return fromSets([image, ...sources], [...DEFERRED_SETS, "srcset"]);
}

function fromSets(elements: Element[], names: string[]): string | undefined {
  const sets = elements.flatMap(({ attribs }) => names.flatMap((name) => attribs[name] || []));
  return sets.map(bestInSet).find(Boolean);
}

/** An address may hold commas, so it ends at a space. */
function bestInSet(set: string): string | undefined {
  const sizes = [...set.matchAll(/([^\s,]\S*)(?:(?<!,)\s+([\d.]+)([wx]))?/g)]
    .map(([, url = "", size = 1, unit]) => ({
      url: url.endsWith(",") ? url.slice(0, -1) : url,
      width: Number(size) * (unit === "w" ? 1 : AMPLE_WIDTH / 2),
    }))
    .filter(({ url }) => isPicture(url) && !/^\d+h$/.test(url))
    .sort((a, b) => a.width - b.width);
  return (sizes.find(({ width }) => width >= AMPLE_WIDTH) ?? sizes.at(-1))?.url;
}

function isPicture(url: string | undefined): url is string {
  return !!url && /^\s*(?!data:|about:|blob:|javascript:)[^\s#{]/i.test(url) && !PLACEHOLDER.test(url.slice(-200));
}

/** An inline picture that is too small to be one. */
function isEmptyFrame(url: string): boolean {
  return /^(?:about:|blob:|javascript:|#)/i.test(url) || (/^data:/i.test(url) && url.length < 300);
}

const isImage = ({ name }: Element) => name === "img";

const pictureAround = ({ parent }: Element) =>
  parent && isTag(parent) && parent.name === "picture" ? parent : undefined;
