import { type Inference, infer } from "../auto/fields/index.ts";
import { yearsAround } from "../auto/fields/surroundings.ts";
import { parseFragment } from "../html/parse.ts";
import { plainTextToHtml } from "../html/plain-text.ts";
import { foldSpaces, shorten } from "../html/text.ts";
import { type ChildNode, firstElement } from "../html/tree.ts";
import { isWebUrl } from "../html/url.ts";
import type { Fields } from "../model/index.ts";
import { type Context, inferContext } from "../patterns/context.ts";
import { type Fragment, nodesOf, sourceOf } from "../patterns/fragment.ts";
import { chainOf, isWholeMail, type Scope } from "../patterns/scope.ts";
import { readValue } from "../patterns/values.ts";
import { jsonFeedFields } from "./feeds/json-feed.ts";
import { inferFromJson } from "./json.ts";

type Suggested = Record<string, string | undefined>;

const asked = { fragment: new WeakSet<Scope[]>(), uncut: new WeakSet<Scope[]>() };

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
  if (!inferencesOn(fragment).has(fragment)) {
    // After a cut, asking all the peers again for each of them would take quadratic time.
    const isFirst = scope.peers.length > 0 && !asked[which].has(scope.peers);
    asked[which].add(scope.peers);
    const fragments = isFirst ? scope.peers.map((peer) => peer[which]) : [fragment];
    const { titled } = scope.chosen?.list ?? {};
    const all = infer(fragments.map(memberOf), { ...inferContext(context, fragment.page.base), titled });
    if (isFirst && which === "fragment" && fragment.page.kind !== "text") explain(all, scope, context);
    for (const [index, each] of fragments.entries()) {
      const inference = all[index] as Inference;
      if (each.page.kind === "text")
        Object.assign(inference.fields, byPlace(each, inference.layout.root.element.children));
      if (!inferencesOn(each).has(each)) inferencesOn(each).set(each, inference);
    }
  }
  return inferencesOn(fragment).get(fragment) as Inference;
}

/** The years that headings and links give to dates that have none. */
export function yearsOf(found: readonly { scope: Scope; fields: Fields }[], { document, language }: Context) {
  const lacking = found.filter(({ fields: { date } }) => date && !/\d{4}/.test(date));
  const members = lacking.map(({ scope }) => scope.uncut.nodes ?? []);
  const links = lacking.map(({ fields }) => fields.link);
  const years = yearsAround(members, links, { url: document.url, language });
  return new Map(lacking.map(({ scope }, index) => [scope, years[index]]));
}

function inferencesOn({ page }: Fragment): Map<object, Inference> {
  page.inferences ??= new Map();
  return page.inferences;
}

function explain(list: readonly Inference[], scope: Scope, { tracer, document }: Context): void {
  if (!tracer || !scope.pattern) return;
  for (const [name, election] of Object.entries(list[0]?.elections ?? {})) {
    const isTaught = name !== "date" && scope.chosen?.list.titled;
    const isNamed =
      isTaught || chainOf(scope).some(({ values }) => values.has(name)) || (name === "date" && document.mail);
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
