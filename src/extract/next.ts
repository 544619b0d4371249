import { textOf } from "../html/text.ts";
import { closest, type Element, elementsIn } from "../html/tree.ts";
import { resolveUrl } from "../html/url.ts";
import type { Pattern } from "../model/index.ts";
import type { Context } from "../patterns/context.ts";
import { runField } from "../patterns/field.ts";
import { wholeOf } from "../patterns/fragment.ts";
import { jsonOf } from "../patterns/matchers/json.ts";
import { type Page, rootOf } from "../patterns/page.ts";
import { openScope } from "../patterns/scope.ts";
import { readSourceFeed } from "./feeds/index.ts";

const NEXT_WORDS =
  /^(?:next(?: page)?|older(?: posts| entries| articles)?|more|weiter|nächste(?: seite)?|ältere(?: beiträge)?|(?:page )?suivante?|siguiente|próxima|seguinte|successiv[ao]|volgende|nästa|następna|další|далее|следующая|sonraki|次へ|次のページ|下一页|下一頁|다음)$/i;

type JsonPage = { next?: unknown; next_url?: unknown; links?: { next?: unknown } };

/** The address of the page after this one. */
export function nextPage(page: Page, pattern: Pattern | undefined, context: Context): string | undefined {
  const written = pattern ? byPattern(page, pattern, context) : ownNextLink(page);
  return written ? resolveUrl(written, page.base) : undefined;
}

function byPattern(page: Page, pattern: Pattern, context: Context): string | undefined {
  const scope = openScope({ fragment: wholeOf(page) });
  const name = pattern.value ? "next" : "link";
  runField(pattern, scope, context, name);
  return scope.values.get(name);
}

function ownNextLink(page: Page): string | undefined {
  if (page.kind === "feed") return readSourceFeed(page).next;
  if (page.kind === "json") {
    const { next, next_url, links } = (jsonOf(wholeOf(page)) ?? {}) as JsonPage;
    return [next, next_url, links?.next].find(
      (url): url is string => typeof url === "string" && /^(?:https?:|[/?])/.test(url),
    );
  }
  const links = elementsIn([rootOf(page)], ({ attribs }) => /^(?!#|javascript:)./i.test(attribs.href ?? ""));
  const labelOf = (link: Element) =>
    (link.attribs["aria-label"] ?? textOf([link])).replace(/^[\s«‹←<]+|[\s»›→>.…]+$/g, "");
  const labelled = links.filter((link) => NEXT_WORDS.test(labelOf(link)));
  const isMarked = (link: Element) =>
    closest(
      link,
      (at) => (at === link || at === link.parent) && /(?:^|[\s_-])next(?:$|[\s_-])/i.test(at.attribs.class ?? ""),
    );
  const link =
    links.find(({ attribs }) => /\bnext\b/i.test(attribs.rel ?? "")) ??
    // "More" under every item leads to the item, and only one that stands alone leads on.
    labelled.findLast((each) => !/^(?:more|weiter)$/i.test(labelOf(each)) || labelled.length === 1) ??
    links.findLast((each) => isMarked(each) || /^[›>]$/.test(textOf([each])));
  return link?.attribs.href;
}
