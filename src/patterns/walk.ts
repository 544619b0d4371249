import type { Pattern } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import { formatPlace } from "../model/place.ts";
import type { Context } from "./context.ts";
import { runField } from "./field.ts";
import { cutFrom, type Fragment, wholeOf } from "./fragment.ts";
import { findCuts, findMatches } from "./matchers/index.ts";
import type { Page } from "./page.ts";
import { handUp, openScope, type Scope, scopeNaming } from "./scope.ts";

interface Result {
  matched: boolean;
  items: Scope[];
  /** What was cut, which the item around a section loses too. */
  cuts: Fragment[];
}

/** The scopes that are the page's items. */
export function scopesOf(plan: readonly Pattern[], page: Page, context: Context): Scope[] {
  return runPatterns(plan, openScope({ fragment: wholeOf(page) }), context).items;
}

/** Runs sibling patterns on a scope, in order, and gives the scopes that are items. */
export function runPatterns(patterns: readonly Pattern[], scope: Scope, context: Context): Result {
  const results = patterns.map((pattern) => runPattern(pattern, scope, context));
  const items = results.flatMap((result) => result.items);
  if (patterns[0]) checkCount(items.length, patterns[0]);
  return { matched: results.some(({ matched }) => matched), items, cuts: results.flatMap(({ cuts }) => cuts) };
}

function runPattern(pattern: Pattern, scope: Scope, context: Context): Result {
  const plain = (matched: boolean): Result => ({ matched, items: [], cuts: [] });
  switch (pattern.kind) {
    case "field":
    case "next":
      return plain(runField(pattern, scope, context));
    case "follow":
      scope.follow = pattern;
      return plain(false);
    case "cut": {
      const cuts = findCuts(pattern, scope.fragment, context);
      context.tracer?.matched(pattern, cuts);
      scope.fragment = cutFrom(scope.fragment, cuts);
      return { ...plain(cuts.length > 0), cuts };
    }
    case "choose":
      for (const child of pattern.children) {
        const result = runPattern(child, scope, context);
        if (result.matched) return result;
      }
      return plain(false);
    case "section":
    case "item":
    case "watch":
      return runContainer(pattern, scope, context);
  }
}

function runContainer(pattern: Pattern, parent: Scope, context: Context): Result {
  const scopes: Scope[] = [];
  for (const match of findMatches(pattern, parent.fragment, context)) {
    // As for a field, a regex's group is what is watched.
    const own = pattern.kind === "watch" ? { ...match, fragment: match.value ?? match.fragment } : match;
    scopes.push({ ...openScope(own, pattern, parent), peers: scopes });
    if (pattern.kind !== "section") checkCount(scopes.length, pattern);
  }
  const fragments = scopes.map(({ fragment }) => fragment);
  context.tracer?.matched(pattern, fragments);

  if (pattern.kind === "item" && parent.fragment.page.vocabulary && !hasItem(pattern.children))
    for (const scope of scopes) suggestFields(scope, context);
  const results = scopes.map((scope) => ({ scope, ...runPatterns(pattern.children, scope, context) }));
  if (pattern.kind !== "section") {
    const items = results.flatMap(({ scope, items }) => (items.length > 0 ? items : [scope]));
    return { matched: items.length > 0, items, cuts: [] };
  }

  const seeksItems = hasItem(pattern.children);
  if (!seeksItems) for (const scope of scopes) handUp(scope, parent);
  const items = results.flatMap((result) => result.items);
  const cuts = results.flatMap((result) => result.cuts);
  parent.fragment = cutFrom(parent.fragment, cuts);
  const matched = seeksItems
    ? items.length > 0
    : results.some((result) => result.matched || pattern.children.length === 0);
  return { matched, items, cuts };
}

/** The fields that an XML record's children suggest. Any pattern overrides them, also one around the item. */
function suggestFields(scope: Scope, { guesses }: Context): void {
  for (const [name, value] of Object.entries(guesses.fieldsOfRecord(scope.fragment)))
    if (!scopeNaming(scope, name)) scope.values.set(name, value);
}

export function hasItem(patterns: readonly Pattern[]): boolean {
  return patterns.some(({ kind, children }) => kind === "item" || kind === "watch" || hasItem(children));
}

function checkCount(count: number, { place }: Pattern): void {
  if (count <= LIMITS.itemsPerDocument) return;
  const limit = LIMITS.itemsPerDocument.toLocaleString("en");
  throw new Error(
    place.line
      ? `the pattern at ${formatPlace(place)} finds more than the limit of ${limit} items in one document. Make it narrower.`
      : `it has more than the limit of ${limit} items. Use the address of a shorter list, or take a part of it with a <section> or an <item>.`,
  );
}
