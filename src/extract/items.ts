import { describers } from "../auto/descriptions/index.ts";
import { groupBy } from "../base/groups.ts";
import { hashOf } from "../base/hash.ts";
import { DAY } from "../base/time.ts";
import { readDates, type ShownDate } from "../dates/index.ts";
import { hiddenBySheets } from "../html/styles.ts";
import { shorten } from "../html/text.ts";
import { isWebUrl } from "../html/url.ts";
import { APPENDIX, withoutBlanks } from "../model/fields.ts";
import type { Cached, Content, Extraction, Fields, Item } from "../model/index.ts";
import type { Context } from "../patterns/context.ts";
import { derived } from "../patterns/fragment.ts";
import { chainOf, dateFormatOf, isWholeMail, type Scope, scopeNaming } from "../patterns/scope.ts";
import { plainText } from "../patterns/values.ts";
import { maskFields } from "../secrets/mask.ts";
import { contentOf } from "./content.ts";
import { allFields, inferenceOf, yearsOf } from "./item-fields.ts";
import { rowCache } from "./row-cache.ts";

export type Found = Omit<Extraction, "channel">;

/** A match on its way to becoming an item. Its `fields` are as written. */
interface Row {
  scope: Scope;
  fields: Fields;
  date?: ShownDate;
  key?: string;
  cached?: Cached;
}

/** The matches as items: fields inherited and inferred, dates read, the reader's own data taken out. */
export function itemsAmong(scopes: readonly Scope[], context: Context): Item[] {
  const found = scopes.map((scope) => ({ scope, fields: allFields(scope, context) }));
  const years = yearsOf(found, context);
  const written = found.map(({ scope, fields: { date } }) =>
    date ? { text: date, format: dateFormatOf(scope), year: years.get(scope) } : undefined,
  );
  const dates = readDates(written, context);
  const lookUp = rowCache(context);
  const rows = found.map(({ scope, fields }, index): Row => {
    const date = dates[index];
    return { scope, fields, date, ...lookUp(fields, date?.absolute ? date.iso : undefined) };
  });
  const { scope, fields } = rows.find((row) => row.fields.date && !row.date) ?? {};
  const note = `"${context.mask(fields?.date ?? "")}" is not read as a date. Say how it is written with format="…".`;
  if (scope?.pattern) context.tracer?.note(scope.pattern, note);

  const descriptions = rows.every(({ cached }) => cached) ? undefined : inferDescriptions(rows, context);
  return rows.flatMap((row) => {
    const whole = rows.length === 1 && isWholeMail(row.scope, context);
    return itemOf(row, descriptions?.get(row.scope), whole, context) ?? [];
  });
}

function itemOf(row: Row, inferredDescription: string | undefined, whole: boolean, context: Context): Item | undefined {
  const { scope, fields: raw, date, key, cached } = row;
  const { mask, document, issue } = context;
  const { mail } = document;
  const tidied = issue?.tidy(raw) ?? raw;
  if (whole && scope.fragment.isWhole && raw.description === undefined) tidied.description = issue?.html;
  const { [APPENDIX]: appendix, ...fields }: Fields = maskFields(
    withoutBlanks({ ...tidied, date: date?.iso ?? mail?.date }),
    mask,
  );
  fields.title ??=
    shorten(plainText(derived(scope.fragment, fields.description ?? "", "html")), 80) ||
    (whole ? "(no subject)" : fields.link);
  if (!fields.title && !appendix && !fields.image && !fields.enclosure && !fields.description?.includes("<img")) {
    if (scope.pattern) context.tracer?.note(scope.pattern, "skipped a match that has no text, link or image");
    return undefined;
  }
  const chain = chainOf(scope);
  const named = chain.flatMap(({ values }) => [...values.keys()]).filter((name) => name !== APPENDIX);
  const pattern = chain.find(({ follow }) => follow)?.follow;
  const follow =
    pattern && isWebUrl(tidied.link) ? { url: tidied.link, pattern, recipients: mail?.recipients } : undefined;
  const isTitleInferred = !named.includes("title") && !named.includes("description") && !scope.fragment.json;
  const origin = { isTitleInferred, date: raw.date, nodes: scope.fragment.nodes };
  // Rewriting could part a secret, which would then escape its mask.
  const inferred = fields.description === raw.description ? inferredDescription : undefined;
  const own = inferred ? mask(inferred) : fields.description;
  const description =
    cached?.description ?? (appendix && !named.includes("description") ? `${own ?? ""}${appendix}` : own);
  return {
    fields: description === fields.description ? fields : { ...fields, description },
    content: cached?.content ?? bySource(contentOf({ ...fields, date: date?.iso }, origin, context), fields, context),
    key,
    isGuid: Boolean(fields.id) && (scope.isGiven ? !scope.settled.has("id") : !scope.values.has("id")),
    absoluteDate: date?.absolute ?? false,
    whole,
    follow,
    named,
  };
}

/** Under `<each>`, the same words without a link are another item if they come from another source. */
function bySource(content: Content, { link }: Fields, { values, source }: Context): Content {
  return values && !link
    ? { ...content, exact: hashOf(content.exact, source), hash: hashOf(content.hash, source) }
    : content;
}

/** The descriptions that no pattern names, for a page's items. Identity goes on seeing the whole fragment. */
function inferDescriptions(rows: readonly Row[], context: Context) {
  const { document, now, language } = context;
  // A date that lies ahead does not become the item's, so only the description can tell of it. In a calendar, one that
  // has passed may have lain ahead when the item arrived. Less than a day ahead may be a matter of time zones.
  const times = rows.map(({ date }) => Date.parse(date?.iso ?? ""));
  const isCalendar = times.some((time) => time > now + DAY);
  const isOfPage = ({ isGiven, fragment }: Scope) => !isGiven && fragment.page.kind === "html";
  const undescribed = rows.flatMap(({ scope, fields, cached }, index) => {
    if (document.mail || !chainOf(scope).every(isOfPage) || scopeNaming(scope, "description")) return [];
    const { shownDate, layout } = inferenceOf(scope, "fragment", context);
    if (layout.root.children[0]?.element.name === "meta") return [];
    const isItemsDate = !isCalendar && (times[index] as number) <= now;
    const date = isItemsDate ? (scopeNaming(scope, "date") ? fields.date : shownDate) : undefined;
    return { scope, layout, fields, date, cached, base: scope.fragment.page.base, language };
  });
  const descriptions = new Map<Scope, string | undefined>();
  const isHidden = hiddenBySheets(undescribed.length > 0 ? document.text : "");
  for (const list of groupBy(undescribed, ({ scope }) => scope.pattern ?? null).values()) {
    const all = describers(list, isHidden);
    for (const [index, { scope, cached }] of list.entries()) if (!cached) descriptions.set(scope, all[index]?.());
  }
  return descriptions;
}
