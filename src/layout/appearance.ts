/** How an element looks, by its tag and its style. */
import { imageSource } from "../html/images.ts";
import { pixels, type Style } from "../html/styles.ts";
import { type Element, names } from "../html/tree.ts";
import type { Image } from "./line.ts";

const MARKS = names("b strong i em code kbd s del ins sub sup mark q cite");
const HEADING_SCALE: Record<string, number> = { h1: 2, h2: 1.5, h3: 1.17, big: 1.2 };
const FONT_SIZES = [10, 13, 16, 18, 24, 32, 48];
const NAMED_SIZES = ["x-small", "small", "medium", "large", "x-large", "xx-large"];

export function fontSize({ name, attribs }: Element, style: Style, inherited: number): number {
  const written = style["font-size"] ?? /[\d.]{1,6}(?:p[xt]|r?em)/.exec(style.font ?? "")?.[0] ?? "";
  const [, factor, unit] = /^([\d.]{1,12})(r?em|%)$/.exec(written) ?? [];
  if (unit) return Math.round(Number(factor) * (unit === "rem" ? 16 : unit === "em" ? inherited : inherited / 100));
  const step = name === "font" && attribs.size ? Number(attribs.size) + (/^[+-]/.test(attribs.size) ? 2 : -1) : -1;
  const named = FONT_SIZES[NAMED_SIZES.indexOf(written)] ?? FONT_SIZES[step];
  return (
    pixels(written) ??
    named ??
    Math.round((inherited < 6 && HEADING_SCALE[name] ? 16 : inherited) * (HEADING_SCALE[name] ?? 1))
  );
}

export function hasBorder(style: Style, side: "top" | "bottom"): boolean {
  const border = style[`border-${side}`] ?? style.border ?? "";
  return /solid|dotted|dashed|double/.test(border) && !/(?:^|\s)0(?:px)?(?:\s|$)|transparent/.test(border);
}

const STYLED_AS: Record<string, string> = { b: "strong", i: "em" };
const styledAs = (mark: string) => STYLED_AS[mark] ?? mark;
const withMark = (marks: readonly string[], mark: string) =>
  marks.some((held) => styledAs(held) === styledAs(mark)) ? marks : [...marks, mark];

/** The inline tags that give an element's text its look. */
export function marksOf(name: string, style: Style, inherited: readonly string[]): readonly string[] {
  const weight = style["font-weight"] ?? (/\bbold/.test(style.font ?? "") ? "bold" : "");
  let marks = MARKS.has(name) ? withMark(inherited, name) : inherited;
  if (/^(?:bold|[6-9]00)/.test(weight)) marks = withMark(marks, "strong");
  if (style["font-style"] === "italic") marks = withMark(marks, "em");
  if (style["text-decoration"]?.includes("line-through")) marks = withMark(marks, "s");
  return /^(?:normal|[1-4]00)/.test(weight) ? marks.filter((mark) => styledAs(mark) !== "strong") : marks;
}

export function imageOf(element: Element, style: Style): Image {
  const { alt = "", width, height } = element.attribs;
  return {
    src: imageSource(element)?.trim() ?? "",
    alt: alt.trim(),
    width: pixels(style.width) ?? pixels(width) ?? pixels(style["max-width"]),
    height: pixels(style.height) ?? pixels(height),
  };
}
