/** Decides which known item each row is. The surest rule goes first, and a row that no rule pairs is new. */
import { tally } from "../base/groups.ts";
import { memo } from "../base/memo.ts";
import type { History, Known, Reading, Row, Traits } from "../model/index.ts";
import {
  bodyOf,
  figuresAgree,
  hasDate,
  hasSlug,
  idInLink,
  isNamedAfter,
  isSameText,
  isUnrelated,
  lastSegmentOf,
  namesFile,
  withoutDates,
} from "./likeness.ts";
import { pairingOf } from "./pairing.ts";

type Pairing = ReturnType<typeof pairingOf>;

const contentAndDate = ({ content, stated }: Traits) => content + stated;

export function identify(rows: readonly Row[], history: History, reading: Reading) {
  const page = pairingOf(rows, history, reading);
  for (const rule of [sameId, sameContent, sameLink, moved, watched, reread])
    if (page.pairs.size < rows.length) rule(page);
  return { pairs: page.pairs, tokens: page.tokens, shared: page.shared };
}

/** A row with an `id` field is known by that, and a whole mail by its Message-ID. */
function sameId({ pair, find }: Pairing): void {
  pair(({ givenId, isGuid }) => (givenId && !isGuid ? find("id", givenId) : []));
  pair(({ mail }) => (mail?.isWhole ? find("mail", mail.key) : []));
}

/** The same link or none, and the same content: exactly, then ignoring counters, then ignoring typos. */
function sameContent(page: Pairing): void {
  const { rows, pair, lastWith, addressOf, shared } = page;
  const [placeOf, wordsAt] = [(each: Traits) => `${addressOf(each)}`, (each: Traits) => addressOf(each) + each.words];
  pair(lastWith((each) => `${addressOf(each)} ${each.exact} ${each.stated}`));
  // A date that all rows share is the page's date, and says nothing about a row.
  const hasOneDate = (page.isLone || rows.length > 1) && new Set(rows.map(({ stated }) => stated)).size === 1;
  const isSame = (row: Row, known: Known) => {
    if (addressOf(row) !== addressOf(known)) return false;
    if (row.content === known.content) return page.laterBy(row, known) === 0 || row.showsDate || hasOneDate;
    if (known.stated) return row.stated && page.laterBy(row, known) === 0;
    // If the date is later than an earlier "yesterday" meant, it is another item.
    return !row.date || Date.parse(row.date) <= known.date || row.words !== known.words;
  };
  // What looks like a counter may be all that tells "Lecture 1" from "Lecture 2".
  const isTelling = page.isUnique(contentAndDate);
  const hasTicked = (row: Row, known: Known) =>
    row.words === known.words && (row.edition === known.edition || (row.title === known.title && isTelling(row)));
  const hasTypo = (row: Row, known: Known) => row.words !== known.words && isSameText(row.words, known.words);
  // Under `changes`, an earlier price must not be taken for the latest.
  const earlier = (kind: "exact" | "title") => (row: Row) => (page.hasChanges ? [] : page.find(kind, row[kind]));
  pair(lastWith(wordsAt), hasTicked, isSame);
  pair(earlier("exact"), isSame);
  pair((row) => (row.link && !shared.has(row) && !page.isLone ? [] : earlier("title")(row)), hasTicked, isSame);
  pair(lastWith(placeOf), hasTypo, isSame);

  // Links that move from row to row, such as "#item-1" or "/latest", name a position and not an item.
  const places = new Set<string | null>();
  pair(lastWith(contentAndDate), isTelling, (_, known) => page.timesShown(known) > 0 && places.add(addressOf(known)));
  for (const row of rows) if (places.has(addressOf(row))) shared.add(row);
}

/** Whether a known link now leads to another item. A link with a number or a date never does. */
function isNextEdition(row: Row, known: Known, page: Pairing): boolean {
  const [isLater, text, earlier] = [page.laterBy(row, known) > 0, bodyOf(row), bodyOf(known)];
  if ((idInLink(row.link) || hasDate(row.link)) && !row.isGuid) return false;
  if (!row.isGuid && !hasSlug(row.link)) {
    // A bare title that has only lost words, as in a redesign, says nothing new.
    const isShortened = text === "" && ` ${known.title} `.includes(` ${row.title} `);
    return isLater || (!isSameText(row.title, known.title) && !isShortened && (text === "" || text !== earlier));
  }
  if (isLater) return Date.parse(row.stated ?? "") > page.now || namesFile(row.link) || isUnrelated(text, earlier);
  return !row.isGuid && !isNamedAfter(row) && !isNamedAfter(known) && isUnrelated(row.words, known.words);
}

/** A link or guid that only one item has identifies it, unless it now leads to the next edition. */
function sameLink(page: Pairing): void {
  const { pair, find, addressOf, shared, hasChanges } = page;
  const agrees = (row: Row, known: Known) => {
    const isAlone = page.isLone && !hasChanges && !row.isGuid;
    // Another source or sender describes the same link in other words.
    if (known.isForeign || row.mail) return row.title === known.title || !(known.isShared || isAlone);
    if (known.isShared) shared.add(row);
    // A story's link may have been in another row for a while.
    if (shared.has(row) && isNamedAfter(row) && page.timesShown(row) <= 2)
      return page.laterBy(row, known) === 0 && !isUnrelated(row.title, known.title);
    // The learnt tokens may be wrong, so links that agree only without them need more evidence.
    const isSure = row.isGuid || row.link === known.link || row.title === known.title || bodyOf(row) === bodyOf(known);
    return isSure && !shared.has(row) && !isAlone && (hasChanges || !isNextEdition(row, known, page));
  };
  // If the same sender links to a page again with another text, that is a new story.
  const isNotRetold = ({ mail, link }: Row) => !mail || !link || find("story", mail.sender, link).length === 0;
  const earlier = (row: Row) => {
    const [address, link] = [addressOf(row), (row.isGuid && row.link) || addressOf(row)];
    const byLink = link ? find("link", link).filter((known) => !row.isGuid || !known.givenId || known.isForeign) : [];
    const all = [...(row.isGuid && address ? find("id", address) : []), ...byLink];
    return all.filter((known, index) => index === 0 || known.isForeign);
  };
  for (const candidates of [page.lastWith(addressOf), earlier]) pair(candidates, isNotRetold, agrees);
}

/** A new link is a new item, unless the old row has gone and more than the words agree. */
function moved(page: Pairing): void {
  const { rows, pair, addressOf } = page;
  const [number, title] = [({ link }: Traits) => idInLink(link), ({ title }: Traits) => title];
  const lastAlike = [number, title, ({ words }: Traits) => words].map(page.lastWith);
  // A title is looked up under its source, and the content under any: the user may have given the site's new address.
  const stored = (["title", "exact"] as const).map((kind) => (row: Row) => page.find(kind, row[kind]));
  const gone = memo((row: Row) =>
    (page.pairs.has(row) || row.mail || !addressOf(row) ? [] : [...lastAlike, ...stored])
      .flatMap((candidates) => candidates(row))
      .filter((known) => !known.isForeign && page.timesShown(known) === 0),
  );
  const haveFigures = (row: Row, known: Known) => figuresAgree(withoutDates(row.link), withoutDates(known.link));
  const haveNumber = (row: Row, known: Known) =>
    number(row) && number(row) === number(known) && !isUnrelated(row.words, known.words);
  // The figures in a slug change only with its headline.
  pair(
    gone,
    haveNumber,
    (row, known) => haveFigures(row, known) || row.title !== known.title,
    page.isUnique(number, addressOf),
  );

  const hasOwnTitle = page.isUnique(title);
  const haveWords = (row: Row, known: Known) =>
    (haveFigures(row, known) && hasOwnTitle(row)) || (bodyOf(row) !== "" && row.words === known.words);
  pair(gone, (row, known) => row.stated && known.stated && page.laterBy(row, known) === 0, haveWords);

  const hasSameName = (row: Row, known: Known) =>
    row.title === known.title && lastSegmentOf(row.link) === lastSegmentOf(known.link) && !namesFile(row.link);

  // Three rows that move alike are a site's new addresses.
  const folderOf = ({ link }: Traits) => link?.replace(/[^/]*$/, "").replace(/\d+/g, "0");
  const wayOf = (row: Row, known: Known) =>
    hasSameName(row, known) && figuresAgree(row.link, known.link) && `${folderOf(known)} ${folderOf(row)}`;
  const ways = tally(rows.flatMap((row) => [...new Set(gone(row).map((known) => wayOf(row, known)))].filter(Boolean)));
  pair(gone, (row, known) => (ways.get(wayOf(row, known)) ?? 0) >= 3);
}

/** Under `changes`, a row without a link of its own is known by its title. A lone one is the same whatever it is called. */
function watched({ pair, lastWith, find, addressOf, isLone, hasChanges }: Pairing): void {
  const titled = [lastWith(({ title }) => (isLone ? "" : title)), ({ title }: Row) => find("title", title)];
  for (const each of hasChanges ? titled : [])
    pair(each, (row, known) => addressOf(row) === addressOf(known) && !row.mail);
}

/**
 * Edited patterns or a new release may extract other fields from the same rows. One field that agrees is then enough.
 */
function reread(page: Pairing): void {
  if (!page.isUnchanged && (!page.isReread || page.isLone)) return;
  const datesAgree = (row: Row, known: Known) => page.isUnchanged || page.laterBy(row, known) === 0;
  const lastWith = (trait: "content" | "link" | "title") => page.lastWith((each) => each[trait]);
  page.pair(lastWith("content"), datesAgree);
  page.pair(lastWith("link"));
  page.pair(lastWith("title"), datesAgree);
  page.pair(({ title, mail }) => (mail ? [] : page.find("title", title)), datesAgree);
}
