import { decodeHTML } from "entities/decode";
import { lazy } from "../base/lazy.ts";
import { zoneNamed } from "../dates/zone.ts";
import { escapeAttribute } from "../html/escape.ts";
import { foldSpaces } from "../html/text.ts";
import { firstElement } from "../html/tree.ts";
import { resolveUrl } from "../html/url.ts";
import { OWN_FIELDS } from "../model/fields.ts";
import { splitHoles } from "../model/holes.ts";
import type { Pattern } from "../model/index.ts";
import { compileRegex } from "../model/regex.ts";
import type { Context } from "./context.ts";
import { cutFrom, derived, type Fragment, type Match, nodesOf, sourceOf } from "./fragment.ts";
import { findCuts, findMatches } from "./matchers/index.ts";
import { matchRegex } from "./matchers/regex.ts";
import { looksLikeHtml } from "./page.ts";
import { chainOf, type Scope, scopeNaming, setCaptures, setValue } from "./scope.ts";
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
  let { own, captures } = takenBy(name, match);
  for (const cut of field.children) own = cutFrom(own, findCuts(cut, own, context));

  if (field.attribute) {
    const text = firstElement(nodesOf(match.fragment), () => true)?.attribs[field.attribute.toLowerCase()];
    if (text === undefined) return undefined;
    own = derived(own, text, name === "description" && looksLikeHtml(text) ? "html" : "text");
  }
  if (field.narrow) {
    const subject = derived(own, readValue(name, own), name === "description" ? "html" : "text");
    const [narrowed] = matchRegex(subject, field.narrow);
    if (!narrowed) return undefined;
    const taken = takenBy(name, narrowed);
    own = taken.own;
    captures = { ...captures, ...taken.captures };
  }

  const isFound = field.matcher !== undefined || field.attribute !== undefined || field.value === undefined;
  const read = () =>
    field.format === "markdown" ? fromMarkdown(own, !field.matcher && !field.attribute) : readValue(name, own);
  const text = isFound ? read() : undefined;
  if (text === "" && field.value === undefined) return undefined;
  setCaptures(scope, captures);
  if (field.value === undefined) return text;
  const filled = fillHoles(field.value, (hole) => {
    const value = (hole === name ? text : undefined) ?? holeValue(hole, name, scope, context);
    if (value === undefined) context.tracer?.note(field, `$${hole}$ is not set by then`);
    return value;
  });
  return filled === undefined ? undefined : tidied(filled, name, scope);
}

/** The part of a match that is the field's own, and the captures that are for other fields. */
function takenBy(name: string, { fragment, value, captures = {} }: Match) {
  const others = Object.fromEntries(Object.entries(captures).filter(([key]) => key !== name));
  return { own: ownValue(captures, name) ?? value ?? fragment, captures: others };
}

/** A field may be named "constructor", which every object inherits. */
const ownValue = <Value>(values: Record<string, Value>, name: string) =>
  Object.hasOwn(values, name) ? values[name] : undefined;

function replaced(text: string, { replaces = [] }: Pattern, name: string, scope: Scope, context: Context): string {
  const result = replaces.reduce((before, { regex, with: template, place }) => {
    context.onPattern?.(place);
    return before.replace(compileRegex(regex, "m"), (...found) => {
      const groups: Record<string, string | undefined> = typeof found.at(-1) === "object" ? found.at(-1) : {};
      const valueFor = (hole: string) =>
        Object.hasOwn(groups, hole) ? groups[hole] : holeValue(hole, name, scope, context);
      return fillHoles(template, (hole) => valueFor(hole) ?? "") ?? "";
    });
  }, text);
  return tidied(result, name, scope);
}

/** The template with its holes filled, unless one has no value. */
function fillHoles(template: string, valueFor: (hole: string) => string | undefined): string | undefined {
  const pieces = splitHoles(template).map((piece) => (typeof piece === "string" ? piece : valueFor(piece.hole)));
  return pieces.includes(undefined) ? undefined : pieces.join("");
}

/** A field's value for a hole of the field `asker`: a description is HTML, and all others are text. */
function holeValue(name: string, asker: string, scope: Scope, context: Context): string | undefined {
  const value = lookUp(name, asker, scope, context);
  if (value === undefined || name === asker) return value;
  if (name === "description") return plainText(derived(scope.fragment, value, "html"));
  return asker === "description" ? escapeAttribute(value) : value;
}

function tidied(text: string, name: string, { fragment }: Scope): string {
  return name === "description" ? readValue(name, derived(fragment, text, "html")) : foldSpaces(text);
}

const marked = lazy<typeof import("marked")>("marked");

/** Markdown that stands in an element, or in a description that `wasRead` already, is first freed of the tags around it. */
function fromMarkdown(fragment: Fragment, wasRead: boolean): string {
  const source = sourceOf(fragment);
  const isMarkup = fragment.nodes || (wasRead && fragment.page.kind === "html");
  const withBreaks = source.replace(/<br\b[^>]*>/g, "\n").replaceAll("</p>", "\n\n");
  const text = isMarkup ? decodeHTML(withBreaks.replace(/<[^>]*>/g, "")) : source;
  return readValue("description", derived(fragment, marked().parse(text.trim(), { async: false }), "html"));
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
    scopeNaming(scope, name)?.values.get(name) ??
    builtIn(context, name) ??
    (item && ownValue(context.guesses.inferredFor(item, context), name)) ??
    (item && name === "description" ? readValue(name, item.fragment) : undefined);
  return value && URL_FIELDS.has(name) && name !== asker
    ? (resolveUrl(value, scope.fragment.page.base) ?? value)
    : value;
}

/** The holes that every template can use. */
function builtIn({ document: { url, mail }, now, timezone, values = {} }: Context, name: string): string | undefined {
  if (Object.hasOwn(values, name) && !OWN_FIELDS.includes(name)) return values[name];
  if (name === "url") return url;
  if (name === "subject") return mail?.subject;
  if (name === "from") return mail?.sender.name || mail?.sender.address;
  return name === "today" ? new Date(zoneNamed(timezone).wallTime(now)).toISOString().slice(0, 10) : undefined;
}
