import type { Fields, Pattern } from "../model/index.ts";
import type { Context, Scope } from "./context.ts";
import type { Match } from "./fragment.ts";
import { readValue } from "./values.ts";

export type { Scope };

export function openScope({ fragment, captures, fields, chosen }: Match, pattern?: Pattern, parent?: Scope): Scope {
  const scope: Scope = {
    pattern,
    parent,
    fragment,
    uncut: fragment,
    peers: [],
    values: new Map(),
    categories: [],
    settled: new Set(),
    isGiven: fields !== undefined,
    chosen,
  };
  for (const [name, value] of Object.entries(fields ?? {})) {
    // A given description is the fragment, from which patterns may still cut.
    if (name !== "description") for (const each of [value ?? []].flat()) setValue(scope, name, each);
  }
  setCaptures(scope, captures);
  return scope;
}

export function setCaptures(scope: Scope, captures: Match["captures"]): void {
  for (const [name, held] of Object.entries(captures ?? {})) {
    const value = readValue(name, held);
    // An empty group still fills its hole in a template, but leaves a standard field to inference.
    if (!scope.settled.has(name) && (value || !INFERRED.includes(name))) setValue(scope, name, value);
  }
}

const INFERRED = ["title", "link", "description", "date", "author", "image", "enclosure"];

export function setValue(scope: Scope, name: string, value: string): void {
  if (name !== "category") scope.values.set(name, value);
  else if (value) scope.categories.push(value);
}

/** The scope and those around it, innermost first. */
export function chainOf(scope: Scope): Scope[] {
  return scope.parent ? [scope, ...chainOf(scope.parent)] : [scope];
}

/** The innermost of those scopes on which the field is set. */
export function scopeNaming(scope: Scope, name: string): Scope | undefined {
  return chainOf(scope).find(({ values }) => values.has(name));
}

export const dateFormatOf = (scope: Scope) => scopeNaming(scope, "date")?.dateFormat;

/** The fields that patterns named, on the scope or around it. */
export function namedFields(scope: Scope): Fields {
  const fields: Fields = {};
  const chain = chainOf(scope).reverse();
  for (const each of chain)
    for (const [name, value] of each.values) if (name !== "id" || each === scope) fields[name] = value;
  return { ...fields, category: [...new Set(chain.flatMap(({ categories }) => categories))] };
}

/** Hands a section's fields to the scope around it, where the first to set a field wins. */
export function handUp({ values, categories, dateFormat }: Scope, parent: Scope): void {
  for (const [name, value] of values) {
    if (parent.settled.has(name)) continue;
    parent.values.set(name, value);
    parent.settled.add(name);
    if (name === "date") parent.dateFormat = dateFormat;
  }
  parent.categories.push(...categories);
}

/** An item without a matcher makes one item of a mail. */
export function isWholeMail({ pattern }: Scope, { issue }: Context): boolean {
  return issue !== undefined && pattern?.kind === "item" && !pattern.matcher;
}
