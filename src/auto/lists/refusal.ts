/** Whether a list is what its page is about, and not a menu or a part of an article; and what to say where none is. */

import { textOf } from "../../html/text.ts";
import { closest, type Element, firstElement, isRefreshTag, isText, names } from "../../html/tree.ts";
import { isLinkedData } from "../../layout/cues.ts";
import type { Block, Layout } from "../../layout/layout.ts";
import { isDatedOrPriced, isHeadline, type ListRow, mean, textLength } from "./rows.ts";
import { LEAST_MERIT, type Ranked } from "./signals.ts";
import { contentLength, EMPTY_PAGE, gateIn } from "./walls.ts";

/** "Issue 12" or "v2.1", but neither a page number nor "Red (12)". */
const NUMBERED = /^\p{L}[^()\d]{0,30}\d[^()]{0,30}$/u;
const ASIDES = names("aside nav footer");
/** Lengths of running text, in characters. */
const PARAGRAPH = 100;
const ARTICLE = 500;

/** Whether a subscriber could have meant this list. */
export function isSubscribable(list: Ranked, page: Layout): boolean {
  const { rows, merit } = list;
  const share = rows.length > 5 ? textLength(rows) / Math.max(1, contentLength(page)) : 0;
  if (mean(rows, ({ head }) => !!head.parent?.margin) > 0.5) {
    // Some sites do put their list in a header, or call its column a sidebar.
    const isAside = rows.some(({ head }) => closest(head.element, ({ name }) => ASIDES.has(name)));
    return (isAside ? merit >= 4 && share > 10 : merit >= 1.5 && share > 2) && !gateIn(page);
  }
  if (!holdsItems(list, page) || belongsToArticle(list, page)) return false;
  return ((list.paged || share > 0.5) && merit >= 1) || !gateIn(page);
}

function holdsItems({ rows, merit }: Ranked, { title }: Layout): boolean {
  const linked = mean(rows, ({ leadWorth }) => leadWorth > 0.3);
  if (rows.length < 3) return linked === 1 && merit >= LEAST_MERIT * 3;
  if (rows.every(({ head: { element, main }, lead, headed }) => element.name === "article" && main && headed && !lead))
    return true;
  // Without links, only dates or prices tell a changelog or a table of offers from the sections of a text.
  if (linked < 0.5) return mean(rows, isDatedOrPriced) > 0.6 && merit >= LEAST_MERIT / 4;
  const isNumbered = ({ lead }: ListRow) => !!lead && NUMBERED.test(textOf([lead.block.element]));
  if (merit >= LEAST_MERIT || rows.length < 5) return merit >= LEAST_MERIT;
  const isAnnounced = rows.every(({ head: { main, start } }) => main || (title && title.start < start));
  return (isAnnounced && merit >= LEAST_MERIT * 0.75) || mean(rows, isNumbered) > 0.8;
}

/** Whether the list is an article's sections, links or comments. */
function belongsToArticle({ rows, paged }: Ranked, page: Layout): boolean {
  const { blocks, title, region } = page;
  const first = rows[0]?.head;
  if (!first || paged || mean(rows, ({ priced }) => priced) > 0.5 || !holdsArticle(page)) return false;
  const text = rows.reduce((sum, row) => sum + Math.min(row.text, 150), 0);
  const article = title && closest(title.element, ({ name }) => name === "article");
  const isPublished = !!firstElement([region.root], ({ attribs }) => attribs.property === "article:published_time");
  const isApart = !!article && !closest(first.element, (element) => element === article);

  // Related links and comments come after far more running text than a listing's introduction is.
  const longestIntroduction = isApart || isPublished ? Math.max(ARTICLE, text) : Math.max(ARTICLE * 3, text * 1.5);
  if (proseIn(blocks.slice(0, first.start)) > longestIntroduction) return true;
  // A text's sections and bullet points have neither an item's date nor its linked headline.
  const isPost = ({ dated, lead, leadWorth }: ListRow) => dated || (!!lead && leadWorth > 0.3 && isHeadline(lead));
  const around = [first.parent, first.parent?.parent].flatMap((block) => block?.children ?? []);
  const isAmongText = proseIn(around.filter(({ element }) => element.name === "p")) > 0 || isPublished;
  return mean(rows, isPost) < 0.5 && proseIn(blocks) > text * (isAmongText ? 3 : 6);
}

export const holdsArticle = ({ blocks }: Layout) => proseIn(blocks) >= ARTICLE;

function proseIn(blocks: Block[]): number {
  return blocks.reduce((sum, block) => sum + (block.margin || block.hidden ? 0 : paragraphLength(block)), 0);
}

function paragraphLength({ element, text, linkText, children }: Block): number {
  if (text < PARAGRAPH || !element.children.some(isText)) return 0;
  const own = children.reduce((rest, child) => rest - child.text, text);
  return own >= PARAGRAPH && linkText < text / 2 ? own : 0;
}

export function whyNoList(page: Layout): string {
  const isEmptyWith = (test: (element: Element) => boolean) =>
    contentLength(page) < EMPTY_PAGE && firstElement([page.region.root], test);
  if (holdsArticle(page))
    return 'The page looks like one article, not a list. Use the address of the page that lists such articles, name the items with <item css="…"/>, or follow its changes with <watch/>.';
  if (isEmptyWith(isRefreshTag))
    return 'The page only waits, and then loads another or itself again. Use the address at which a browser ends up, or add render="true" and wait="…" to its <web>.';
  if (isEmptyWith((element) => element.name === "script" && !isLinkedData(element)))
    return page.region.boxes
      ? 'The page was still empty after its scripts ran. Add wait="…" with a selector of the list to its <web>.'
      : 'The page is empty until its scripts run. Add render="true" to its <web>.';
  return 'The page has no list, apart from its menus. If scripts load it, add render="true"; else run `infoscraper detect` with its address, and name the items with <item css="…"/>.';
}
