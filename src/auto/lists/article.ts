/** Tells the lists in and around one article from the list of a listing page. */
import { textOf } from "../../html/text.ts";
import { closest, firstElement, isText } from "../../html/tree.ts";
import { type Block, commonAncestor, type Layout } from "../../layout/layout.ts";
import { declaredThings } from "./linked-data.ts";
import { isHeadline, mean, type Row } from "./rows.ts";
import type { Ranked } from "./signals.ts";

const AFTERTHOUGHT =
  /related|similar|\balso\b|more (?:from|like|stories)|read (?:more|next)|further reading|comments?\b|references|ähnlich|aussi|relacionad|correlat|相关|関連|관련/i;
/** Lengths of running text, in characters. */
const PARAGRAPH = 100;
const ARTICLE = 1000;

export function holdsArticle({ blocks }: Layout): boolean {
  return proseIn(blocks) >= ARTICLE / 2;
}

export function belongsToArticle(list: Ranked, page: Layout): boolean {
  return !list.paged && (isBesideArticle(list, page) || isPartOfText(list, page));
}

/** Related links, comments and references come with far more running text than a listing's introduction is. */
function isBesideArticle({ rows }: Ranked, page: Layout): boolean {
  const { blocks, title } = page;
  const [first, last] = [rows[0]?.run[0], rows.at(-1)?.run.at(-1)];
  if (!first || !last) return false;
  const parent = commonAncestor(first, last);
  // Text below a listing is for search engines; but an article goes on after a list in it, or follows a left sidebar.
  const isInText = proseIn(parent.parent?.children.filter(({ element }) => element.name === "p") ?? []) > 0;
  const goesOn = (title && title.start >= last.end) || (isInText && rows.every(({ pictured }) => !pictured));
  const prose = proseIn(blocks.slice(0, first.start)) + (goesOn ? proseIn(blocks.slice(last.end)) : 0);
  const text = rows.reduce((sum, row) => sum + Math.min(row.text, 150), 0);
  if (prose < ARTICLE / 2 || prose < text) return false;
  return saysArticle(first, page) || (prose >= ARTICLE * 1.5 && prose > text * 3 && rows.length < 10);
}

/** A text has sections and bullet points too. They show none of an item's marks, and only some of them have a link. */
function isPartOfText({ rows }: Ranked, { blocks }: Layout): boolean {
  const isMarked = ({ dated, priced, pictured, lead }: Row) =>
    dated || priced || pictured || (!!lead && isHeadline(lead));
  if (mean(rows, isMarked) > 0.5) return false;
  const prose = proseIn(blocks);
  if (prose < ARTICLE) return false;
  const own = rows
    .flatMap(({ run }) => run)
    .reduce((sum, { start, end }) => sum + proseIn(blocks.slice(start, end)), 0);
  const text = rows.reduce((sum, row) => sum + row.text, 0);
  return mean(rows, ({ leadWorth }) => leadWorth > 0.3) < 0.85 || prose - own > Math.max(ARTICLE, text * 3);
}

function saysArticle(list: Block, { region, scripts, title, blocks }: Layout): boolean {
  const article = title && closest(title.element, ({ name }) => name === "article");
  if (article && !closest(list.element, (element) => element === article)) return true;
  const heading = blocks.slice(0, list.start).findLast((block) => block.heading === block);
  if (heading && heading !== title && AFTERTHOUGHT.test(textOf([heading.element]))) return true;
  const [only, another] = declaredThings(scripts);
  if (only && !another && only.headline) return true;
  return !!firstElement([region.root], ({ attribs }) => attribs.property === "article:published_time");
}

function proseIn(blocks: Block[]): number {
  return blocks.reduce((sum, block) => sum + (block.margin || block.hidden ? 0 : paragraphLength(block)), 0);
}

function paragraphLength({ element, text, linkText, children }: Block): number {
  if (text < PARAGRAPH || !element.children.some(isText)) return 0;
  const own = children.reduce((rest, child) => rest - child.text, text);
  return own >= PARAGRAPH && linkText < text / 2 ? own : 0;
}
