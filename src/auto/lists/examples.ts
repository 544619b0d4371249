/** Finds known items and texts on a page again. */

import { textOf } from "../../html/text.ts";
import { isText } from "../../html/tree.ts";
import { canonicalLink, resolveUrl } from "../../html/url.ts";
import type { Block, Layout } from "../../layout/layout.ts";
import type { KnownItem } from "../../model/index.ts";
import type { Candidate } from "./candidates.ts";
import { byParent } from "./candidates.ts";
import { readRows, type Siblings } from "./rows.ts";
import { addressOf, shapeTest } from "./shapes.ts";

/** Shorter titles, such as "News", turn up in any menu. */
const SHORTEST_TITLE = 5;
const LONGEST_TITLE = 400;
const FEWEST_ALIKE = 5;

/** Letters and digits only, since a redesign may change case, quotes and spacing. */
export function gist(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "");
}

/** For each block that shows or holds an example, the first such example. */
export function examplesShown(examples: readonly KnownItem[], page: Layout): Map<Block, KnownItem> {
  const { base, url } = page.region;
  const byLink = new Map(examples.flatMap((example) => (example.link ? [[canonicalLink(example.link), example]] : [])));
  if (url) byLink.delete(canonicalLink(url));
  const byTitle = new Map(examples.map((example) => [gist(example.title ?? ""), example]));
  const titled = (text: string) => (text.length < SHORTEST_TITLE ? undefined : byTitle.get(gist(text) || " "));

  const seen = new Map<Block, KnownItem>();
  const note = (block: Block, example: KnownItem | undefined) => {
    for (let at: Block | undefined = block; example && at && !seen.has(at); at = at.parent) seen.set(at, example);
  };
  for (const { block, href } of page.links)
    note(block, byLink.get(canonicalLink(resolveUrl(href, base ?? url) ?? href)));
  for (const block of page.blocks) {
    const { element, text } = block;
    if (text > LONGEST_TITLE || seen.has(block)) continue;
    const own = element.children.flatMap((node) => (isText(node) && node.data.trim()) || []);
    const whole = own.length || block.heading === block || element.name === "a" ? textOf([element]) : "";
    const texts = [whole, ...own, element.attribs.title ?? "", element.attribs.alt ?? ""];
    note(block, texts.map(titled).find(Boolean));
  }
  return seen;
}

/** How many different examples the rows show, counting one for each row at most. */
export function countShown({ rows }: Candidate, seen: Map<Block, KnownItem>): number {
  return new Set(rows.flatMap(({ run }) => run.map((block) => seen.get(block)).find(Boolean) ?? [])).size;
}

/** The rows that belong with an example. Several that stand together, and lead to nothing like its neighbours, are another list. */
export function belongingWith(example: Block, rows: readonly Block[], page: Layout): Set<Block> {
  const families = byParent(rows.toSorted((a, b) => a.start - b.start));
  const addressesOf = (family: Block[]) =>
    readRows(
      family.map((row): Siblings => [row]),
      page,
    ).flatMap(({ lead }) => (lead ? addressOf(lead.href, page.region.base) : []));
  const own = addressesOf(families.find((family) => family.includes(example)) ?? []);
  const isShaped = shapeTest(own);
  const isApart = (family: Block[]) =>
    own.length >= FEWEST_ALIKE && family.length > 2 && !addressesOf(family).some(isShaped);
  return new Set(families.filter((family) => !isApart(family)).flat());
}

/** The blocks that show the text, and all that hold them, each before its parent. */
export function blocksShowing(text: string, { root }: Layout): Set<Block> {
  const wanted = gist(text);
  const found = new Set<Block>();
  const visit = (block: Block): boolean => {
    const { attribs } = block.element;
    const inChild = block.children.filter(visit).length > 0;
    const isNear = block.text < text.length * 4 + LONGEST_TITLE || block.longestText >= text.length;
    const shown = () => [textOf([block.element]), attribs.title, attribs.alt, attribs["aria-label"]].join(" ");
    const shows = inChild || (isNear && gist(shown()).includes(wanted));
    if (shows) found.add(block);
    return shows;
  };
  if (wanted) visit(root);
  return found;
}
