import { parseFragment } from "../../html/parse.ts";
import { plainTextToHtml } from "../../html/plain-text.ts";
import { select } from "../../html/select.ts";
import { textOf } from "../../html/text.ts";
import { firstElement } from "../../html/tree.ts";
import { resolveUrl } from "../../html/url.ts";
import type { Document } from "../../model/index.ts";
import { openPage, type Page, rootOf } from "../../patterns/page.ts";
import { readSourceFeed } from "../feeds/index.ts";

export interface Link {
  text: string;
  href: string;
  url: string;
  type: "absolute" | "host-relative" | "relative";
  /** The page that it is on or, in a feed, the article. */
  page: string;
}

/** Every link of a document or, for a feed, of every article in it. */
export function linksOf(document: Document, name: string): Link[] {
  const page = openPage(document);
  if (page.kind !== "feed") return linksIn(page, document.url ?? name);
  return readSourceFeed(page).entries.flatMap(({ fragment, fields }) =>
    linksIn(fragment.page, fields?.link ?? document.url ?? name),
  );
}

function linksIn(page: Page, name: string): Link[] {
  const nodes = page.kind === "html" ? [rootOf(page)] : parseFragment(plainTextToHtml(page.text));
  return select(nodes, "a[href], area[href]").map((link) => {
    const href = link.attribs.href ?? "";
    const text = textOf([link]) || (firstElement([link], ({ attribs }) => Boolean(attribs.alt))?.attribs.alt ?? "");
    const type = /^\s*(?:[a-z][a-z0-9+.-]*:|\/\/)/i.test(href)
      ? "absolute"
      : /^\s*\//.test(href)
        ? "host-relative"
        : "relative";
    return { text, href, url: resolveUrl(href, page.base) ?? href, type, page: name };
  });
}
