/** An item's fields as they are written: named on it or around it, or else inferred. */

import { inferDuration } from "../auto/fields/duration.ts";
import { type Inference, infer } from "../auto/fields/index.ts";
import { yearsAround } from "../auto/fields/surroundings.ts";
import { parseFragment } from "../html/parse.ts";
import { plainTextToHtml } from "../html/plain-text.ts";
import { foldSpaces, shorten } from "../html/text.ts";
import { type ChildNode, firstElement } from "../html/tree.ts";
import { isWebUrl } from "../html/url.ts";
import { senderOf } from "../model/fields.ts";
import type { Fields } from "../model/index.ts";
import type { Context } from "../patterns/context.ts";
import { type Fragment, nodesOf, sourceOf } from "../patterns/fragment.ts";
import { isWholeMail, namedFields, type Scope, scopeNaming } from "../patterns/scope.ts";
import { readValue, withAbsoluteUrls } from "../patterns/values.ts";
import { jsonFeedFields } from "./feeds/json-feed.ts";
import { inferFromJson } from "./json.ts";

type Suggested = Record<string, string | undefined>;

/** The lists of peers that have been inferred together. */
const asked = { fragment: new WeakSet<Scope[]>(), uncut: new WeakSet<Scope[]>() };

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

/** The fields that a scope's fragment suggests. Its peers are read along with it, since they vote on what is each one's own. */
export function inferredFor(scope: Scope, context: Context): Suggested {
  const { fragment, isGiven } = scope;
  const { mail } = context.document;
  if (isGiven) return {};
  if (mail && isWholeMail(scope, context)) return { title: mail.subject };
  if (fragment.page.kind === "json") {
    const byKeys = Object.entries(inferFromJson(fragment)).map(([name, part]) => [name, readValue(name, part)]);
    const byStandard = Object.entries(jsonFeedFields(fragment) ?? {}).filter(([name]) => name !== "category");
    return Object.fromEntries([...byKeys, ...byStandard]);
  }
  const { fields, layout, hasHeadline } = inferenceOf(scope, "fragment", context);
  if (fragment === scope.uncut || hasHeadline || mail || fragment.page.kind === "text") return { ...fields };
  // Cutting the title out of the description leaves it the title, with its link.
  const { title, link } = inferenceOf(scope, "uncut", context).fields;
  const squeezed = (text: string) => text.replaceAll(" ", "");
  const rest = squeezed(layout.runs.map(({ text }) => text).join(""));
  const isCutOut = title && !rest.includes(squeezed(title)) && !(fields.title && title.includes(fields.title));
  return isCutOut ? { ...fields, title, link: link ?? fields.link } : { ...fields };
}

/** What the scope's fragment gives, as it is now or before any cut. */
export function inferenceOf(scope: Scope, which: "fragment" | "uncut", context: Context): Inference {
  const fragment = scope[which];
  if (fragment.inference) return fragment.inference;
  // After a cut, asking all the peers again for each of them would take quadratic time.
  const isFirst = scope.peers.length > 0 && !asked[which].has(scope.peers);
  asked[which].add(scope.peers);
  const fragments = isFirst ? scope.peers.map((peer) => peer[which]) : [fragment];
  const { base, kind } = fragment.page;
  const { document, language } = context;
  const all = infer(fragments.map(memberOf), { base, url: document.url, language, titled: scope.chosen?.list.titled });
  if (isFirst && which === "fragment" && kind !== "text") explain(all, scope, context);
  for (const [index, each] of fragments.entries()) {
    const inference = all[index] as Inference;
    if (each.page.kind === "text")
      Object.assign(inference.fields, byPlace(each, inference.layout.root.element.children));
    each.inference ??= inference;
  }
  return all[fragments.indexOf(fragment)] as Inference;
}

/** The years that headings and links give to dates that have none. */
export function yearsOf(found: readonly { scope: Scope; fields: Fields }[], { document, language }: Context) {
  const lacking = found.filter(({ fields: { date } }) => date && !/\d{4}/.test(date));
  const members = lacking.map(({ scope }) => scope.uncut.nodes ?? []);
  const links = lacking.map(({ fields }) => fields.link);
  const years = yearsAround(members, links, { url: document.url, language });
  return new Map(lacking.map(({ scope }, index) => [scope, years[index]]));
}

function explain(list: readonly Inference[], scope: Scope, { tracer, document }: Context): void {
  if (!tracer || !scope.pattern) return;
  for (const [name, election] of Object.entries(list[0]?.elections ?? {})) {
    const isTaught = name !== "date" && scope.chosen?.list.titled;
    const isNamed = isTaught || scopeNaming(scope, name) || (name === "date" && document.mail);
    const reasons = isNamed ? undefined : election.reasons();
    if (reasons) tracer.note(scope.pattern, `inferred ${name}: ${reasons}`);
  }
}

function memberOf(fragment: Fragment) {
  const { page, nodes } = fragment;
  return page.kind === "text" && !nodes
    ? parseFragment(plainTextToHtml(sourceOf(fragment), page.text))
    : nodesOf(fragment);
}

/** In plain text nothing marks a title or a link but its place: they are the first line, and the first address. */
function byPlace(fragment: Fragment, nodes: readonly ChildNode[]): Suggested {
  const link = firstElement(nodes, ({ attribs }) => isWebUrl(attribs.href))?.attribs.href;
  const line = sourceOf(fragment)
    .split("\n")
    .map((text) => text.replace(/<?https?:\/\/\S+|\[\d+\]/g, ""))
    .find((text) => /[\p{L}\p{N}]/u.test(text));
  return { link, title: line && shorten(foldSpaces(line).replace(/^[-=*#•>_ ]+|[-=*#_: ]+$/g, ""), 200) };
}
