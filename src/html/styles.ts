/** What styles say about an element, and above all whether it is hidden. */
import {
  classesAndIdOf,
  classOrIdOf,
  isCombinator,
  matches,
  type Rule,
  ruleFinder,
  type Sheet,
  sheetsIn,
} from "./sheets.ts";
import { type AnyNode, closest, type Element, elementsIn } from "./tree.ts";

export type Style = Record<string, string | undefined>;
export type StyleOf = (element: Element) => Style;

const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
const IMPORTANT = /!\s*important/;

/** Whether the element's own markup hides it. What is only transparent or flat, a page's script is about to show. */
export function isHidden({ attribs }: Element): boolean {
  return attribs.hidden !== undefined || (attribs.style !== undefined && HIDING_STYLE.test(attribs.style));
}

/** A mail has no scripts, so whatever hides its preview text or its copy for small screens does so permanently. */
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

/** The styles of a mail's elements, by the cascade. Media queries are not applied. */
export function styleReader(html: string): StyleOf {
  const rulesFor = ruleFinder(sheetsIn(html));
  return (element) => {
    const rules = rulesFor(element).filter(({ isConditional }) => !isConditional);
    const style = cascade(
      rules.filter((rule) => matches(rule, element)),
      element.attribs.style,
    );
    if (!rules.length || !isHiddenInMail(element, style) || closest(element, ({ name }) => name === "html"))
      return style;
    // A part that is parsed alone has lost its place in the mail, so a rule that asks for one may show it, but not hide it.
    const mayHold = (rule: Rule) =>
      rule.selector.some((token) => token.type === "pseudo" || isCombinator(token))
        ? !isHiddenInMail(element, cascade([rule]))
        : matches(rule, element);
    return cascade(rules.filter(mayHold), element.attribs.style);
  };
}

/**
 * What a page's own sheets hide by a lone class or id, where no other rule might show it again. Only `display` counts:
 * a class that sets `visibility` is waiting for a script to fade it in.
 */
export function hiddenBySheets(html: string): (element: Element) => boolean {
  const sheets = sheetsIn(html);
  // A page's sheets are large and seldom hide a part of an item, so they are parsed only for a name that they might.
  const hiding = sheets.flatMap(({ css }) => css.split("}")).filter((rule) => /display\s*:\s*none/i.test(rule));
  const suspects = new Set(
    hiding
      .join()
      .match(LONE_NAME)
      ?.map((name) => name.replaceAll("\\", "")),
  );
  let rulesFor: ReturnType<typeof ruleFinder> | undefined;
  return (element) => {
    if (!suspects.size || !classesAndIdOf(element).some((name) => suspects.has(name))) return false;
    rulesFor ??= ruleFinder(sheets.map(onlyDisplay));
    const isSure = ({ selector, isConditional }: Rule) =>
      !isConditional &&
      selector.length === 1 &&
      (classOrIdOf(selector[0]) || /^(?:tag|universal)$/.test(selector[0]?.type ?? ""));
    const rules = rulesFor(element);
    const mightShow = rules.some((rule) => !isSure(rule) && (cascade([rule]).display ?? "none") !== "none");
    return !mightShow && cascade(rules.filter(isSure), element.attribs.style).display === "none";
  };
}

/** Spares the parser the rules that plainly say nothing of `display`: whole ones, with no comment or string. */
function onlyDisplay({ css, isConditional }: Sheet): Sheet {
  const pieces = css.split("}").filter((piece) => /display|["'*]/i.test(piece) || piece.split("{").length !== 2);
  return { css: pieces.join("}"), isConditional };
}

const LONE_NAME = /[.#](?<=(?:^|[,;{/>])\s*.)(?:\\.|[\w\u0080-\uffff-])+(?=\s*[,{])/g;

/** The rules come weakest first. An inline style is stronger than all, and `!important` stronger still. */
function cascade(rules: readonly Rule[], inline = ""): Style {
  const [style, important]: [Style, Style] = [{}, {}];
  for (const { declarations } of rules)
    for (const each of declarations)
      (each.important ? important : style)[each.prop.toLowerCase()] = each.value.toLowerCase().trim();
  for (const declaration of inline.toLowerCase().split(";")) {
    const [property = "", value] = declaration.split(":", 2);
    if (value) (IMPORTANT.test(value) ? important : style)[property.trim()] = value.replace(IMPORTANT, "").trim();
  }
  return Object.assign(style, important);
}

export function pixels(length: string | undefined): number | undefined {
  const [, number, unit] = /^([\d.]{1,12}) ?(px|pt)?$/.exec(length?.trim() ?? "") ?? [];
  return number === undefined ? undefined : Math.round(Number(number) * (unit === "pt" ? 4 / 3 : 1));
}
