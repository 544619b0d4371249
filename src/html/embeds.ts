/** What is left of a drawing or a player that cannot be shown. */
import { pixels } from "./styles.ts";
import { foldSpaces, textOf } from "./text.ts";
import { childElements, closest, type Element, elementsIn, firstElement, names } from "./tree.ts";

interface StandIn {
  title?: string;
  /** As it is written. */
  href?: string;
}

const EMBEDS = names("svg canvas object embed iframe video audio");
const SHAPES = names("path circle ellipse rect line polyline polygon text image");
const ICON = /icon|(?:^|[\s_-])(?:fa|bi|logo|emoji|spinner|avatar)(?:$|[\s_-])/i;
const LARGEST_ICON = 64;

/** The title and the address of an embedded thing, if it is one, has either, and is no mere icon or counter. */
export function standInFor(element: Element): StandIn | undefined {
  const { name, attribs } = element;
  if (!EMBEDS.has(name)) return undefined;
  const isDrawing = name === "svg" || name === "canvas";
  const caption = name === "svg" ? childElements(element).find((child) => child.name === "title") : undefined;
  const title = foldSpaces(attribs["aria-label"] || attribs.title || (caption ? textOf([caption]) : "")) || undefined;
  const href = isDrawing ? undefined : addressOf(element);
  if (!title && !href) return undefined;
  const isPicture = isDrawing || /\.svg(?:$|[?#])/i.test(href ?? "");
  const isDecoration = isPicture ? isIcon(element) : sizesOf(element).some((size) => size <= 1);
  return isDecoration ? undefined : { title, href };
}

/** A player that waits for scrolling or for consent keeps its address aside. */
export const sourceOf = (attribs: Element["attribs"]) => attribs["data-src"] || attribs["data-lazy-src"] || attribs.src;

function addressOf(element: Element): string | undefined {
  const holder = firstElement([element], ({ name, attribs }) =>
    name === "param"
      ? /^(?:movie|src|url)$/i.test(attribs.name ?? "")
      : (EMBEDS.has(name) || name === "source") && Boolean(sourceOf(attribs) || attribs.data),
  );
  const address = holder && (sourceOf(holder.attribs) || holder.attribs.data || holder.attribs.value)?.trim();
  return address && !/^(?:about|blob|data|javascript):/i.test(address) ? address : undefined;
}

/** Its width and height in pixels, as far as it states them. */
export function sizesOf({ attribs }: Element): number[] {
  return ["width", "height"].flatMap((side) => {
    const written = new RegExp(`(?:^|[;\\s])${side}\\s*:([^;]+)`).exec(attribs.style ?? "")?.[1] ?? attribs[side];
    const ems = /^\s*([\d.]+)r?em/.exec(written ?? "")?.[1];
    return ems ? Number(ems) * 16 : (pixels(written) ?? []);
  });
}

function isIcon(element: Element): boolean {
  const { name, attribs } = element;
  if (attribs["aria-hidden"] === "true" || /^(?:presentation|none)$/.test(attribs.role ?? "")) return true;
  if (ICON.test(attribs.class ?? "")) return true;
  const sizes = sizesOf(element);
  if (sizes.length > 0) return Math.max(...sizes) <= LARGEST_ICON;
  if (name !== "svg") return false;
  if (closest(element, (each) => each.name === "button")) return true;
  // A style sheet sizes it. Icons are drawn on a small grid, or as a shape or two on a square one, or come from a sprite.
  const [, , width = 0, height = 0] = (attribs.viewBox ?? attribs.viewbox ?? "")
    .trim()
    .split(/[\s,]+/)
    .map(Number);
  const shapes = elementsIn([element], (each) => SHAPES.has(each.name));
  if (width > 0 && Math.max(width, height) <= LARGEST_ICON) return true;
  if (shapes.length === 0) return !!firstElement([element], (each) => each.name === "use");
  return shapes.length <= 2 && shapes.every((each) => each.name === "path") && Math.abs(width / height - 1) < 0.3;
}
