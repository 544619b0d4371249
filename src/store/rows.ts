/** The items of a page or a mail, in the form in which they are compared with stored ones. */
import { hashOf } from "../base/hash.ts";
import { wordsOf } from "../html/text.ts";
import { canonicalLink, sessionIn, untrackedLink } from "../html/url.ts";
import { withoutCopies } from "../identity/copies.ts";
import type { Content, Fields, Gathered, Item, Reading, Row } from "../model/index.ts";

export interface ItemRow extends Row {
  item: Item;
  document: Gathered;
}

export function traitsOf(fields: Fields, { exact, hash, words, edition }: Content, link: string | null) {
  const { id, title = "", link: _, description, date, image, ...others } = fields;
  return {
    title: wordsOf(title).toLowerCase(),
    link,
    exact,
    content: hash,
    words,
    edition: hashOf(edition, link, others),
  };
}

/** The documents' items, less those that only mention another again. */
export function rowsOf(documents: readonly Gathered[], reading: Reading): ItemRow[] {
  const items = documents.flatMap(({ extraction }) => extraction.items);
  const ambiguousIds = idsOfSeveral(items.filter(({ isGuid }) => !isGuid));
  // A visitor has one session, so a parameter of that name that differs from row to row says what the row is.
  const sessions = new Set(items.flatMap(({ fields }) => sessionIn(fields.link ?? "") ?? []));
  const canonical = sessions.size > 1 ? untrackedLink : canonicalLink;
  const rows = documents.flatMap((document) => {
    const ownAddresses = document.addresses.map(canonical);
    return document.extraction.items.map((item): ItemRow => {
      const { id, link: written, date } = item.fields;
      const link = written && canonical(written);
      const isOwn = link && !ownAddresses.includes(link.replace(/#$/, ""));
      return {
        givenId: id && !ambiguousIds.has(id) ? id : null,
        isGuid: item.isGuid,
        date,
        stated: item.absoluteDate ? (date ?? null) : null,
        showsDate: item.content.showsDate,
        mail: document.mail && { key: document.key, sender: document.mail.sender.address, isWhole: item.whole },
        item,
        document,
        ...traitsOf(item.fields, item.content, isOwn ? link : null),
      };
    });
  });
  return withoutCopies(rows, reading);
}

/** An id that items with other titles and links share is none: its pattern has caught a category, say. */
function idsOfSeveral(items: readonly Item[]): Set<string | undefined> {
  const last = new Map(items.map(({ fields }) => [fields.id, fields]));
  const differs = ({ id, title, link }: Fields) => last.get(id)?.title !== title && last.get(id)?.link !== link;
  return new Set(items.flatMap(({ fields }) => (differs(fields) ? [fields.id] : [])));
}
