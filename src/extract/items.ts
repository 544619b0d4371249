import { digest } from "../digest.ts";
import { withoutBlanks } from "../fields.ts";
import { foldSpaces, shorten } from "../html/text.ts";
import { canonicalLink, isWebUrl, resolveUrl } from "../html/url.ts";
import type { Extraction, Fields, Item, Pattern } from "../model.ts";
import { contentMasker, maskFields } from "../secrets.ts";
import { readDates, withoutRelativeTimes } from "./dates/index.ts";
import { derived, wholeOf } from "./fragment.ts";
import { inferredFor } from "./inferred.ts";
import type { Page } from "./page.ts";
import type { Reading } from "./reading.ts";
import { chainOf, isWholeMail, openScope, type Scope } from "./scope.ts";
import { amongNeighbours, leansOnOtherDates, markOf } from "./unchanged.ts";
import { plainText, readValue, URL_FIELDS } from "./values.ts";
import { runPatterns } from "./walk.ts";

export type Found = Omit<Extraction, "channel">;

/** The items that the patterns find: fields inherited and inferred, dates read, the reader's own data taken out. */
export function itemsOf(plan: readonly Pattern[], page: Page, reading: Reading): Found {
  const scopes = runPatterns(plan, openScope({ fragment: wholeOf(page) }, reading), reading).items;
  const marks = reading.document.mail ? [] : scopes.map(markOf);
  const known = new Set(reading.known);
  // An item that the page now shows a second time is news.
  const isUnchanged = marks.map((mark) => known.delete(mark));
  const unchanged = marks.filter((_, index) => isUnchanged[index]);
  const draft = (scope: Scope, mark?: string): Draft => ({ scope, mark, fields: allFields(scope, reading) });

  if (unchanged.length > scopes.length / 2) {
    const changedMarks = marks.filter((_, index) => !isUnchanged[index]);
    const drafts = amongNeighbours(scopes.filter((_, index) => !isUnchanged[index])).map((scope, index) =>
      draft(scope, changedMarks[index]),
    );
    if (!drafts.some(({ fields }) => fields.date && leansOnOtherDates(fields.date)))
      return { items: finish(drafts, reading), unchanged };
  }
  return {
    items: finish(
      scopes.map((scope, index) => draft(scope, marks[index])),
      reading,
    ),
    unchanged: [],
  };
}

interface Draft {
  scope: Scope;
  mark?: string;
  fields: Fields;
}

function finish(found: readonly Draft[], reading: Reading): Item[] {
  const { mail } = reading.document;
  const mask = contentMasker(reading.secrets);
  const dates = readDates(
    found.map(({ scope, fields }) => (fields.date ? { text: fields.date, format: dateFormatOf(scope) } : undefined)),
    reading,
  );

  const unread = found.find(({ fields }, index) => fields.date && !dates[index]);
  if (unread?.scope.pattern)
    reading.tracer?.note(
      unread.scope.pattern,
      `"${mask(unread.fields.date ?? "")}" is not read as a date. Say how it is written with format="…".`,
    );

  return found.flatMap(({ scope, mark, fields: raw }, index) => {
    const whole = found.length === 1 && isWholeMail(scope, reading);
    const date = dates[index];
    const tidied = reading.issue?.tidy(raw) ?? raw;
    if (whole && scope.fragment.isWhole && raw.description === undefined) tidied.description = reading.issue?.html;
    const fields = maskFields(withoutBlanks({ ...tidied, date: date?.iso ?? mail?.date }), mask);
    fields.title ??=
      shorten(plainText(derived(scope.fragment, fields.description ?? "", "html")), 80) ||
      (whole ? "(no subject)" : fields.link);
    if (!fields.title && !fields.image && !fields.enclosure && !fields.description?.includes("<img")) {
      if (scope.pattern) reading.tracer?.note(scope.pattern, "skipped a match that has no text, link or image");
      return [];
    }
    const named = chainOf(scope).flatMap(({ values }) => [...values.keys()]);
    const pattern = chainOf(scope).find(({ follow }) => follow)?.follow;
    const follow =
      pattern && isWebUrl(tidied.link) ? { url: tidied.link, pattern, recipients: mail?.recipients } : undefined;
    return [
      {
        fields,
        content: contentOf(fields, reading.language),
        absoluteDate: date?.absolute ?? false,
        whole,
        follow,
        named,
        mark,
      },
    ];
  });
}

/** The fields that patterns named, on the scope or around it. */
export function namedFields(scope: Scope): Fields {
  const fields: Fields = {};
  const chain = chainOf(scope).reverse();
  for (const each of chain)
    for (const [name, value] of each.values) if (name !== "id" || each === scope) fields[name] = value;
  return { ...fields, category: [...new Set(chain.flatMap(({ categories }) => categories))] };
}

export function dateFormatOf(scope: Scope): string | undefined {
  return chainOf(scope).find(({ values }) => values.has("date"))?.dateFormat;
}

function allFields(scope: Scope, reading: Reading): Fields {
  const { fragment } = scope;
  const { mail } = reading.document;
  const inferred = inferredFor(scope, reading);
  // A date, name or picture in a story's text is what it tells of, not its own.
  const defaults = mail
    ? { title: inferred.title, link: inferred.link, author: mail.sender.name || mail.sender.address }
    : inferred;
  const fields: Fields = { title: undefined, link: undefined, ...defaults, ...namedFields(scope) };
  const isIssue = fragment.isWhole && isWholeMail(scope, reading);
  if (fragment.page.kind !== "json" && !isIssue)
    fields.description ??= readValue("description", fragment, mail !== undefined);
  return withAbsoluteUrls(fields, fragment.page.base);
}

export function withAbsoluteUrls(fields: Fields, base: string | undefined): Fields {
  for (const name of URL_FIELDS) {
    const written = fields[name];
    if (typeof written !== "string" || !written) continue;
    const url = resolveUrl(written, base) ?? written;
    fields[name] = /^(?:javascript|vbscript|data|file|about|blob):/i.test(url) ? undefined : url;
  }
  return fields;
}

/** Stored keys are made of this: a change to it would make linkless items new again. */
function contentOf({ title = "", description = "", image }: Fields, language: string | undefined): string {
  const sources = Array.from(description.matchAll(/<img\b[^>]* src="([^"]*)"/g), ([, source = ""]) =>
    source.replaceAll("&amp;", "&"),
  );
  const images = new Set([...sources, ...(image ? [image] : [])].map(canonicalLink));
  const words = (text: string) => withoutRelativeTimes(foldSpaces(text), language).replace(/ /g, "");
  return digest(words(title), words(description.replace(/<[^>]*>/g, " ")), [...images]);
}
