import { withoutBlanks } from "../fields.ts";
import { shorten } from "../html/text.ts";
import { isWebUrl } from "../html/url.ts";
import type { Extraction, Fields, Item, Pattern } from "../model.ts";
import { contentMasker, maskFields } from "../secrets.ts";
import { contentOf, undatedContentOf } from "./content.ts";
import { readDates } from "./dates/index.ts";
import { derived, wholeOf } from "./fragment.ts";
import { allFields, dateFormatOf } from "./item-fields.ts";
import type { Page } from "./page.ts";
import type { Reading } from "./reading.ts";
import { chainOf, isWholeMail, openScope } from "./scope.ts";
import { amongNeighbours, leansOnOtherDates, type Marked, markOf, sortByMarks } from "./unchanged.ts";
import { plainText } from "./values.ts";
import { runPatterns } from "./walk.ts";

export type Found = Omit<Extraction, "channel">;

/** The items that the patterns find: fields inherited and inferred, dates read, the reader's own data taken out. */
export function itemsOf(plan: readonly Pattern[], page: Page, reading: Reading): Found {
  const scopes = runPatterns(plan, openScope({ fragment: wholeOf(page) }, reading), reading).items;
  const all = scopes.map((scope): Marked => ({ scope, mark: reading.document.mail ? undefined : markOf(scope) }));
  const draft = ({ scope, mark }: Marked): Draft => ({ scope, mark, fields: allFields(scope, reading) });

  const { changed, unchanged } = sortByMarks(all, reading.known);
  if (unchanged.length > changed.length) {
    const drafts = amongNeighbours(changed).map(draft);
    if (!drafts.some(({ fields }) => fields.date && leansOnOtherDates(fields.date)))
      return { items: finish(drafts, reading), unchanged };
  }
  return { items: finish(all.map(draft), reading), unchanged: [] };
}

interface Draft extends Marked {
  fields: Fields;
}

function finish(found: readonly Draft[], reading: Reading): Item[] {
  const { mail, url } = reading.document;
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
    const isLinkless = !mail && (!fields.link || fields.link === url);
    const named = chainOf(scope).flatMap(({ values }) => [...values.keys()]);
    const pattern = chainOf(scope).find(({ follow }) => follow)?.follow;
    const follow =
      pattern && isWebUrl(tidied.link) ? { url: tidied.link, pattern, recipients: mail?.recipients } : undefined;
    return [
      {
        fields,
        content: contentOf(fields, reading.language),
        undated: date && isLinkless ? undatedContentOf(fields, raw.date ?? "", reading) : undefined,
        absoluteDate: date?.absolute ?? false,
        whole,
        follow,
        named,
        mark,
      },
    ];
  });
}
