import { inferFields } from "../auto/fields/index.ts";
import { parseFragment } from "../html/parse.ts";
import { plainTextToHtml } from "../html/plain-text.ts";
import { foldSpaces, shorten } from "../html/text.ts";
import { type ChildNode, firstElement } from "../html/tree.ts";
import { isWebUrl } from "../html/url.ts";
import { type Context, inferContext } from "./context.ts";
import { type Fragment, nodesOf, sourceOf } from "./fragment.ts";
import { inferFromJson } from "./json-items.ts";
import { isWholeMail, type Scope } from "./scope.ts";
import { readValue } from "./values.ts";

type Inferred = Record<string, string | undefined>;

const known = new WeakMap<Fragment, Inferred>();
const asked = new WeakSet<Scope[]>();

/** The fields that a scope's fragment suggests. Its peers are read along with it, since they vote on what is each one's own. */
export function inferredFor(scope: Scope, context: Context): Inferred {
  const { fragment, isGiven } = scope;
  const { mail } = context.document;
  if (isGiven) return {};
  if (mail && isWholeMail(scope, context)) return { title: mail.subject };
  if (fragment.page.kind === "json") {
    return Object.fromEntries(
      Object.entries(inferFromJson(fragment)).map(([name, part]) => [name, readValue(name, part)]),
    );
  }
  if (!known.has(fragment)) {
    // After a cut, asking all the peers again for each of them would take quadratic time.
    const isFirst = scope.peers.length > 0 && !asked.has(scope.peers);
    asked.add(scope.peers);
    const fragments = isFirst ? scope.peers.map((peer) => peer.fragment) : [fragment];
    const members = fragments.map(memberOf);
    const all = inferFields(members, inferContext(context, fragment.page.base));
    for (const [index, each] of fragments.entries())
      known.set(each, { ...all[index], ...(each.page.kind === "text" && byPlace(each, members[index] ?? [])) });
  }
  return known.get(fragment) ?? {};
}

function memberOf(fragment: Fragment) {
  const { page, nodes } = fragment;
  return page.kind === "text" && !nodes
    ? parseFragment(plainTextToHtml(sourceOf(fragment), page.text))
    : nodesOf(fragment);
}

/** In plain text nothing marks a title or a link but its place: they are the first line, and the first address. */
function byPlace(fragment: Fragment, nodes: ChildNode[]): Inferred {
  const link = firstElement(nodes, ({ attribs }) => isWebUrl(attribs.href))?.attribs.href;
  const line = sourceOf(fragment)
    .split("\n")
    .map((text) => text.replace(/<?https?:\/\/\S+|\[\d+\]/g, ""))
    .find((text) => /[\p{L}\p{N}]/u.test(text));
  return { link, title: line && shorten(foldSpaces(line).replace(/^[-=*#•>_ ]+|[-=*#_: ]+$/g, ""), 200) };
}
