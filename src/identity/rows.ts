/** Turns the items of a page or a mail into rows that can be compared, without featured or pinned duplicates. */

import { groupBy } from "../base/groups.ts";
import { hashOf } from "../base/hash.ts";
import { wordsOf } from "../html/text.ts";
import { canonicalLink, sessionIn, untrackedLink } from "../html/url.ts";
import type { Content, Extracted, Fields, Item, Reading, Row } from "../model/index.ts";
import { bodyOf, hasSlug, idInLink, isNamedAfter, isUnrelated, laterBy } from "./likeness.ts";

export function traitsOf(fields: Fields, { exact, hash, words, edition }: Content, link: string | null) {
  const { id, title = "", link: _, description, date, image, ...others } = fields;
  const titleWords = wordsOf(title).toLowerCase();
  return { title: titleWords, link, exact, content: hash, words, edition: hashOf(edition, link, others) };
}

export function rowsOf(documents: readonly Extracted[], reading: Reading): Row[] {
  const items = documents.flatMap(({ extraction }) => extraction.items);
  const ambiguousIds = idsOfSeveral(items.filter(({ isGuid }) => !isGuid));
  // A visitor has one session, so a "session" parameter that differs from row to row is really an id.
  const sessions = new Set(items.flatMap(({ fields }) => sessionIn(fields.link ?? "") ?? []));
  const canonical = sessions.size > 1 ? untrackedLink : canonicalLink;
  const rows = documents.flatMap((document) => {
    const ownAddresses = document.addresses.map(canonical);
    return document.extraction.items.map((item): Row => {
      const { id, link: written, date } = item.fields;
      const { edition, showsDate } = item.content;
      const link = written && canonical(written);
      const isOwn = link && !ownAddresses.includes(link.replace(/#$/, ""));
      return {
        givenId: id && !ambiguousIds.has(id) ? id : null,
        isGuid: item.isGuid,
        date,
        stated: item.absoluteDate ? (date ?? null) : null,
        showsDate,
        cache: item.key ? { key: item.key, edition, showsDate } : undefined,
        mail: document.mail && { key: document.key, sender: document.mail.sender.address, isWhole: item.whole },
        item,
        document,
        ...traitsOf(item.fields, item.content, isOwn ? link : null),
      };
    });
  });
  return withoutCopies(rows, reading);
}

/** The ids that different items share. They are ignored: the pattern has probably caught a category. */
function idsOfSeveral(items: readonly Item[]): Set<string | undefined> {
  const last = new Map(items.map(({ fields }) => [fields.id, fields]));
  const differs = ({ id, title, link }: Fields) => last.get(id)?.title !== title && last.get(id)?.link !== link;
  return new Set(items.flatMap(({ fields }) => (differs(fields) ? [fields.id] : [])));
}

/** However many rows share a link, each is compared with only so many. */
const MOST_COMPARED = 20;

/** Removes duplicates. Among rows that are one item, the one with a date and the most words stays. */
export function withoutCopies(rows: readonly Row[], { timezone, now }: Reading): Row[] {
  const isOnce = (row: Row, other: Row) =>
    row.stated && other.stated ? laterBy(row, other, timezone) === 0 : !row.date || row.date === other.date;
  const isCopy = (row: Row, other: Row) => {
    if (row.givenId && !row.isGuid) return true;
    if (!row.givenId && !row.link) return row.exact === other.exact ? isOnce(row, other) : !row.date && !!other.date;
    const addsNothing = bodyOf(other).includes(bodyOf(row)) || !row.date !== !other.date;
    return row.title === other.title && isOnce(row, other) && addsNothing;
  };
  // Rows with an item's own link are duplicates even in other words. A bare headline may show the date of an edit.
  const isRetold = (row: Row, first: Row) => {
    const isBare = bodyOf(row) === "" && bodyOf(first) !== "" && !(Date.parse(row.date ?? "") > now);
    return (isOnce(row, first) || isBare) && !isUnrelated(row.title, first.title);
  };

  const links = new Set(rows.map(({ link }) => link));
  const groupOf = (row: Row) => {
    const page = row.link?.split("#")[0] ?? null;
    return row.givenId ?? (page && links.has(page) && isNamedAfter(row) ? page : row.link) ?? row.words;
  };
  const stay = new Set<Row>();
  for (const group of groupBy(rows, groupOf).values()) {
    const distinct: Row[] = [];
    for (const row of group.sort((a, b) => Number(!a.date) - Number(!b.date) || b.words.length - a.words.length))
      if (!distinct.slice(-MOST_COMPARED).some((other) => isCopy(row, other))) distinct.push(row);
    const [first = group[0], ...others] = distinct;
    // A duplicate is usually much shorter. Rows of similar length may be vacancies that share one link.
    const peers = others.filter((row) => bodyOf(row).length > 0.4 * bodyOf(first).length).length;
    const most = isNamedAfter(first) ? 2 : idInLink(first.link) ? 1 : hasSlug(first.link) ? 0 : -1;
    const isOwn = others.length < 4 && peers <= most;
    for (const row of distinct) if (row === first || !isOwn || !isRetold(row, first)) stay.add(row);
  }
  return rows.filter((row) => stay.has(row));
}
