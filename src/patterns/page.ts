import { parsePage } from "../html/parse.ts";
import { markHidden, type StyleOf, styleReader } from "../html/styles.ts";
import { firstElement, type ParentNode } from "../html/tree.ts";
import { resolveUrl } from "../html/url.ts";
import type { Document } from "../model/index.ts";

/** A text that patterns run on: a document, or a value taken out of one. It is parsed once, if at all. */
export interface Page {
  kind: Document["kind"];
  text: string;
  /** What its links resolve against. */
  base?: string;
  /** Its tree records where each node stands in the text, for patterns that mix the two. */
  located: boolean;
  /** The styles of the mail that it is, or came out of. */
  styleOf?: StyleOf;
  root?: ParentNode;
}

export function openPage({ kind, text, url, mail }: Document, located: boolean): Page {
  const page: Page = { kind, text, base: url, located, styleOf: mail && styleReader(text) };
  if (kind === "html" && /<base\s/i.test(text)) {
    const href = firstElement([rootOf(page)], ({ name, attribs }) => name === "base" && "href" in attribs)?.attribs
      .href;
    const base = href === undefined ? undefined : resolveUrl(href, url);
    if (base && !/^(?:javascript|data):/.test(base)) page.base = base;
  }
  return page;
}

export function rootOf(page: Page): ParentNode {
  if (page.root) return page.root;
  page.root = parsePage(page.text, page.located);
  if (page.styleOf) markHidden([page.root], page.styleOf);
  return page.root;
}

export function looksLikeHtml(text: string): boolean {
  return /<\/[a-z][a-z0-9]*>|<(?:br|hr|p)\s*\/?>|<img\s|&(?:#\d+|#x[0-9a-f]+|[a-z]{2,8});/i.test(text);
}
