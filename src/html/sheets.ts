/** A document's style sheets, as rules that can be looked up by element. */

import type { Selector } from "css-what";
import type { Declaration, Parser, Root } from "postcss";
import { groupBy } from "../base/groups.ts";
import { lazy } from "../base/lazy.ts";
import type { AnyNode, Element } from "./tree.ts";

const cssParser = lazy<Parser<Root>>("postcss-safe-parser");
const cssWhat = lazy<typeof import("css-what")>("css-what");
const cssSelect = lazy<typeof import("css-select")>("css-select");

type Test = (element: Element) => boolean;

export interface Sheet {
  css: string;
  /** It holds only on some screens, or without scripts. */
  isConditional: boolean;
}

export interface Rule {
  selector: Selector[];
  declarations: Declaration[];
  specificity: number;
  order: number;
  /** Its sheet is, or it stands in a media query or in another rule. */
  isConditional: boolean;
  test?: Test;
}

const SHEET_OR_INERT = /<!(?=--).*?(?:-->|$)|<(style|script|template|noscript)\b([^<>]*)>(.*?)(?:<\/\1|$)/gis;

/** Sheets are read from the source, since a document that is cut by its text need never be parsed. */
export function sheetsIn(html: string, isFallback = false): Sheet[] {
  if (!/<style/i.test(html)) return [];
  return [...html.matchAll(SHEET_OR_INERT)].flatMap(([, tag = "", attributes = "", css = ""]) => {
    if (/noscript/i.test(tag) && !isFallback) return sheetsIn(css, true);
    const isConditional = isFallback || /media\s*=\s*(?:["']?print|["'][^"']*\()/i.test(attributes);
    return /style/i.test(tag) ? { css, isConditional } : [];
  });
}

/** The rules that may apply to an element, weakest first. */
export function ruleFinder(sheets: readonly Sheet[]): (element: Element) => Rule[] {
  const rules: Rule[] = [];
  // Without `map: false`, a comment could name a file for the parser to read.
  for (const sheet of sheets)
    cssParser()(sheet.css.replace(/<!--|-->/g, ""), { map: false }).walkRules((rule) => {
      const declarations = rule.nodes.filter((node) => node.type === "decl");
      const isConditional = sheet.isConditional || rule.parent?.type !== "root";
      for (const selector of selectorsIn(rule.selector))
        rules.push({
          selector,
          declarations,
          specificity: specificityOf(selector),
          order: rules.length,
          isConditional,
        });
    });
  const byName = groupBy(rules, ({ selector }) => subjectOf(selector));
  return (element) =>
    ["*", element.name, ...classesAndIdOf(element)]
      .flatMap((name) => byName.get(name) ?? [])
      .sort((a, b) => a.specificity - b.specificity || a.order - b.order);
}

function selectorsIn(list: string): Selector[][] {
  try {
    return cssWhat().parse(list);
  } catch {
    return [];
  }
}

export const isCombinator = (token: Selector) => cssWhat().isTraversal(token);

/** With the tokens in the brackets of `:not()` and its like, in place of those. */
const unfolded = (selector: Selector[]): Selector[] =>
  selector.flatMap((token) =>
    token.type === "pseudo" && Array.isArray(token.data) ? unfolded(token.data.flat()) : token,
  );

/** The class or id that the token asks for, as a selector writes it. */
export function classOrIdOf(token: Selector | undefined): string | undefined {
  if (token?.type !== "attribute" || token.ignoreCase !== "quirks") return undefined;
  return (token.name === "id" ? "#" : ".") + token.value;
}

export function classesAndIdOf({ attribs }: Element): string[] {
  const classes = attribs.class?.split(/\s+/).map((name) => `.${name}`) ?? [];
  return attribs.id ? [...classes, `#${attribs.id}`] : classes;
}

/** A name that every element which the selector matches must have. */
function subjectOf(selector: Selector[]): string {
  const last = selector.slice(selector.findLastIndex(isCombinator) + 1);
  return last.map(classOrIdOf).find(Boolean) ?? (last[0]?.type === "tag" ? last[0].name.toLowerCase() : "*");
}

const WEIGHTS: Record<string, number> = { tag: 1, attribute: 1e3, pseudo: 1e3, id: 1e6 };

function specificityOf(selector: Selector[]): number {
  const kinds = unfolded(selector).map((token) => (classOrIdOf(token)?.startsWith("#") ? "id" : token.type));
  return kinds.reduce((sum, kind) => sum + (WEIGHTS[kind] ?? 0), 0);
}

export function matches(rule: Rule, element: Element): boolean {
  try {
    rule.test ??= compiled(rule.selector);
  } catch {
    // It names a pseudo-element, or a state such as `:focus`.
    rule.test = () => false;
  }
  return rule.test(element);
}

/** Each step remembers its answers, or `div div div …` would try every path through a mail's nested boxes. */
function compiled(selector: Selector[]): Test {
  const at = selector.findLastIndex(isCombinator);
  if (unfolded(selector.slice(at + 1)).some(isCombinator)) return () => false;
  if (at < 0) return cssSelect().compile<AnyNode, Element>([[...selector]]);
  const [test, known] = [compiled(selector.slice(0, at)), new Map<Element, boolean>()];
  const before = (element: Element) => known.get(element) ?? known.set(element, test(element)).get(element) === true;
  const step = [{ type: "pseudo", name: "before-step", data: null } as Selector, ...selector.slice(at)];
  return cssSelect().compile<AnyNode, Element>([step], { pseudos: { "before-step": before } });
}
