/** The items of a page or a mail, in the form in which they are compared with stored ones. */
import { hashOf } from "../base/hash.ts";
import { wordsOf } from "../html/text.ts";
import { canonicalLink, sessionIn, untrackedLink } from "../html/url.ts";
import type { Content, Fields, Gathered, Item } from "../model/index.ts";
import { proseOf } from "./likeness.ts";

/** What tells an item from others. */
export interface Traits {
  /** Its `id` field, or its guid. */
  givenId: string | null;
  /** Canonical. A link to the page itself is none. */
  link: string | null;
  title: string;
  /** As in `Content`. */
  content: string;
  words: string;
  /** The absolute date that it shows. */
  stated: string | null;
  /** Differs when the item was edited, but not when only a link's session or a "3 hours ago" has moved on. */
  print: string;
}

export interface Sighting extends Traits {
  item: Item;
  document: Gathered;
}

export function traitsOf(fields: Fields, { hash, words, edition }: Content, link: string | null) {
  const { id, title = "", link: _, description, date, image, ...others } = fields;
  return { title: wordsOf(title).toLowerCase(), link, content: hash, words, print: hashOf(edition, link, others) };
}

/** The documents' items, less those that only mention another again. */
export function sightingsOf(documents: readonly Gathered[]): Sighting[] {
  const items = documents.flatMap(({ extraction }) => extraction.items);
  const ambiguousIds = idsOfSeveral(items.filter(({ isGuid }) => !isGuid));
  // A visitor has one session, so a parameter of that name that differs from row to row says what the row is.
  const sessions = new Set(items.flatMap(({ fields }) => sessionIn(fields.link ?? "") ?? []));
  const canonical = sessions.size > 1 ? untrackedLink : canonicalLink;
  const sightings = documents.flatMap((document) => {
    const ownAddresses = document.addresses.map(canonical);
    return document.extraction.items.map((item): Sighting => {
      const { id, link: written, date } = item.fields;
      const link = written && canonical(written);
      const isOwn = link && !ownAddresses.includes(link.replace(/#$/, ""));
      return {
        givenId: id && !ambiguousIds.has(id) ? id : null,
        stated: item.absoluteDate ? (date ?? null) : null,
        item,
        document,
        ...traitsOf(item.fields, item.content, isOwn ? link : null),
      };
    });
  });
  return withoutCopies(sightings);
}

/** An id that items with other titles and links share is none: its pattern has caught a category, say. */
function idsOfSeveral(items: readonly Item[]): Set<string | undefined> {
  const last = new Map(items.map(({ fields }) => [fields.id, fields]));
  const differs = ({ id, title, link }: Fields) => last.get(id)?.title !== title && last.get(id)?.link !== link;
  return new Set(items.flatMap(({ fields }) => (differs(fields) ? [fields.id] : [])));
}

/**
 * A row is a copy if another with its link and title has its date, and its text or it has none. So is an undated mention
 * of a row that has a date, such as a pinned one.
 */
function withoutCopies(sightings: readonly Sighting[]): Sighting[] {
  const rows = sightings.map((sighting) => {
    const { givenId, link, title, words, item } = sighting;
    if (givenId && !item.isGuid) return { sighting, name: givenId, date: "", text: "" };
    const name = givenId || link ? `${givenId ?? link} ${title}` : words.toLowerCase();
    return { sighting, name, date: item.fields.date ?? "", text: proseOf(sighting) };
  });
  const dated = new Set(rows.flatMap(({ name, date }) => (date ? [name] : [])));
  const worded = new Set(rows.flatMap(({ name, date, text }) => (text ? [`${name}\n${date}`] : [])));
  const seen = new Set<string>();
  return rows.flatMap(({ sighting, name, date, text }) => {
    const all = `${name}\n${date}\n${text}`;
    const isCopy = seen.has(all) || (!date && dated.has(name)) || (!text && worded.has(`${name}\n${date}`));
    seen.add(all);
    return isCopy ? [] : sighting;
  });
}
