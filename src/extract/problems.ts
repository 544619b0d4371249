/** What to tell the user when a document gives no items. */

import { mainList } from "../auto/lists/index.ts";
import { wallIn } from "../auto/lists/walls.ts";
import { lazy } from "../base/lazy.ts";
import { layoutOf } from "../layout/walk.ts";
import type { Pattern } from "../model/index.ts";
import type { Context } from "../patterns/context.ts";
import { wholeOf } from "../patterns/fragment.ts";
import { jsonOf } from "../patterns/matchers/json.ts";
import type { Page } from "../patterns/page.ts";
import { pageRegion } from "../patterns/region.ts";
import { uses } from "./plan.ts";

const jsonc = lazy<typeof import("jsonc-parser")>("jsonc-parser");

export function whyNone(plan: readonly Pattern[], page: Page, { document, memory }: Context): string {
  const matcher = plan.find(({ kind }) => kind === "item")?.matcher;
  if (uses(plan, "auto") && page.kind === "text")
    return 'It is plain text, in which no list is detected. Say where an item begins: <item start="…"/>.';
  if (page.kind === "feed" && plan.every((pattern) => pattern.kind !== "section") && matcher?.kind === "auto")
    return 'It is a feed with no entries. If that is normal, add empty="ok" to the feed.';
  if (page.kind === "json")
    return 'No items are found in its JSON. Name their array with <item json="…"/>, and try it with `infoscraper preview <ID> --explain`.';
  if (document.isXml && uses(plan, "auto"))
    return 'It is XML, but no feed. Name the element that is an item with <item css="…"/>.';
  if (page.vocabulary) return "The patterns find nothing in its XML. See `infoscraper preview <ID> --explain`.";
  if (page.kind === "html" && uses(plan, "json") && !uses(plan, "css", "xpath", "regex", "range", "like"))
    return "It is a web page, where the patterns expect JSON. Check the url, and any <header> that it needs.";
  if (memory?.detected)
    return "The list that was detected on it is gone. If it has another now, `infoscraper detect` with its address shows the selector.";
  if (matcher?.kind === "auto" && matcher.examples)
    return `No list on it shows "${matcher.examples[0]?.title}". Give the title of an item that it has now.`;
  const list = uses(plan, "auto") && page.kind === "html" ? mainList(pageRegion(page, document)) : undefined;
  return list && "none" in list
    ? list.none
    : 'The patterns find nothing in it. See `infoscraper preview <ID> --explain`; if scripts load its items, add render="true".';
}

/** Where data was expected, what came may be broken, or a page that stands in its way. Neither is an empty list. */
export function whyUnreadable(plan: readonly Pattern[], page: Page, { document }: Context): string | undefined {
  if (page.kind === "feed" || page.vocabulary || (page.kind === "json" && jsonOf(wholeOf(page)) !== undefined))
    return undefined;
  const isPage = /^\s*</.test(page.text) || page.kind === "text";
  const wall = isPage ? wallIn(layoutOf(pageRegion(page, document)), true) : undefined;
  return wall ?? (page.kind === "json" && uses(plan, "json", "auto") ? whyNotJson(page.text) : undefined);
}

/** What is wrong with JSON that cannot be read. `JSON.parse` does not always say where. */
function whyNotJson(text: string): string | undefined {
  let fault: string | undefined;
  const onError = (code: number, _offset: number, _length: number, line: number, column: number) => {
    const cause = jsonc()
      .printParseErrorCode(code)
      .replace(/\B[A-Z]/g, " $&");
    fault ??= `line ${line + 1}, column ${column + 1} (${cause.toLowerCase()})`;
  };
  try {
    jsonc().visit(text, { onError }, { disallowComments: true });
  } catch {
    // Nesting too deep for its stack. A fault before that has been heard of.
  }
  if (!fault) return undefined;
  return /^\s*[{[]/.test(text)
    ? `Its JSON is malformed at ${fault}. If that lasts, tell the site, or read it with a regex.`
    : `It is labelled as JSON, but ${text.trim() ? "is something else" : "is empty"}. Check the url, and any <header> that it needs.`;
}
