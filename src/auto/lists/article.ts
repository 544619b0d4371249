/** Tells the lists in and around one article from the list of a listing page. */
import { closest, firstElement, isText } from "../../html/tree.ts";
import type { Block, Layout } from "../../layout/layout.ts";
import { isHeadline, type ListRow, mean } from "./rows.ts";
import type { Ranked } from "./signals.ts";

/** Lengths of running text, in characters. */
const PARAGRAPH = 100;
const ARTICLE = 500;

export function holdsArticle({ blocks }: Layout): boolean {
  return proseIn(blocks) >= ARTICLE;
}

/** Whether the list is a text's sections, links or comments. */
export function belongsToArticle({ rows, paged }: Ranked, page: Layout): boolean {
  const { blocks, title, region } = page;
  const [first, last] = [rows[0]?.run[0], rows.at(-1)?.run.at(-1)];
  if (!first || !last || paged || mean(rows, ({ priced }) => priced) > 0.5 || !holdsArticle(page)) return false;
  const text = rows.reduce((sum, row) => sum + Math.min(row.text, 150), 0);
  const [before, after] = [proseIn(blocks.slice(0, first.start)), proseIn(blocks.slice(last.end))];
  const article = title && closest(title.element, ({ name }) => name === "article");
  const isPublished = !!firstElement([region.root], ({ attribs }) => attribs.property === "article:published_time");
  const isApart = !!article && !closest(first.element, (element) => element === article);
  const isPost = ({ dated, lead, leadWorth }: ListRow) => dated || (!!lead && leadWorth > 0.3 && isHeadline(lead));

  // Related links and comments come after far more running text than a listing's introduction is.
  const longestIntroduction = isApart || isPublished ? Math.max(ARTICLE, text) : Math.max(ARTICLE * 3, text * 1.5);
  if (before > longestIntroduction) return true;
  // Text below a listing is for search engines; but an article follows a left sidebar, title and all.
  if (title && title.start >= last.end && after > text) return true;
  // A text's sections and bullet points have neither an item's date nor its linked headline.
  const within = proseIn(blocks.slice(first.start, last.end));
  const around = [first.parent, first.parent?.parent].flatMap((block) => block?.children ?? []);
  const isAmongText = proseIn(around.filter(({ element }) => element.name === "p")) > 0 || isPublished;
  return mean(rows, isPost) < 0.5 && before + within + after > text * (isAmongText ? 3 : 6);
}

function proseIn(blocks: Block[]): number {
  return blocks.reduce((sum, block) => sum + (block.margin || block.hidden ? 0 : paragraphLength(block)), 0);
}

function paragraphLength({ element, text, linkText, children }: Block): number {
  if (text < PARAGRAPH || !element.children.some(isText)) return 0;
  const own = children.reduce((rest, child) => rest - child.text, text);
  return own >= PARAGRAPH && linkText < text / 2 ? own : 0;
}
