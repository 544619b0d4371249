/** What styles say about an element, and above all whether it is hidden. */
import { type AnyNode, type Element, elementsIn } from "./tree.ts";

export type Style = Record<string, string | undefined>;
export type StyleOf = (element: Element) => Style;

const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;

/** Whether the element's own markup hides it. What is only transparent or flat, a page's script is about to show. */
export function isHidden({ attribs }: Element): boolean {
  return attribs.hidden !== undefined || (attribs.style !== undefined && HIDING_STYLE.test(attribs.style));
}

/** A mail has no scripts, so every way to hide its preview text, or its copy for small screens, is for good. */
export function isHiddenInMail({ name, attribs }: Element, style: Style): boolean {
  if (name === "html" || name === "body") return false;
  const isFlat = [style["max-height"], style.height, style["max-width"]].some((length) => pixels(length) === 0);
  return (
    attribs.hidden !== undefined ||
    style.display === "none" ||
    style.visibility === "hidden" ||
    style.opacity === "0" ||
    (isFlat && style.overflow === "hidden") ||
    (style.color === "transparent" && (pixels(style["font-size"]) ?? 16) <= 1)
  );
}

/** Writes into the markup what a mail's styles hide, so that `isHidden` knows it wherever the nodes go. */
export function markHidden(nodes: readonly AnyNode[], styleOf: StyleOf): void {
  for (const { attribs } of elementsIn(nodes, (each) => isHiddenInMail(each, styleOf(each)))) attribs.hidden = "";
}

/** The style of what a description leaves out. It is not hidden from rules and scripts, and cleaning drops it. */
export const LEFT_OUT = "max-height:0;overflow:hidden";

/** The styles of a mail's elements. Mail is mostly styled inline, so of its sheets only the simplest rules are read. */
export function styleReader(html: string): StyleOf {
  const rules = new Map<string, Style>();
  for (const { selectors, body } of rulesIn(html).filter(({ isConditional }) => !isConditional)) {
    const style = declarations(body);
    for (const selector of selectorsIn(selectors)) rules.set(selector, { ...rules.get(selector), ...style });
  }
  return (element) => {
    const { name, attribs } = element;
    const selectors = rules.size ? [name, ...namesOf(element).flatMap((one) => [one, name + one])] : [];
    return Object.assign({}, ...selectors.map((selector) => rules.get(selector)), declarations(attribs.style ?? ""));
  };
}

const NAME = /[.#](?:\\.|[\w\u0080-\uffff-])+/g;

/**
 * What a page's own sheets hide by a lone class or id, where no other rule might show it again. Only `display` counts:
 * a class that sets `visibility` is waiting for a script to fade it in.
 */
export function hiddenBySheets(html: string): (element: Element) => boolean {
  // For each name, the rank of the strongest rule that hides it, and of the strongest that shows it.
  const [hides, shows] = [new Map<string, number>(), new Map<string, number>()];
  for (const [place, { selectors, body, isConditional }] of rulesIn(html).entries()) {
    const display = /display/i.test(body) && declarations(body).display;
    for (const selector of display ? selectorsIn(selectors) : []) {
      const subject = selector.split(/[\s>+~]/).at(-1) ?? "";
      const [written = /^\w+/.exec(subject)?.[0].toLowerCase() ?? "*"] = subject.match(NAME) ?? [];
      const name = written.replaceAll("\\", "");
      const isSimple = selector === written && !isConditional;
      // A lone tag yields to any class.
      if (selector === written && !/^[.#]/.test(name)) continue;
      if (display === "none" && isSimple) hides.set(name, place);
      const rank = isSimple && name[0] === "." && !body.includes("!") ? place : Number.POSITIVE_INFINITY;
      if (display !== "none") shows.set(name, Math.max(rank, shows.get(name) ?? 0));
    }
  }
  return (element) => {
    const names = hides.size ? namesOf(element) : [];
    if (!names.some((name) => hides.has(name)) || declarations(element.attribs.style ?? "").display) return false;
    const best = (ranks: Map<string, number>) =>
      [...names, element.name, "*"].reduce((most, name) => Math.max(most, ranks.get(name) ?? -1), -1);
    return best(hides) > best(shows);
  };
}

/** Its classes and its id, as selectors write them. */
function namesOf({ attribs }: Element): string[] {
  const classes = attribs.class?.split(/\s+/).map((name) => `.${name}`) ?? [];
  return attribs.id ? [...classes, `#${attribs.id}`] : classes;
}

interface Rule {
  selectors: string;
  body: string;
  /** It holds only on some screens, without scripts, or within another rule. */
  isConditional: boolean;
}

const SHEET_OR_INERT = /<!(?=--).*?(?:-->|$)|<(style|script|template|noscript)\b([^<>]*)>(.*?)(?:<\/\1|$)/gis;

/** Sheets are read from the source, since a document that is cut by its text need never be parsed. */
function rulesIn(html: string, isFallback = false): Rule[] {
  if (!/<style/i.test(html)) return [];
  return [...html.matchAll(SHEET_OR_INERT)].flatMap(([, tag = "", attributes = "", content = ""]) => {
    if (/noscript/i.test(tag) && !isFallback) return rulesIn(content, true);
    const isConditional = isFallback || /media\s*=\s*(?:["']?print|["'][^"']*\()/i.test(attributes);
    return /style/i.test(tag) ? rulesOfSheet(content, isConditional) : [];
  });
}

function rulesOfSheet(css: string, isConditional: boolean): Rule[] {
  const rules: Rule[] = [];
  const open: string[] = [];
  let text = "";
  for (const [token] of css.matchAll(/\/\*.*?(?:\*\/|$)|[^{}/]+|[{}/]/gs)) {
    if (token === "{") open.push(text.slice(text.lastIndexOf(";") + 1));
    const selectors = token === "}" && open.pop();
    if (selectors && !selectors.includes("@"))
      rules.push({ selectors, body: text, isConditional: isConditional || open.length > 0 });
    if (token === "{" || token === "}") text = "";
    else if (!token.startsWith("/*")) text += token;
  }
  return rules;
}

/** What stands in brackets is emptied, since its commas and names are not the selector's own. */
function selectorsIn(list: string): string[] {
  const bare = list.replace(/<!--|-->/g, "").replace(/\((?:[^()]|\([^()]*\))*\)|\[[^[\]]*\]/g, "()");
  return bare.split(",").map((selector) => selector.trim());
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
