import type { Document, Matcher, Pattern, Place, Structure } from "../model/index.ts";
import { withDescendants } from "../model/patterns.ts";
import { isWatch } from "../model/sources.ts";
import { hasItem } from "../patterns/walk.ts";

/** The place of a pattern that nobody wrote. Messages must not name it. */
const NOWHERE: Place = { file: "(implied)", line: 0, column: 0 };

/** The patterns with all that they imply spelled out: an item where there is none, and the matcher of one that has none. */
export function planFor(patterns: readonly Pattern[], document: Document): Pattern[] {
  const isSitemap = document.isXml && /<(?:urlset|sitemapindex)[\s>]/.test(document.text.slice(0, 4000));
  const list: Matcher = isSitemap ? { kind: "css", selector: "url, sitemap", untilNext: false } : { kind: "auto" };
  const complete = (pattern: Pattern): Pattern => ({
    ...pattern,
    matcher: pattern.matcher ?? (pattern.kind === "item" && !document.mail ? list : undefined),
    children: pattern.children.map(complete),
  });
  if (isWatch(patterns) && document.mail) return planFor([], document);
  return (hasItem(patterns) ? patterns : withItem(patterns, document)).map(complete);
}

function withItem(patterns: readonly Pattern[], document: Document): Pattern[] {
  const item = (children: readonly Pattern[]): Pattern => ({ kind: "item", place: NOWHERE, children: [...children] });
  if (document.kind === "feed") return [item(patterns)];
  const narrows = ({ kind, children }: Pattern): boolean =>
    kind === "section" || (kind === "choose" && children.some(narrows));
  const inside = (pattern: Pattern): Pattern => {
    if (!narrows(pattern)) return pattern;
    const children = pattern.kind === "choose" ? pattern.children.map(inside) : withItem(pattern.children, document);
    return { ...pattern, children };
  };
  if (patterns.some(narrows)) return patterns.map(inside);
  return [...patterns.filter(({ kind }) => kind === "cut"), item(patterns.filter(({ kind }) => kind !== "cut"))];
}

/** Whether the patterns work on both the text and the tree, so that the tree must know its places in the text. */
export function mixesTextAndTree(patterns: readonly Pattern[]): boolean {
  return (
    usesTree(patterns) &&
    (uses(patterns, "range", "regex") || withDescendants(patterns).some(({ kind }) => kind === "cut"))
  );
}

export function usesTree(patterns: readonly Pattern[]): boolean {
  return uses(patterns, "like", "css", "xpath", "auto") || isWatch(patterns);
}

export const matchersIn = (patterns: readonly Pattern[]) =>
  withDescendants(patterns).flatMap(({ matcher }) => matcher ?? []);

export function selectorsIn(patterns: readonly Pattern[]): string[] {
  return matchersIn(patterns).flatMap((matcher) => ("selector" in matcher ? matcher.selector : []));
}

export function uses(patterns: readonly Pattern[], ...kinds: Matcher["kind"][]): boolean {
  return matchersIn(patterns).some(({ kind }) => kinds.includes(kind));
}

/** Whether all its items are those of one list that is detected on the whole page. */
export function isOneAutoItem(plan: readonly Pattern[]): boolean {
  const [only, other] = withDescendants(plan).filter(({ kind }) => kind === "item");
  return only?.matcher?.kind === "auto" && !other && plan.includes(only);
}

/** Patterns that take a structure's members as items. What inference cannot replace is kept from the old ones. */
export function patternsFor({ css, untilNext }: Structure, old: readonly Pattern[]): Pattern[] {
  const items = withDescendants(old).filter(({ kind }) => kind === "item");
  const isInferred = ({ name = "" }: Pattern) => ["title", "link", "date", "description", "image"].includes(name);
  const kept = (items.at(-1)?.children ?? old).filter(
    (child) => ["follow", "cut", "field"].includes(child.kind) && !isInferred(child),
  );
  const matcher: Matcher = { kind: "css", selector: css, untilNext };
  return [{ kind: "item", place: items[0]?.place ?? NOWHERE, matcher, children: kept }];
}
