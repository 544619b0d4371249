import { wallIn } from "../auto/lists/walls.ts";
import { mainTextOf } from "../auto/main-text/index.ts";
import { readDates } from "../dates/index.ts";
import { describe } from "../html/describe.ts";
import { shorten, textOf, wordsOf } from "../html/text.ts";
import { firstElement } from "../html/tree.ts";
import { isPasswordField } from "../layout/cues.ts";
import type { Layout } from "../layout/layout.ts";
import { withoutAddresses } from "../mail/issue.ts";
import { withoutBlanks } from "../model/fields.ts";
import type { Document, Fields, Follow } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import type { Instructions } from "../patterns/context.ts";
import { type Fragment, wholeOf } from "../patterns/fragment.ts";
import { openFor, rootOf } from "../patterns/page.ts";
import { layoutOfFragment } from "../patterns/region.ts";
import { dateFormatOf, namedFields, openScope } from "../patterns/scope.ts";
import { readValue, withAbsoluteUrls } from "../patterns/values.ts";
import { runPatterns } from "../patterns/walk.ts";
import { maskFields } from "../secrets/mask.ts";
import { channelOf } from "./channel.ts";
import { contextFor } from "./context.ts";
import { continues, type FurtherPage, furtherPageOf } from "./further-pages.ts";
import { mixesTextAndTree, selectorsIn } from "./plan.ts";

const SHORTEST_BESIDE_LOGIN = 600;

const shortened = (text: string) =>
  text.length > LIMITS.pdfDescription ? shorten(text, LIMITS.pdfDescription - 1) : text;

export interface Article {
  fields: Fields;
  /** Where its text may go on, in a further page. */
  further?: FurtherPage;
}

/**
 * What an item's own page adds to it: the fields that `<follow>` names, or else the article's text.
 * A page that was asked for as a `further` adds nothing if it turns out to be another article.
 */
export function extractArticle(
  fetched: Document,
  follow: Follow,
  item: Fields,
  instructions: Omit<Instructions, "patterns">,
  further?: FurtherPage,
): Article {
  if (fetched.file?.unread) return { fields: {} };
  const document = fetched.file ? { ...fetched, text: shortened(fetched.text) } : fetched;
  const patterns = follow.pattern.children;
  const page = openFor(document, mixesTextAndTree(patterns), selectorsIn(patterns));
  // Parsed first, so that the head is not parsed by itself as well.
  if (page.kind === "html") rootOf(page);
  const language = instructions.language ?? channelOf(page, document).language;
  const context = contextFor({ ...instructions, patterns }, document, language);
  const around = openScope({ fragment: wholeOf(page), fields: item });
  const scope = openScope({ fragment: wholeOf(page) }, follow.pattern, around);
  runPatterns(patterns, scope, context);

  const layout = page.kind === "html" ? layoutOfFragment(scope.fragment) : undefined;
  const wall = layout && wallIn(layout, true);
  if (wall && !isItemsArticle(layout, item)) throw new Error(wall);
  if (further && !continues(page, further)) return { fields: {} };

  const isArticle = patterns.every(({ kind }) => kind === "cut");
  const fields = isArticle ? articleOf(scope.fragment, layout, item) : namedFields({ ...scope, parent: undefined });
  const [date] = readDates([fields.date ? { text: fields.date, format: dateFormatOf(scope) } : undefined], context);
  const category = fields.category?.length ? [...new Set([...(item.category ?? []), ...fields.category])] : undefined;
  const found = withoutBlanks(withAbsoluteUrls({ ...fields, category, date: date?.iso }, page.base));
  return {
    fields: maskFields(follow.recipients ? withoutAddresses(found, follow.recipients) : found, context.mask),
    further: isArticle && page.kind === "html" ? furtherPageOf(page, document.url ?? follow.url, further) : undefined,
  };
}

/** An article about cookies or maintenance reads like a cookie wall or a maintenance page, but it has the item's title, or an author and a date. */
function isItemsArticle(layout: Layout, { title = "" }: Fields): boolean {
  const words = wordsOf(title.toLowerCase()).split(" ").filter(Boolean);
  const isTitled = layout.blocks.some((block) => {
    // A wall may keep the site's links to its latest posts.
    if (block.heading !== block || (block.linkText && block.margin)) return false;
    const shown = new Set(wordsOf(textOf([block.element]).toLowerCase()).split(" "));
    return words.filter((word) => shown.has(word)).length > words.length / 2;
  });
  if (isTitled) return true;
  const { author, date } = mainTextOf(layout);
  return !!author && !!date;
}

function articleOf(fragment: Fragment, layout: Layout | undefined, item: Fields): Fields {
  const { kind, base } = fragment.page;
  if (!layout) return { description: kind === "text" ? readValue("description", fragment) : undefined };
  const main = mainTextOf(layout, item.title);
  if (main.text.length < SHORTEST_BESIDE_LOGIN && firstElement([layout.region.root], isPasswordField))
    throw new Error('it asks for a login. Send a <header name="Cookie">.');
  if (!main.text) throw new Error('it shows no article. Name its text with <field name="description" css="…"/>.');
  return {
    description: describe(main.nodes, base),
    author: item.author ? undefined : main.author,
    date: item.date ? undefined : main.date,
  };
}
