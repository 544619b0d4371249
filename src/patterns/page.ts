import { parsePage } from "../html/parse.ts";
import { markHidden, type StyleOf, styleReader } from "../html/styles.ts";
import { firstElement, type ParentNode } from "../html/tree.ts";
import { resolveUrl } from "../html/url.ts";
import { parseXml, type Vocabulary } from "../html/xml.ts";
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
  /** Set if its tree is that of XML. */
  vocabulary?: Vocabulary;
  /** It is written from right to left, which a slice of its text does not show. */
  isRtl?: boolean;
}

export function openPage({ kind, text, url, mail }: Document, located = false): Page {
  const page: Page = { kind, text, base: url, located, styleOf: mail && styleReader(text) };
  page.isRtl = kind === "html" && /<(?:html|body)\s[^<>]*\bdir=["']?rtl/i.test(text.slice(0, 20_000));
  if (kind === "html" && /<base\s/i.test(text)) {
    const href = firstElement([rootOf(page)], ({ name, attribs }) => name === "base" && "href" in attribs)?.attribs
      .href;
    const base = href === undefined ? undefined : resolveUrl(href, url);
    if (base && !/^(?:javascript|data):/.test(base)) page.base = base;
  }
  return page;
}

/** The page that patterns run on. XML is read as such if they have selectors, unless those were written for it as HTML. */
export function openFor(document: Document, located: boolean, selectors: readonly string[]): Page {
  const isHtmlCdata = (text: string) => looksLikeHtml(text) && !/^\s*[{[]/.test(text);
  const xml = document.isXml && selectors.length > 0 ? parseXml(document.text, isHtmlCdata) : undefined;
  const implied = ["html", "body", "tbody"].filter((name) => !xml?.vocabulary.elements.has(name));
  const expectsHtml = (selector: string) => selector.split(/[\s/>,]+/).some((step) => implied.includes(step));
  if (!xml || selectors.some(expectsHtml)) return openPage(document, located);
  return { kind: document.kind, text: document.text, base: document.url, located, ...xml };
}

export function rootOf(page: Page): ParentNode {
  if (page.root) return page.root;
  page.root = parsePage(page.text, page.located);
  if (page.styleOf) markHidden([page.root], page.styleOf);
  return page.root;
}

/** Remembers the function's result for each page. */
export function oncePerPage<Value>(compute: (page: Page) => Value): (page: Page) => Value {
  const known = new WeakMap<Page, Value>();
  return (page) => {
    if (!known.has(page)) known.set(page, compute(page));
    return known.get(page) as Value;
  };
}

export function looksLikeHtml(text: string): boolean {
  return /<\/[a-z][a-z0-9]*>|<(?:br|hr|p)\s*\/?>|<img\s|&(?:#\d+|#x[0-9a-f]+|[a-z]{2,8});/i.test(text);
}
