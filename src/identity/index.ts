/** Which known item each row is. The surest rule goes first, and a row that none fits is new. */
import { tally } from "../base/groups.ts";
import { memo } from "../base/memo.ts";
import type { History, Known, Reading, Row, Traits } from "../model/index.ts";
import { isSameText, isWhollyOther, textOf } from "./likeness.ts";
import { figuresAgree, hasDate, hasSlug, isNamedAfter, namesFile, numberOf, slugOf, withoutDates } from "./links.ts";
import { pairingOf } from "./pairing.ts";

type Page = ReturnType<typeof pairingOf>;
const saying = ({ content, stated }: Traits) => content + stated;

export function identify(rows: readonly Row[], history: History, reading: Reading) {
  const page = pairingOf(rows, history, reading);
  for (const rule of [sameId, sameContent, sameLink, moved, watched, reread])
    if (page.pairs.size < rows.length) rule(page);
  return { pairs: page.pairs, tokens: page.tokens, shared: page.shared };
}

/** A row with an `id` field is known by that, and a whole mail by its Message-ID. */
function sameId({ pair, find }: Page): void {
  pair(({ givenId, isGuid }) => (givenId && !isGuid ? find("id", givenId) : []));
  pair(({ mail }) => (mail?.isWhole ? find("mail", mail.key) : []));
}

/** The same link or none, and the same content: exactly, then but for what ticks, then but for a typo. */
function sameContent(page: Page): void {
  const { rows, pair, lastWith, addressOf, shared } = page;
  const [placeOf, wordsAt] = [(each: Traits) => `${addressOf(each)}`, (each: Traits) => addressOf(each) + each.words];
  pair(lastWith((each) => `${addressOf(each)} ${each.exact} ${each.stated}`));
  // One date for all rows is the page's, and not theirs.
  const hasOneDate = (page.isLone || rows.length > 1) && new Set(rows.map(({ stated }) => stated)).size === 1;
  const isSame = (row: Row, known: Known) => {
    if (addressOf(row) !== addressOf(known)) return false;
    if (row.content === known.content) return page.laterBy(row, known) === 0 || row.showsDate || hasOneDate;
    if (known.stated) return row.stated && page.laterBy(row, known) === 0;
    // A later date than "yesterday" stood for is another item's.
    return !row.date || Date.parse(row.date) <= known.date || row.words !== known.words;
  };
  // What looks like a counter may be all that tells "Lecture 1" from "Lecture 2".
  const isTelling = page.isUnique(saying);
  const hasTicked = (row: Row, known: Known) =>
    row.words === known.words && (row.edition === known.edition || (row.title === known.title && isTelling(row)));
  const hasTypo = (row: Row, known: Known) => row.words !== known.words && isSameText(row.words, known.words);
  // Under `changes`, an earlier price must not be taken for the latest.
  const earlier = (kind: "exact" | "title") => (row: Row) => (page.hasChanges ? [] : page.find(kind, row[kind]));
  pair(lastWith(wordsAt), hasTicked, isSame);
  pair(earlier("exact"), isSame);
  pair((row) => (row.link && !shared.has(row) && !page.isLone ? [] : earlier("title")(row)), hasTicked, isSame);
  pair(lastWith(placeOf), hasTypo, isSame);

  // Links that pass from row to row, as "#item-1" or "/latest" do, name places and not items.
  const places = new Set<string | null>();
  pair(lastWith(saying), isTelling, (_, known) => page.timesShown(known) > 0 && places.add(addressOf(known)));
  for (const row of rows) if (places.has(addressOf(row))) shared.add(row);
}

/** Whether an item's link now serves another. One with a number or a date never does. */
function isNextEdition(row: Row, known: Known, page: Page): boolean {
  const [isLater, text, earlier] = [page.laterBy(row, known) > 0, textOf(row), textOf(known)];
  if ((numberOf(row.link) || hasDate(row.link)) && !row.isGuid) return false;
  if (!row.isGuid && !hasSlug(row.link))
    return isLater || (!isSameText(row.title, known.title) && (text === "" || text !== earlier));
  if (isLater) return Date.parse(row.stated ?? "") > page.now || namesFile(row.link) || isWhollyOther(text, earlier);
  return !row.isGuid && !isNamedAfter(row) && !isNamedAfter(known) && isWhollyOther(row.words, known.words);
}

/** A link or guid that is one item's alone says which item it is, until it serves the next edition. */
function sameLink(page: Page): void {
  const { pair, find, addressOf, shared, hasChanges } = page;
  const agrees = (row: Row, known: Known) => {
    const isAlone = page.isLone && !hasChanges && !row.isGuid;
    // Another source, or another sender, has its own words for it.
    if (known.isForeign || row.mail) return row.title === known.title || !(known.isShared || isAlone);
    if (known.isShared) shared.add(row);
    // A story's link may have been in another row for a while.
    if (shared.has(row) && isNamedAfter(row) && page.timesShown(row) <= 2)
      return page.laterBy(row, known) === 0 && !isWhollyOther(row.title, known.title);
    // What was learnt of tokens may be wrong, so a link that agrees only without them needs more.
    const isSure = row.isGuid || row.link === known.link || row.title === known.title || textOf(row) === textOf(known);
    return isSure && !shared.has(row) && !isAlone && (hasChanges || !isNextEdition(row, known, page));
  };
  // A sender who links to a page again, in other words, has more to tell.
  const isNotRetold = ({ mail, link }: Row) => !mail || !link || find("story", mail.sender, link).length === 0;
  const earlier = (row: Row) => {
    const [address, link] = [addressOf(row), (row.isGuid && row.link) || addressOf(row)];
    const byLink = link ? find("link", link).filter((known) => !row.isGuid || !known.givenId || known.isForeign) : [];
    const all = [...(row.isGuid && address ? find("id", address) : []), ...byLink];
    return all.filter((known, index) => index === 0 || known.isForeign);
  };
  for (const candidates of [page.lastWith(addressOf), earlier]) pair(candidates, isNotRetold, agrees);
}

/** Another link is another item, unless the old row has gone and more than its words agrees. */
function moved(page: Page): void {
  const { rows, pair, addressOf } = page;
  const [number, title] = [({ link }: Traits) => numberOf(link), ({ title }: Traits) => title];
  const lastAlike = [number, title, ({ words }: Traits) => words].map(page.lastWith);
  const gone = memo((row: Row) =>
    (page.pairs.has(row) || row.mail || !addressOf(row) ? [] : [...lastAlike, () => page.find("title", row.title)])
      .flatMap((candidates) => candidates(row))
      .filter((known) => !known.isForeign && page.timesShown(known) === 0),
  );
  const haveFigures = (row: Row, known: Known) => figuresAgree(withoutDates(row.link), withoutDates(known.link));
  const haveNumber = (row: Row, known: Known) =>
    number(row) && number(row) === number(known) && !isWhollyOther(row.words, known.words);
  // The figures in a slug change only with its headline.
  pair(
    gone,
    haveNumber,
    (row, known) => haveFigures(row, known) || row.title !== known.title,
    page.isUnique(number, addressOf),
  );

  const hasOwnTitle = page.isUnique(title);
  const haveWords = (row: Row, known: Known) =>
    (haveFigures(row, known) && hasOwnTitle(row)) || (textOf(row) !== "" && row.words === known.words);
  pair(gone, (row, known) => row.stated && known.stated && page.laterBy(row, known) === 0, haveWords);

  // Three rows that move alike are a site's new addresses.
  const folderOf = ({ link }: Traits) => link?.replace(/[^/]*$/, "").replace(/\d+/g, "0");
  const wayOf = (row: Row, known: Known) => {
    const isSameName = row.title === known.title && slugOf(row.link) === slugOf(known.link) && !namesFile(row.link);
    return isSameName && figuresAgree(row.link, known.link) && `${folderOf(known)} ${folderOf(row)}`;
  };
  const ways = tally(rows.flatMap((row) => [...new Set(gone(row).map((known) => wayOf(row, known)))].filter(Boolean)));
  pair(gone, (row, known) => (ways.get(wayOf(row, known)) ?? 0) >= 3);
}

/** Under `changes`, a row without a link of its own is known by its title. A lone one is the same whatever it is called. */
function watched({ pair, lastWith, find, addressOf, isLone, hasChanges }: Page): void {
  const titled = [lastWith(({ title }) => (isLone ? "" : title)), ({ title }: Row) => find("title", title)];
  for (const each of hasChanges ? titled : [])
    pair(each, (row, known) => addressOf(row) === addressOf(known) && !row.mail);
}

/** Other patterns, or another release on the same page, make other fields of the same rows. One that stays is enough. */
function reread(page: Page): void {
  if (!page.isUnchanged && (!page.isReread || page.isLone)) return;
  const datesAgree = (row: Row, known: Known) => page.isUnchanged || page.laterBy(row, known) === 0;
  const lastWith = (trait: "content" | "link" | "title") => page.lastWith((each) => each[trait]);
  page.pair(lastWith("content"), datesAgree);
  page.pair(lastWith("link"));
  page.pair(lastWith("title"), datesAgree);
  page.pair(({ title, mail }) => (mail ? [] : page.find("title", title)), datesAgree);
}
