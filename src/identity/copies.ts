/** Which rows of one page are only another mention of an item: a featured or a pinned copy. */
import { groupBy } from "../base/groups.ts";
import type { Reading, Row } from "../model/index.ts";
import { isWhollyOther, laterBy, textOf } from "./likeness.ts";
import { hasSlug, isNamedAfter, numberOf } from "./links.ts";

/** However many rows share a link, each is compared with only so many. */
const MOST_COMPARED = 20;

/** Of the rows that are one item, the one with a date and the most words stays. */
export function withoutCopies<Each extends Row>(rows: readonly Each[], { timezone, now }: Reading): Each[] {
  const isOnce = (row: Row, other: Row) =>
    row.stated && other.stated ? laterBy(row, other, timezone) === 0 : !row.date || row.date === other.date;
  const isCopy = (row: Row, other: Row) => {
    if (row.givenId && !row.isGuid) return true;
    if (!row.givenId && !row.link) return row.exact === other.exact ? isOnce(row, other) : !row.date && !!other.date;
    const addsNothing = textOf(other).includes(textOf(row)) || !row.date !== !other.date;
    return row.title === other.title && isOnce(row, other) && addsNothing;
  };
  // Under a link of their own, rows in other words are one too. A bare headline may show the day of an edit.
  const isRetold = (row: Row, first: Row) => {
    const isBare = textOf(row) === "" && textOf(first) !== "" && !(Date.parse(row.date ?? "") > now);
    return (isOnce(row, first) || isBare) && !isWhollyOther(row.title, first.title);
  };

  const links = new Set(rows.map(({ link }) => link));
  const nameOf = (row: Row) => {
    const page = row.link?.split("#")[0] ?? null;
    return row.givenId ?? (page && links.has(page) && isNamedAfter(row) ? page : row.link) ?? row.words;
  };
  const stay = new Set<Row>();
  for (const group of groupBy(rows, nameOf).values()) {
    const distinct: Row[] = [];
    for (const row of group.sort((a, b) => Number(!a.date) - Number(!b.date) || b.words.length - a.words.length))
      if (!distinct.slice(-MOST_COMPARED).some((other) => isCopy(row, other))) distinct.push(row);
    const [first = group[0], ...others] = distinct;
    // A copy is set otherwise. Rows with about as much text may be vacancies, unless the link is plainly one item's.
    const peers = others.filter((row) => textOf(row).length > 0.4 * textOf(first).length).length;
    const most = isNamedAfter(first) ? 2 : numberOf(first.link) ? 1 : hasSlug(first.link) ? 0 : -1;
    const isOwn = others.length < 4 && peers <= most;
    for (const row of distinct) if (row === first || !isOwn || !isRetold(row, first)) stay.add(row);
  }
  return rows.filter((row) => stay.has(row));
}
