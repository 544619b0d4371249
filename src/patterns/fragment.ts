import type { Inference } from "../auto/fields/index.ts";
import { escapeText } from "../html/escape.ts";
import { parseFragment } from "../html/parse.ts";
import { toHtml } from "../html/serialize.ts";
import { markHidden } from "../html/styles.ts";
import { type ChildNode, isTag } from "../html/tree.ts";
import type { Fields, RememberedList, Span } from "../model/index.ts";
import { clip, spanOf } from "./clip.ts";
import { looksLikeHtml, type Page, rootOf } from "./page.ts";
import { textAt, within, without } from "./spans.ts";

/** A part of a page: ranges of its text, nodes of its tree, or, on a located page, both. */
export interface Fragment {
  page: Page;
  spans?: Span[];
  nodes?: ChildNode[];
  /** It is the whole page, uncut. */
  isWhole?: boolean;
  /** It is this value of a JSON document. */
  json?: unknown;
  /** It is a JSON document's number, boolean or plain string. */
  isScalar?: boolean;
  /** Where a mail's story stands in the document, since its text is rewritten. Only traces use it. */
  origin?: Span[];
  /** What was inferred from it. A `WeakMap` would keep the whole tree alive until the next full collection. */
  inference?: Inference;
}

/** What a matcher finds. */
export interface Match {
  fragment: Fragment;
  /** Named groups and holes. */
  captures?: Record<string, Fragment>;
  /** What a field takes, where that is not the whole fragment. */
  value?: Fragment;
  /** Fields that come with it, as an entry's do. */
  fields?: Fields;
  /** The list in which `auto` found it, and whether a better list has joined it just now. */
  chosen?: { list: RememberedList; isJoined?: boolean };
}

export function wholeOf(page: Page): Fragment {
  return { page, spans: [{ start: 0, end: page.text.length }], isWhole: true };
}

/** A text that came out of a fragment, such as an attribute's value, as a fragment of its own. */
export function derived({ page }: Fragment, text: string, kind: Page["kind"] = "text"): Fragment {
  return wholeOf({ kind, text, base: page.base, located: page.located, styleOf: page.styleOf });
}

/** Nodes that were found in a fragment, as a fragment. */
export function fragmentOf(parent: Fragment, nodes: ChildNode[]): Fragment {
  const span = parent.page.located ? spanOf(nodes) : undefined;
  return { page: parent.page, nodes, spans: span && within(parent.spans ?? [], span.start, span.end) };
}

/** The fragment as it is written. */
export function sourceOf({ page, spans, nodes }: Fragment): string {
  return spans ? textAt(page.text, spans) : toHtml(nodes ?? []);
}

/** The fragment's nodes, for reading. A slice is parsed alone, which spares parsing the page. */
export function nodesOf(fragment: Fragment): ChildNode[] {
  const { page, spans = [], nodes, isWhole } = fragment;
  if (nodes) return nodes;
  if (isWhole && /<(?:html|body)\b/i.test(page.text)) return rootOf(page).children;
  const parsed = parseFragment(tagOpenAt(page.text, spans) + sourceOf(fragment));
  if (page.styleOf) markHidden(parsed, page.styleOf);
  if (page.isRtl) for (const node of parsed) if (isTag(node)) node.attribs.dir ??= "rtl";
  return parsed;
}

/** Where a slice begins inside a tag and leaves it, the part of that tag that stands before it. */
function tagOpenAt(text: string, spans: readonly Span[]): string {
  const { start = 0, end = 0 } = spans[0] ?? {};
  if (!/^[^<]*>/.test(text.slice(start, end))) return "";
  return /<[a-z][^<>]*$/i.exec(text.slice(Math.max(0, start - 2000), start))?.[0] ?? "";
}

/** The fragment with its nodes, for matching: they keep their place in the page. */
export function treeOf(fragment: Fragment): Fragment & { nodes: ChildNode[] } {
  const { page, spans = [], isWhole } = fragment;
  if (fragment.nodes) return { ...fragment, nodes: fragment.nodes };
  if ((page.kind === "text" && !page.vocabulary) || page.kind === "json") {
    const text = sourceOf(fragment);
    return treeOf(derived(fragment, looksLikeHtml(text) ? text : escapeText(text).replaceAll("\n", "<br>"), "html"));
  }
  if (isWhole) return { ...fragment, nodes: rootOf(page).children };
  const nodes = clip(page, spans);
  // HTML that a regex found inside a script or a comment has no elements in the page's tree.
  const isInert = !nodes.some(isTag) && /<[a-z]/i.test(sourceOf(fragment));
  return isInert ? treeOf(derived(fragment, sourceOf(fragment), "html")) : { ...fragment, nodes };
}

export function cutFrom(fragment: Fragment, cuts: readonly Fragment[]): Fragment {
  const { page } = fragment;
  const removed = cuts.flatMap((cut) => (cut.page === page ? (cut.spans ?? []) : []));
  if (removed.length === 0) return fragment;
  const spans = without(fragment.spans ?? [], removed);
  return { page, spans, nodes: fragment.nodes && clip(page, spans) };
}
