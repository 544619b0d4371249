/** Decides which known item each row is. The surest rule goes first, and a row that no rule pairs is new. */
import { groupBy, tally } from "../base/groups.ts";
import { memo } from "../base/memo.ts";
import type { History, Known, Reading, Row, Traits } from "../model/index.ts";
import {
  figuresAgree,
  hasDate,
  hasSlug,
  isNamedAfter,
  isSameText,
  isUnrelated,
  laterBy,
  namesFile,
  numberOf,
  slugOf,
  textOf,
  withoutDates,
} from "./likeness.ts";
import { learnTokens, steadyId, withoutTokens } from "./tokens.ts";

/** In characters. A shorter text may be the standing line of a series, such as "Read the latest issue". */
const LONG_TEXT = 100;

type Page = ReturnType<typeof pairingOf>;
const contentAndDate = ({ content, stated }: Traits) => content + stated;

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

/** The same link or none, and the same content: exactly, then ignoring counters, then ignoring typos. */
function sameContent(page: Page): void {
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
function isNextEdition(row: Row, known: Known, page: Page): boolean {
  const [isLater, text, earlier] = [page.laterBy(row, known) > 0, textOf(row), textOf(known)];
  if ((numberOf(row.link) || hasDate(row.link)) && !row.isGuid) return false;
  if (!row.isGuid && !hasSlug(row.link)) {
    // A bare title that has only lost words, as in a redesign, says nothing new.
    const isShortened = text === "" && ` ${known.title} `.includes(` ${row.title} `);
    return isLater || (!isSameText(row.title, known.title) && !isShortened && (text === "" || text !== earlier));
  }
  if (isLater) return Date.parse(row.stated ?? "") > page.now || namesFile(row.link) || isUnrelated(text, earlier);
  return !row.isGuid && !isNamedAfter(row) && !isNamedAfter(known) && isUnrelated(row.words, known.words);
}

/** A link or guid that only one item has identifies it, unless it now leads to the next edition. */
function sameLink(page: Page): void {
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
    const isSure = row.isGuid || row.link === known.link || row.title === known.title || textOf(row) === textOf(known);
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
    (haveFigures(row, known) && hasOwnTitle(row)) || (textOf(row) !== "" && row.words === known.words);
  pair(gone, (row, known) => row.stated && known.stated && page.laterBy(row, known) === 0, haveWords);

  const hasSameName = (row: Row, known: Known) =>
    row.title === known.title && slugOf(row.link) === slugOf(known.link) && !namesFile(row.link);

  // A post that is redated gets a new address on many blogs. Unlike the next issue of a series, it has the same long
  // text, is not an event that lies ahead, and its old row went while older ones stayed.
  const isRedated = (row: Row, known: Known) =>
    isSameText(row.words, known.words) &&
    textOf(row).length >= LONG_TEXT &&
    Date.parse(row.stated ?? "") <= page.now &&
    rows.some((other) => other !== row && other.stated && known.stated && other.stated < known.stated);
  pair(page.lastWith(title), (row, known) => gone(row).includes(known), hasSameName, haveFigures, isRedated);

  // Three rows that move alike are a site's new addresses.
  const folderOf = ({ link }: Traits) => link?.replace(/[^/]*$/, "").replace(/\d+/g, "0");
  const wayOf = (row: Row, known: Known) =>
    hasSameName(row, known) && figuresAgree(row.link, known.link) && `${folderOf(known)} ${folderOf(row)}`;
  const ways = tally(rows.flatMap((row) => [...new Set(gone(row).map((known) => wayOf(row, known)))].filter(Boolean)));
  pair(gone, (row, known) => (ways.get(wayOf(row, known)) ?? 0) >= 3);
}

/** Under `changes`, a row without a link of its own is known by its title. A lone one is the same whatever it is called. */
function watched({ pair, lastWith, find, addressOf, isLone, hasChanges }: Page): void {
  const titled = [lastWith(({ title }) => (isLone ? "" : title)), ({ title }: Row) => find("title", title)];
  for (const each of hasChanges ? titled : [])
    pair(each, (row, known) => addressOf(row) === addressOf(known) && !row.mail);
}

/**
 * Edited patterns or a new release may extract other fields from the same rows. One field that agrees is then enough.
 */
function reread(page: Page): void {
  if (!page.isUnchanged && (!page.isReread || page.isLone)) return;
  const datesAgree = (row: Row, known: Known) => page.isUnchanged || page.laterBy(row, known) === 0;
  const lastWith = (trait: "content" | "link" | "title") => page.lastWith((each) => each[trait]);
  page.pair(lastWith("content"), datesAgree);
  page.pair(lastWith("link"));
  page.pair(lastWith("title"), datesAgree);
  page.pair(({ title, mail }) => (mail ? [] : page.find("title", title)), datesAgree);
}

type Label = (traits: Traits) => string | null | undefined;

/** However large the page, a row is compared with only so many that have left it. */
const MOST_COMPARED = 100;

function pairingOf(rows: readonly Row[], { last, find, tokens: learnt }: History, reading: Reading) {
  const [pairs, taken] = [new Map<Row, Known>(), new Set<number>()];
  const hasGuids = rows.some(({ isGuid }) => isGuid);
  const addressUnder = (tokens: readonly string[]) => (each: Traits) =>
    hasGuids && each.givenId ? steadyId(each.givenId, tokens) : each.link && withoutTokens(each.link, tokens);
  const tokens = learnTokens(learnt, rows, last, addressUnder([]));
  const addressOf = addressUnder(tokens);
  const shown = tally(rows.map(addressOf));
  const timesShown = (each: Traits) => (addressOf(each) ? (shown.get(addressOf(each)) ?? 0) : 0);
  return {
    ...reading,
    rows,
    find,
    timesShown,
    /** The rows whose link or guid is, or once was, shared with another item. */
    shared: new Set(rows.filter((row) => timesShown(row) > 1)),
    laterBy: (row: Row, known: Known) => laterBy(row, known, reading.timezone),
    pairs,
    tokens,
    /** A row's guid where the source has guids, else its link. */
    addressOf,
    /** A test of whether no other row has a row's label, now or last time. Rows with the same `name` count as one. */
    isUnique(label: Label, name: (each: Traits) => unknown = (each) => each): (row: Row) => boolean {
      // Counted at first use, since most rows are paired before any rule asks.
      let counts: Map<unknown, number>[] | undefined;
      return (row) => {
        counts ??= [rows, last].map((some) => tally([...groupBy(some, name).values()].map(([each]) => label(each))));
        return counts.every((count) => (count.get(label(row)) ?? 0) <= 1);
      };
    },
    /** Looks up the unpaired items of the last reading that have a row's label. */
    lastWith(label: Label): (row: Row) => Known[] {
      const groups = groupBy(last, (known) => (taken.has(known.id) ? undefined : (label(known) ?? undefined)));
      return (row) => {
        const group: Known[] = (groups.size > 0 && groups.get(label(row) ?? "\0")) || [];
        while (group[0] && taken.has(group[0].id)) group.shift();
        return group.slice(0, MOST_COMPARED);
      };
    },
    /** Gives each row that has no pair yet the first of its candidates that is free, and that passes the tests. */
    pair(candidatesOf: (row: Row) => readonly Known[], ...tests: ((row: Row, known: Known) => unknown)[]): void {
      for (const row of rows) {
        const fits = (known: Known) =>
          !taken.has(known.id) && mayBe(row, known) && tests.every((test) => test(row, known));
        const known = !pairs.has(row) && candidatesOf(row).find(fits);
        if (!known) continue;
        pairs.set(row, known);
        taken.add(known.id);
      }
    },
  };
}

/** Rows with different `id` fields are never paired, and nor are whole mails with different Message-IDs. */
function mayBe({ givenId, isGuid, mail }: Row, known: Known): boolean {
  if (mail?.isWhole) return known.mail === mail.key || (!!givenId && known.givenId === givenId);
  return !givenId || isGuid || !known.givenId || known.isForeign || known.givenId === givenId;
}
