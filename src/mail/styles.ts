import { type AnyNode, type Element, elementsIn, isText } from "../html/tree.ts";

export type Style = Record<string, string | undefined>;

const HEADING_SCALE: Record<string, number> = { h1: 2, h2: 1.5, h3: 1.17, big: 1.2 };
const FONT_SIZES = [10, 13, 16, 18, 24, 32, 48];
const NAMED_SIZES = ["x-small", "small", "medium", "large", "x-large", "xx-large"];

/** Reads the style of elements. Mail is mostly styled inline, so of a style sheet only the simplest rules are read. */
export function styleReader(nodes: readonly AnyNode[]): (element: Element) => Style {
  const rules = new Map<string, Style>();
  for (const sheet of elementsIn(nodes, ({ name, attribs }) => name === "style" && !attribs.media?.includes("("))) {
    const css = sheet.children.map((child) => (isText(child) ? child.data : "")).join("");
    for (const [selectors, body] of topLevelRules(css)) {
      const style = declarations(body);
      for (const selector of selectors.split(","))
        rules.set(selector.trim(), { ...rules.get(selector.trim()), ...style });
    }
  }
  return ({ name, attribs }) => {
    const classes = rules.size ? (attribs.class?.split(/\s+/) ?? []) : [];
    const selectors = [name, ...classes.flatMap((one) => [`.${one}`, `${name}.${one}`]), `#${attribs.id}`];
    return Object.assign({}, ...selectors.map((selector) => rules.get(selector)), declarations(attribs.style ?? ""));
  };
}

function topLevelRules(css: string): [selectors: string, body: string][] {
  const rules: [string, string][] = [];
  let [depth, selectors, text] = [0, "", ""];
  for (const [token] of css.matchAll(/\/\*.*?(?:\*\/|$)|[^{}/]+|[{}/]/gs)) {
    if (token === "{" && depth++ === 0) selectors = text.replace(/<!--|-->/g, "");
    else if (token === "}" && depth > 0 && --depth === 0 && !selectors.includes("@")) rules.push([selectors, text]);
    if (token === "{" || token === "}") text = "";
    else if (!token.startsWith("/*")) text += token;
  }
  return rules;
}

function declarations(css: string): Style {
  const style: Style = {};
  for (const declaration of css.toLowerCase().split(";")) {
    const [property = "", value] = declaration.split(":", 2);
    if (value) style[property.trim()] = value.replace("!important", "").trim();
  }
  return style;
}

export function pixels(length: string | undefined): number | undefined {
  const [, number, unit] = /^([\d.]{1,12}) ?(px|pt)?$/.exec(length?.trim() ?? "") ?? [];
  return number === undefined ? undefined : Math.round(Number(number) * (unit === "pt" ? 4 / 3 : 1));
}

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

/** The ways in which mail hides its preview text, and its second copy for small screens. */
export function isConcealed({ attribs }: Element, style: Style): boolean {
  const collapsed = [style["max-height"], style.height, style["max-width"]].some((length) => pixels(length) === 0);
  return (
    attribs.hidden !== undefined ||
    style.display === "none" ||
    style.visibility === "hidden" ||
    style.opacity === "0" ||
    (collapsed && style.overflow === "hidden") ||
    (style.color === "transparent" && (pixels(style["font-size"]) ?? 16) <= 1)
  );
}

export function hasBorder(style: Style, side: "top" | "bottom"): boolean {
  const border = style[`border-${side}`] ?? style.border ?? "";
  return /solid|dotted|dashed|double/.test(border) && !/(?:^|\s)0(?:px)?(?:\s|$)|transparent/.test(border);
}
