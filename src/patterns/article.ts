import { lazy } from "../base/lazy.ts";
import { readDates } from "../dates/index.ts";
import { parseFragment } from "../html/parse.ts";
import { toHtml } from "../html/serialize.ts";
import { withoutAddresses } from "../mail/issue.ts";
import { withoutBlanks } from "../model/fields.ts";
import type { Document, Fields, Follow } from "../model/index.ts";
import { contentMasker, maskFields } from "../secrets/mask.ts";
import { channelOf } from "./channel.ts";
import type { Context, Instructions } from "./context.ts";
import { describe } from "./describe.ts";
import { type Fragment, treeOf, wholeOf } from "./fragment.ts";
import { dateFormatOf, namedFields, withAbsoluteUrls } from "./item-fields.ts";
import { openPage } from "./page.ts";
import { mixesTextAndTree } from "./plan.ts";
import { openScope } from "./scope.ts";
import { readValue } from "./values.ts";
import { runPatterns } from "./walk.ts";

const readability = lazy<typeof import("@mozilla/readability")>("@mozilla/readability");
const linkedom = lazy<typeof import("linkedom")>("linkedom");

/** What an item's own page adds to it: the fields that `<follow>` names, or else the article's text. */
export function extractArticle(
  document: Document,
  follow: Follow,
  item: Fields,
  instructions: Omit<Instructions, "patterns">,
): Fields {
  const patterns = follow.pattern.children;
  const page = openPage(document, mixesTextAndTree(patterns));
  const context: Context = {
    ...instructions,
    patterns,
    document,
    language: instructions.language ?? channelOf(page, document).language,
  };
  const around = openScope({ fragment: wholeOf(page), fields: item }, context);
  const scope = openScope({ fragment: wholeOf(page) }, context, follow.pattern, around);
  runPatterns(patterns, scope, context);

  const isArticle = patterns.every(({ kind }) => kind === "cut");
  const fields = isArticle ? articleOf(scope.fragment, item) : namedFields({ ...scope, parent: undefined });
  const [date] = readDates([fields.date ? { text: fields.date, format: dateFormatOf(scope) } : undefined], context);
  const category = fields.category?.length ? [...new Set([...(item.category ?? []), ...fields.category])] : undefined;
  const found = withoutBlanks(withAbsoluteUrls({ ...fields, category, date: date?.iso }, page.base));
  return maskFields(withoutAddresses(found, follow.recipients ?? []), contentMasker(instructions.secrets));
}

function articleOf(fragment: Fragment, item: Fields): Fields {
  if (fragment.page.kind !== "html")
    return { description: fragment.page.kind === "text" ? readValue("description", fragment) : undefined };
  // Readability gets the page as our parser built it, since its own is less forgiving of bad markup.
  const { document } = linkedom().parseHTML(toHtml(treeOf(fragment).nodes));
  const asksForPassword = document.querySelector('input[type="password"]') !== null;
  const article = new (readability().Readability)(document, { disableJSONLD: true }).parse();
  if (!article?.content || !article.textContent?.trim())
    throw new Error('it shows no article. Name its text with <field name="description" css="…"/>.');
  if (asksForPassword && article.textContent.trim().length < 600)
    throw new Error('it asks for a login. Send a <header name="Cookie">.');
  return {
    description: describe(parseFragment(article.content), fragment.page.base),
    author: item.author ? undefined : article.byline?.trim(),
    date: item.date ? undefined : (article.publishedTime ?? undefined),
  };
}
