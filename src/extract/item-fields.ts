/** An item's fields as they are written: named on it or around it, or else inferred. */

import { inferDuration } from "../auto/fields/duration.ts";
import { resolveUrl } from "../html/url.ts";
import { senderOf } from "../model/fields.ts";
import type { Fields } from "../model/index.ts";
import type { Context } from "../patterns/context.ts";
import { chainOf, isWholeMail, type Scope } from "../patterns/scope.ts";
import { readValue, URL_FIELDS } from "../patterns/values.ts";
import { jsonFeedFields } from "./feeds/json-feed.ts";
import { inferenceOf, inferredFor } from "./inferred.ts";

/** The fields that patterns named, on the scope or around it. */
export function namedFields(scope: Scope): Fields {
  const fields: Fields = {};
  const chain = chainOf(scope).reverse();
  for (const each of chain)
    for (const [name, value] of each.values) if (name !== "id" || each === scope) fields[name] = value;
  return { ...fields, category: [...new Set(chain.flatMap(({ categories }) => categories))] };
}

export function dateFormatOf(scope: Scope): string | undefined {
  return chainOf(scope).find(({ values }) => values.has("date"))?.dateFormat;
}

export function allFields(scope: Scope, context: Context): Fields {
  const { fragment } = scope;
  const { mail } = context.document;
  const inferred = inferredFor(scope, context);
  // A date, name or picture in a story's text belongs to its subject, and not to the story.
  const { title, link } = inferred;
  const defaults = mail
    ? { title, link, author: mail.sender.name || mail.sender.address, sender: senderOf(mail) }
    : inferred;
  const fields: Fields = { title: undefined, link: undefined, ...defaults, ...namedFields(scope) };
  const isIssue = fragment.isWhole && isWholeMail(scope, context);
  if (fragment.page.kind !== "json" && !isIssue) fields.description ??= readValue("description", fragment);
  if (!fields.category?.length && !scope.settled.has("category"))
    fields.category = jsonFeedFields(fragment)?.category ?? fields.category;
  if (fields.enclosure && !scope.isGiven && !mail && fragment.page.kind === "html")
    fields.duration ??= inferDuration(inferenceOf(scope, "uncut", context).layout, fields.date)?.toString();
  // Apps prefer a podcast's own tags, which must not undo what a pattern has set.
  for (const name of ["title", "author", "image"])
    if (scope.settled.has(name) && !scope.settled.has(`itunes-${name}`)) delete fields[`itunes-${name}`];
  return withAbsoluteUrls(fields, fragment.page.base);
}

export function withAbsoluteUrls(fields: Fields, base: string | undefined): Fields {
  for (const name of URL_FIELDS) {
    const written = fields[name];
    if (typeof written !== "string" || !written) continue;
    const url = resolveUrl(written, base) ?? written;
    fields[name] = /^(?:javascript|vbscript|data|file|about|blob):/i.test(url) ? undefined : url;
  }
  return fields;
}
