import { decodeHTML } from "entities/decode";
import { lazy } from "../base/lazy.ts";
import { escapeAttribute } from "../html/escape.ts";
import { foldSpaces } from "../html/text.ts";
import { firstElement } from "../html/tree.ts";
import { resolveUrl } from "../html/url.ts";
import { splitHoles } from "../model/holes.ts";
import type { Pattern } from "../model/index.ts";
import { compileRegex } from "../model/regex.ts";
import { builtIn, type Context } from "./context.ts";
import { cutFrom, derived, type Fragment, type Match, nodesOf, sourceOf } from "./fragment.ts";
import { findMatches } from "./matchers/index.ts";
import { matchRegex } from "./matchers/regex.ts";
import { looksLikeHtml } from "./page.ts";
import { chainOf, type Scope, setCaptures, setValue } from "./scope.ts";
import { plainText, readValue, URL_FIELDS } from "./values.ts";

/** Runs a `<field>` on the scope, and says whether it matched. */
export function runField(field: Pattern, scope: Scope, context: Context, name = field.name ?? ""): boolean {
  const { matcher, attribute, value, format, join, replaces } = field;
  // With nothing but a format or a <replace>, a field works on the value that was found already.
  const from = field.from ?? ((format || replaces) && !matcher && !attribute && value === undefined ? name : undefined);
  if (scope.settled.has(name) && name !== "category" && from !== name) return true;

  const found: Fragment[] = [];
  let last: string | undefined;
  const subject = from ? fieldAsFragment(from, name, scope, context) : scope.fragment;
  for (const match of subject ? findMatches(field, subject, context) : []) {
    const own = resultOf(field, name, match, scope, context);
    if (own === undefined) continue;
    const text = replaces ? replaced(own, field, name, scope, context) : own;
    const result = last && join !== undefined && name !== "category" ? `${last}${text && join}${text}` : text;
    if (name === "category" && (from === name || value === "") && found.length === 0) scope.categories = [];
    setValue(scope, name, result);
    scope.settled.add(name);
    if (name === "date") scope.dateFormat = format;
    found.push(match.value ?? match.fragment);
    last = result;
    if (name !== "category" && join === undefined) break;
  }
  context.tracer?.matched(field, found, found.length === 1 ? last : undefined);
  return found.length > 0;
}

function resultOf(field: Pattern, name: string, match: Match, scope: Scope, context: Context): string | undefined {
  let { [name]: own = match.value ?? match.fragment, ...captures } = match.captures ?? {};
  for (const cut of field.children)
    own = cutFrom(
      own,
      Array.from(findMatches(cut, own, context), ({ fragment }) => fragment),
    );

  if (field.attribute) {
    const text = firstElement(nodesOf(match.fragment), () => true)?.attribs[field.attribute.toLowerCase()];
    if (text === undefined) return undefined;
    own = derived(own, text, name === "description" && looksLikeHtml(text) ? "html" : "text");
  }
  if (field.narrow) {
    const [narrowed] = matchRegex(derived(own, readValue(name, own), name === "description" ? "html" : "text"), {
      regex: field.narrow,
    });
    if (!narrowed) return undefined;
    const { [name]: named, ...more } = narrowed.captures ?? {};
    own = named ?? narrowed.value ?? narrowed.fragment;
    captures = { ...captures, ...more };
  }

  const isFound = field.matcher !== undefined || field.attribute !== undefined || field.value === undefined;
  const text = !isFound
    ? undefined
    : field.format === "markdown"
      ? fromMarkdown(own, !field.matcher && !field.attribute)
      : readValue(name, own);
  if (text === "" && field.value === undefined) return undefined;
  setCaptures(scope, captures);
  if (field.value === undefined) return text;
  return fillTemplate(field.value, name, scope.fragment, (hole) => {
    const value = (hole === name ? text : undefined) ?? lookUp(hole, name, scope, context);
    if (value === undefined) context.tracer?.note(field, `$${hole}$ is not set by then`);
    return value;
  });
}

function replaced(text: string, { replaces = [] }: Pattern, name: string, scope: Scope, context: Context): string {
  const isHtml = name === "description";
  const result = replaces.reduce((before, { regex, with: template, place }) => {
    context.onPattern?.(place);
    const pieces = splitHoles(template);
    return before.replace(compileRegex(regex, "m"), (...found) => {
      const groups: Record<string, string | undefined> = typeof found.at(-1) === "object" ? found.at(-1) : {};
      const fill = (hole: string) => {
        if (Object.hasOwn(groups, hole)) return groups[hole] ?? "";
        const value = lookUp(hole, name, scope, context) ?? "";
        return isHtml && hole !== name ? escapeAttribute(value) : value;
      };
      return pieces.map((piece) => (typeof piece === "string" ? piece : fill(piece.hole))).join("");
    });
  }, text);
  return isHtml ? readValue(name, derived(scope.fragment, result, "html")) : foldSpaces(result);
}

const marked = lazy<typeof import("marked")>("marked");

/** In an element, or in a description that `wasRead` already, it is what the tags hold. */
function fromMarkdown(fragment: Fragment, wasRead: boolean): string {
  const source = sourceOf(fragment);
  const isMarkup = fragment.nodes || (wasRead && fragment.page.kind === "html");
  const text = isMarkup
    ? decodeHTML(
        source
          .replace(/<br\b[^>]*>/g, "\n")
          .replaceAll("</p>", "\n\n")
          .replace(/<[^>]*>/g, ""),
      )
    : source;
  return readValue("description", derived(fragment, marked().parse(text.trim(), { async: false }), "html"));
}

function fillTemplate(
  template: string,
  name: string,
  around: Fragment,
  holeValue: (hole: string) => string | undefined,
): string | undefined {
  let text = "";
  for (const piece of splitHoles(template)) {
    const value = typeof piece === "string" ? piece : holeValue(piece.hole);
    if (value === undefined) return undefined;
    if (typeof piece === "string" || (piece.hole === "description") === (name === "description")) text += value;
    else text += name === "description" ? escapeAttribute(value) : plainText(derived(around, value, "html"));
  }
  return name === "description" ? readValue(name, derived(around, text, "html")) : foldSpaces(text);
}

function fieldAsFragment(name: string, asker: string, scope: Scope, context: Context): Fragment | undefined {
  const value = lookUp(name, asker, scope, context);
  return value === undefined ? undefined : derived(scope.fragment, value, name === "description" ? "html" : "text");
}

/** A field's value as the field `asker` sees it. A URL that is being built from itself is still as written. */
function lookUp(name: string, asker: string, scope: Scope, context: Context): string | undefined {
  const chain = chainOf(scope);
  if (name === "category") return chain.flatMap(({ categories }) => categories.at(-1) ?? [])[0];
  const item = chain.find(({ pattern }) => pattern?.kind === "item");
  const value =
    chain.find(({ values }) => values.has(name))?.values.get(name) ??
    builtIn(context, name) ??
    (item && context.guesses.inferredFor(item, context)[name]) ??
    (item && name === "description" ? readValue(name, item.fragment) : undefined);
  return value && URL_FIELDS.has(name) && name !== asker
    ? (resolveUrl(value, scope.fragment.page.base) ?? value)
    : value;
}
