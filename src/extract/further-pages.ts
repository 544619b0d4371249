/** The further pages of one article. Blogs mark their next post with `rel="next"` too, so that alone shows nothing. */
import { foldSpaces, textOf, wordsOf } from "../html/text.ts";
import { type Element, elementsIn, firstElement } from "../html/tree.ts";
import { isTrackingParameter, resolveUrl } from "../html/url.ts";
import { type Page, rootOf } from "../patterns/page.ts";

export interface FurtherPage {
  url: string;
  /** Of the pages before it. */
  urls: string[];
  /** What the first page is called. They must agree where the URL does not show that both are one article. */
  names?: Names;
}

type Names = Record<"title" | "heading", string>;

const NEXT_PAGE =
  /^(?:(?:continue[d ]+(?:on|to) (?:the )?)?next page|nächste seite|page suivante|página siguiente|próxima página|pagina successiva|volgende pagina|nästa sida|następna strona|следующая страница|次のページ|下一页|下一頁|다음 페이지)(?:$|:)/i;
const PAGE = "(?:page[ds]?|pg|seite|p[aá]gina|strona)";
const NUMBER_IN_NAME = new RegExp(String.raw`\b${PAGE} \d+(?: (?:of|von|sur|de) \d+|/\d+)?|\(\d+/\d+\)`, "gi");
const FIRST_PAGE = new RegExp(`[/?&,_-]${PAGE}[=/_-]?1(?!\\d)`, "i");

export function furtherPageOf(page: Page, url: string, before: FurtherPage | undefined): FurtherPage | undefined {
  const urls = [...(before?.urls ?? []), withoutHash(url)];
  const [first = url] = urls;
  const number = urls.length + 1;
  const origin = URL.parse(first)?.origin;
  const links = elementsIn([rootOf(page)], isLink).flatMap((link) => {
    const target = withoutHash(resolveUrl(link.attribs.href ?? "", page.base) ?? "");
    return target.startsWith(`${origin}/`) && !urls.includes(target) ? [{ url: target, link }] : [];
  });
  const isNumbered = numberedAfter(first, number);
  const numbered = links.find(({ url, link }) => isNumbered(url, link));
  if (numbered) return { url: numbered.url, urls };
  const labelled = links.find(({ url, link }) => NEXT_PAGE.test(labelOf(link)) && !/comment|cpage=/i.test(url));
  return labelled && { url: labelled.url, urls, names: before?.names ?? namesOf(page) };
}

export function continues(page: Page, { names }: FurtherPage): boolean {
  if (!names) return true;
  const { title, heading } = namesOf(page);
  return title === names.title && (!heading || heading === names.heading);
}

/** A test for links to the first page's own URL with a page's number added: `story/2/`, `story?page=2`, `story_2.html`. */
function numberedAfter(first: string, number: number): (url: string, link: Element) => boolean {
  const own = splitUrl(first.replace(FIRST_PAGE, (found) => (found[0] === "?" ? "?" : "")));
  const named = new RegExp(`^[/?,_-]${PAGE}[=/_-]?${number}$`, "i");
  const bare = new RegExp(`^(?:[/,_-]p?|\\?p=)${number}$`);
  return (url, link) => {
    const { path, query } = splitUrl(url);
    if (!path.startsWith(own.path)) return false;
    const added =
      path.slice(own.path.length) + query.flatMap((pair) => (own.query.includes(pair) ? [] : `?${pair}`)).join("");
    // Parameters that name the article must stay, but those that tell where its reader came from need not.
    if (own.query.some((pair) => !query.includes(pair) && !isTrackingParameter(pair.split("=")[0] ?? ""))) return false;
    if (named.test(added)) return true;
    if (!bare.test(added)) return false;
    // `story-2` is also what a second post of the same name is called.
    const label = labelOf(link);
    const isNumber = label.replace(new RegExp(`^${PAGE} ?`, "i"), "") === `${number}`;
    return isNumber || NEXT_PAGE.test(label) || (added[0] === "/" && /\bnext\b/i.test(link.attribs.rel ?? label));
  };
}

function splitUrl(url: string): { path: string; query: string[] } {
  const [path = "", query = ""] = url.split("?");
  return { path: path.replace(/(?:\.s?html?|\.php|\.aspx?|\/)$/i, ""), query: query.split("&").filter(Boolean) };
}

function isLink({ name, attribs }: Element): boolean {
  return attribs.href !== undefined && (name === "a" || (name === "link" && attribs.rel === "next"));
}

function labelOf(link: Element): string {
  return (link.attribs["aria-label"] ?? textOf([link])).slice(0, 100).replace(/[\s»›→>.…]+$/, "");
}

function namesOf(page: Page): Names {
  const nameIn = (tag: string) => {
    const found = firstElement([rootOf(page)], ({ name }) => name === tag);
    return foldSpaces(wordsOf(textOf(found ? [found] : []).replace(NUMBER_IN_NAME, "")).replace(/\p{S}/gu, ""));
  };
  return { title: nameIn("title"), heading: nameIn("h1") };
}

const withoutHash = (url: string) => url.replace(/\??#.*|\?$/, "");
