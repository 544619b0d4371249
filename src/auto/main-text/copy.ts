/** The chosen lines as a tree: with their pictures and the markup that means something, and without the page's layout. */

import { isNoscriptTwin } from "../../html/images.ts";
import { changeOf, languageOf } from "../../html/language.ts";
import { type AnyNode, BLOCKS, type ChildNode, element, isTag, names } from "../../html/tree.ts";
import { Hint, hintsOf } from "../../layout/hints.ts";
import type { Block } from "../../layout/layout.ts";
import { nodesIn } from "../../layout/line.ts";
import type { PageLine } from "../../layout/page-lines.ts";
import { type PageText, totals } from "./features.ts";

const MEANINGFUL =
  names(`p h1 h2 h3 h4 h5 h6 a figure figcaption ul ol li dl dt dd blockquote pre code kbd samp b strong
  i em u s del ins sub sup small mark q cite abbr time ruby rt rp table caption thead tbody tfoot tr th td`);
const SMALLEST_PICTURE = 100;

export function copyLines(page: PageText, lines: readonly PageLine[]): ChildNode[] {
  const kept = new Set([...lines, ...picturesAmong(page, lines)].flatMap(nodesIn));
  const holders = new Set<AnyNode>();
  for (const node of kept) for (let at = node.parent; at && !holders.has(at); at = at.parent) holders.add(at);

  function copy(node: ChildNode): ChildNode[] {
    if (kept.has(node)) return [node];
    if (!holders.has(node) || !isTag(node) || isNoscriptTwin(node)) return [];
    const { name } = node;
    const parts = node.children.map(copy);
    if (parts.every((part) => part.length === 0)) return [];
    const children = node.children.flatMap((child, at) => {
      if (parts[at]?.length || !isTag(child)) return parts[at] ?? [];
      // A cell keeps the others in their columns, and a block parted the texts on its two sides.
      if (name === "tr") return [element(child.name)];
      return BLOCKS.has(child.name) && parts[at - 1]?.some((before) => !isTag(before)) ? [element("br")] : [];
    });
    if (MEANINGFUL.has(name)) {
      // What was chosen is shown, even if it is folded away until a click.
      const { hidden, style, ...attribs } = node.attribs;
      return [element(name, children, attribs)];
    }
    const isWrapper = children.every((child) => isTag(child) && BLOCKS.has(child.name));
    const isPage = name === "html" || name === "body";
    const language = isPage ? changeOf({}, languageOf(node)) : languageOf(node);
    if (language) return [element(isPage || BLOCKS.has(name) ? "div" : "span", children, language)];
    return BLOCKS.has(name) && !isWrapper ? [element("div", children)] : children;
  }
  // The root may have been put around nodes that keep their own parent.
  holders.add(page.layout.root.element);
  return copy(page.layout.root.element);
}

/** A picture belongs to the text if it stands next to it, or to its own caption, in a part that is mostly chosen. */
function picturesAmong({ layout, allLines }: PageText, lines: readonly PageLine[]): PageLine[] {
  const chosen = new Set(lines);
  const lengths = totals(layout, lines, ({ length }) => length);
  const isChosen = ({ start, text }: Block) => (lengths[start] ?? 0) > text / 2;
  const texts = allLines.filter(({ length }) => length > 0);
  let textsBefore = 0;
  return allLines.filter((line) => {
    const { block, length } = line;
    if (length > 0) textsBefore++;
    if (length > 0 || block.hidden || nodesIn(line).some(isIcon)) return false;
    const isNear = texts.slice(Math.max(0, textsBefore - 1), textsBefore + 2).some((line) => chosen.has(line));
    return isNear && (!block.margin || block.main) && isChosen(enclosing(block, 400));
  });
}

function isIcon(node: ChildNode): boolean {
  return (
    isTag(node) && ((hintsOf(node) & Hint.icon) > 0 || Number(node.attribs.width || Number.NaN) < SMALLEST_PICTURE)
  );
}

/** The block, or the nearest around it, that has at least this much text. */
function enclosing(block: Block, length: number): Block {
  let at = block;
  while (at.parent && at.text < length) at = at.parent;
  return at;
}
