/** Tells the lists in and around one article from the list of a listing page. */
import { textOf } from "../../html/text.ts";
import { closest, firstElement, isText } from "../../html/tree.ts";
import { type Block, commonAncestor, type Layout } from "../../layout/layout.ts";
import { type Features, scoreOf } from "../ranker.ts";
import { declaredThings } from "./linked-data.ts";
import { isHeadline, mean, type Row } from "./rows.ts";
import type { Ranked } from "./signals.ts";
import weights from "./weights.json" with { type: "json" };

const AFTERTHOUGHT =
  /related|similar|\balso\b|more (?:from|like|stories)|read (?:more|next)|further reading|comments?\b|references|ähnlich|aussi|relacionad|correlat|相关|関連|관련/i;
/** Lengths of running text, in characters. */
const PARAGRAPH = 100;
const ARTICLE = 1000;

export function holdsArticle({ blocks }: Layout): boolean {
  return proseIn(blocks) >= ARTICLE / 2;
}

export function belongsToArticle(list: Ranked, page: Layout): boolean {
  const features = articleFeatures(list, page);
  return !!features && scoreOf(features, weights.article) > 0;
}

/** What speaks for and against the list's being a text's sections, links or comments. Nothing, where there is no text. */
export function articleFeatures({ rows, paged }: Ranked, page: Layout): Features | undefined {
  const { blocks, title, scripts, region } = page;
  const [first, last] = [rows[0]?.run[0], rows.at(-1)?.run.at(-1)];
  if (!first || !last || !holdsArticle(page)) return undefined;
  const proseOf = (from: number, to?: number) => proseIn(blocks.slice(from, to));
  const text = rows.reduce((sum, row) => sum + Math.min(row.text, 150), 0);
  const own = rows.flatMap(({ run }) => run).reduce((sum, { start, end }) => sum + proseOf(start, end), 0);
  const [before, after] = [proseOf(0, first.start), proseOf(last.end)];
  const parent = commonAncestor(first, last);
  const paragraphs = [parent, parent.parent]
    .flatMap((block) => block?.children ?? [])
    .filter(({ element }) => element.name === "p");
  const article = title && closest(title.element, ({ name }) => name === "article");
  const heading = blocks.slice(0, first.start).findLast((block) => block.heading === block);
  const [only, another] = declaredThings(scripts);
  const isPublished =
    (!another && !!only?.headline) ||
    !!firstElement([region.root], ({ attribs }) => attribs.property === "article:published_time");
  const isApart = !!article && !closest(first.element, (element) => element === article);
  const isAfterText = before >= ARTICLE / 2 && before > text;
  const isFewAfterText = rows.length < 10 && before >= ARTICLE * 1.5 && before > text * 3;
  const isPost = ({ dated, lead, leadWorth }: Row) => dated || (!!lead && leadWorth > 0.3 && isHeadline(lead));
  return {
    bias: 1,
    published: +isPublished,
    paged: +paged,
    // Related links and comments come after far more running text than a listing's introduction is.
    textBefore: Math.log1p(before / text),
    fewAfterText: +isFewAfterText,
    afterPublished: +(isAfterText && isPublished),
    besideArticle: +(isAfterText && isApart),
    afterthought: +(isAfterText && !!heading && heading !== title && AFTERTHOUGHT.test(textOf([heading.element]))),
    // Text below a listing is for search engines; but an article follows a left sidebar, title and all.
    textAfter: Math.log1p(after / text),
    titleAfter: title && title.start >= last.end ? Math.log1p(after / text) : 0,
    // A text's sections and bullet points show none of an item's marks, and only some of them have a link.
    textWithin: Math.log1p(own / text) * (1 - mean(rows, isPost)),
    amongParagraphs: +(proseIn(paragraphs) > 0),
    linked: mean(rows, ({ leadWorth }) => leadWorth > 0.3),
    priced: mean(rows, ({ priced }) => priced),
    // Related posts have dates too.
    dated: isFewAfterText ? 0 : mean(rows, ({ dated }) => dated),
  };
}

function proseIn(blocks: Block[]): number {
  return blocks.reduce((sum, block) => sum + (block.margin || block.hidden ? 0 : paragraphLength(block)), 0);
}

function paragraphLength({ element, text, linkText, children }: Block): number {
  if (text < PARAGRAPH || !element.children.some(isText)) return 0;
  const own = children.reduce((rest, child) => rest - child.text, text);
  return own >= PARAGRAPH && linkText < text / 2 ? own : 0;
}
