/** Which stored item each row is. The surest evidence goes first, and a row that none fits is new. */

import { DAY, HOUR } from "../base/time.ts";
import { canonicalLink } from "../html/url.ts";
import { MASK } from "../secrets/mask.ts";
import { Comparison } from "./comparison.ts";
import { itemsWithKey, type Known } from "./history.ts";
import { keyOf } from "./keys.ts";
import {
  bodyOf,
  differsByAName,
  figuresIn,
  isPartOf,
  isRegular,
  isSameText,
  isWithinADay,
  opensAlike,
  skeletonOf,
  timeBetween,
} from "./likeness.ts";
import { unsealer } from "./sealed.ts";
import type { Sighting, Traits } from "./sightings.ts";
import type { Visit } from "./sources.ts";

export interface Circumstances {
  /** The items that the documents showed last time, in their order. */
  last: Known[];
  tokens: string[];
  /** The page has never had more than one item, so its link is no sign of sameness: a daily comic keeps it. */
  isLone: boolean;
  /** Why the same rows may now give other links, titles, dates or texts. */
  reread?: "edited" | "repaired" | "upgraded";
  /** The documents themselves are as they were. */
  isUnchanged: boolean;
}

export interface Recognised {
  pairs: ReadonlyMap<Sighting, Known>;
  /** The rows whose link or guid is, or ever was, another item's too. */
  shared: ReadonlySet<Sighting>;
  tokens: string[];
}

/** All that the steps below go by. */
interface Evidence extends Circumstances {
  visit: Visit;
  page: Comparison;
  shared: Set<Sighting>;
  /** The feed watches fields: whether an item that has changed is news is then for those to say. */
  watches: boolean;
  /** Of all that the feed has ever seen, the latest first. */
  stored(key: string, most?: number): Known[];
  laterBy(row: Traits, known: Traits): number;
}

export function recognise(visit: Visit, rows: readonly Sighting[], circumstances: Circumstances): Recognised {
  const { db, feed } = visit;
  const unsealed = unsealer(rows);
  const page = new Comparison(rows, circumstances.last.map(unsealed), circumstances.tokens);
  const shared = new Set(rows.filter((row) => page.sharesHandle(row)));
  const evidence: Evidence = {
    ...circumstances,
    visit,
    page,
    shared,
    watches: feed.changes.length > 0,
    stored: (key, most) => itemsWithKey(db, feed.id, key, most).map(unsealed),
    laterBy: (row, known) => timeBetween(row, known, feed.timezone),
  };
  for (const step of [named, unchanged, renumbered, sameLink, ticked, moved, watched, reread, readFuller])
    if (page.pairs.size < rows.length) step(evidence);
  return { pairs: page.pairs, shared, tokens: page.tokens };
}

const hasChosenId = ({ givenId, item }: Sighting) => givenId !== null && !item.isGuid;

/** The user's `id` field has the last word on what is another item. */
function isRuledOut({ visit }: Evidence, row: Sighting, known: Known): boolean {
  return hasChosenId(row) && known.givenId !== null && known.source === visit.source.key;
}

/** A whole mail is known by its key, and a row with an `id` field by that. */
function named({ page, visit, stored }: Evidence): void {
  page.pair((row) => {
    const byId = hasChosenId(row) ? stored(keyOf.id(visit.source.key, row.givenId ?? ""), 1) : [];
    return row.item.whole ? [...byId, ...stored(keyOf.mail(row.document.key))] : byId;
  });
}

/** The same link, or none, and the same content: as last time, or as at any time before. */
function unchanged(evidence: Evidence): void {
  const { page, isLone, watches, stored, laterBy } = evidence;
  page.pair(
    page.lastWith((each) => `${page.handleOf(each)} ${each.content} ${each.stated}`),
    (row, known) => !isRuledOut(evidence, row, known),
  );
  // An earlier price must not be taken for the latest.
  if (watches) return;

  // The content holds the date, unless that stands in a heading. One date for all rows is the page's, and not theirs.
  const hasOneDate = (isLone || page.rows.length > 1) && new Set(page.rows.map(({ stated }) => stated)).size === 1;
  const isSameOccasion = (row: Sighting, known: Known) =>
    laterBy(row, known) === 0 ||
    hasOneDate ||
    // "9 March" is read as another year's once that day has come round.
    (row.stated?.slice(4) === known.stated?.slice(4) && page.hasOwnTitle(row));
  const isSameHandle = (row: Sighting, known: Known) => {
    const [now, before] = [page.handleOf(row), page.handleOf(known)];
    if (now === before || !now || !before || (row.link !== null && row.link === known.link)) return true;
    const isSameDate = row.stated !== null && row.stated === known.stated;
    return (isLone || isSameDate) && page.hasOwnText(row) && !row.document.mail && !isPassedOn(page, row, known);
  };
  page.pair(
    (row) => (row.item.whole ? [] : stored(keyOf.content(row.content))),
    (row, known) => isSameHandle(row, known) && isSameOccasion(row, known) && !isRuledOut(evidence, row, known),
  );
}

/** The row has another item's link of last time, or its own has gone to another row. */
function isPassedOn(page: Comparison, row: Sighting, known: Known): boolean {
  return page.wasShown(page.handleOf(row)) || page.isShown(page.handleOf(known));
}

/** Links that pass from row to row, as "#item-1" or "/latest" do, name places and not items. */
function renumbered(evidence: Evidence): void {
  const { page, shared, laterBy } = evidence;
  const passed = new Set<string | null>();
  page.pair(
    page.lastWith(({ content }) => content),
    (row, known) => {
      const [now, before] = [page.handleOf(row), page.handleOf(known)];
      if (now === before || laterBy(row, known) !== 0 || isRuledOut(evidence, row, known)) return false;
      if (!isPassedOn(page, row, known) || !(page.hasOwnTitle(row) || page.hasOwnText(row))) return false;
      passed.add(before).add(page.wasShown(now) ? now : null);
      return true;
    },
  );
  passed.delete(null);
  if (passed.size > 0) for (const row of page.rows) if (passed.has(page.handleOf(row))) shared.add(row);
}

/** A link or guid that is one item's alone says which item it is, however that is edited, until it serves the next edition. */
function sameLink(evidence: Evidence): void {
  const { page, visit, shared, isLone, watches, stored, laterBy } = evidence;
  const source = visit.source.key;
  const isNextEdition = (row: Sighting, known: Known) => {
    const later = laterBy(row, known);
    const recurs = isRegular(later) || (later > 0 && Date.parse(row.stated ?? "") > visit.now);
    if (later === 0 || recurs || row.title !== known.title) return later !== 0;
    return (
      !isSameText(row.words, known.words) && !(row.item.content.hasCounters && differsByAName(row.words, known.words))
    );
  };
  const agrees = (row: Sighting, known: Known) => {
    if (isRuledOut(evidence, row, known)) return false;
    // Another source, or another sender, has its own words for it.
    if (known.source !== source || row.document.mail)
      return row.title === known.title || !(known.sharesLink || (isLone && !watches));
    if (known.sharesLink) shared.add(row);
    if (shared.has(row) || (isLone && !watches && !row.item.isGuid)) return false;
    // What was learnt of tokens may be wrong, so a link that agrees only without them needs more.
    const isExact = page.handleOf(row, []) === page.handleOf(known, []);
    return (
      (isExact || row.title === known.title || bodyOf(row) === bodyOf(known)) && (watches || !isNextEdition(row, known))
    );
  };
  // A sender who links to a page again, in other words, has more to tell.
  const isRetold = ({ link, document: { mail } }: Sighting) =>
    mail && link && stored(keyOf.story(mail.sender.address, link), 1).length > 0;
  const lastWithHandle = page.lastWith((each) => page.handleOf(each));
  page.pair((row) => (isRetold(row) ? [] : lastWithHandle(row)), agrees);
  page.pair((row) => {
    const handle = page.handleOf(row);
    if (!handle || row.item.whole || isRetold(row)) return [];
    const byGuid = row.item.isGuid ? stored(keyOf.id(source, handle), 1) : [];
    const byLink = row.link ? stored(keyOf.link(row.item.isGuid ? row.link : handle), 20) : [];
    const hasOtherGuid = (known: Known) => row.item.isGuid && known.givenId !== null && known.source === source;
    return [...byGuid, ...byLink.filter((known) => !hasOtherGuid(known))].filter(
      (known, index) => index === 0 || known.source !== source,
    );
  }, agrees);
}

/** A row that only its content can tell has had a typo mended, or its date worded anew. */
function ticked(evidence: Evidence): void {
  const { page, laterBy } = evidence;
  // A later date than "yesterday" stood for is another item's.
  const isSameDate = (row: Sighting, known: Known) => {
    if (known.stated) return row.stated !== null && laterBy(row, known) === 0;
    const time = Date.parse(row.item.fields.date ?? "");
    return row.words !== known.words ? !row.stated : time <= known.date;
  };
  page.pair(
    page.lastWith((each) => `${page.handleOf(each)} ${skeletonOf(each)}`),
    (row, known) => isSameText(row.words, known.words) && isSameDate(row, known) && !isRuledOut(evidence, row, known),
  );
}

/** A shorter text may be what a series says of each of its issues. */
const TELLING = 100;

/** A newcomer with another link takes the place of an item that has just left, under its title and with its text or date. */
function moved(evidence: Evidence): void {
  const { page, visit, isLone, laterBy } = evidence;
  const isInPlace = page.samePlace();
  const nameOf = ({ link }: Traits) => /[^/]*$/.exec(link?.replace(/[?#].*/, "") ?? "")?.[0] ?? "";
  const agrees = (row: Sighting, known: Known) => {
    if (page.handleOf(row) === page.handleOf(known) || row.document.mail || isRuledOut(evidence, row, known))
      return false;
    const later = laterBy(row, known);
    const isSameWords = isSameText(row.words, known.words) || opensAlike(row.words, known.words);
    const textAgrees = isSameWords && (page.hasOwnText(row) || (row.link !== null && row.link === known.link));
    const dateAgrees = row.stated !== null && known.stated !== null && later === 0;
    if (textAgrees && (dateAgrees || (later === 0 && page.isSamePath(row, known)))) return true;
    // Under another date it may pass a neighbour or two.
    if (!isInPlace(row, known, later === 0 ? 0 : 2)) return false;

    const isTelling = bodyOf(row).length >= TELLING;
    const isNextFile =
      nameOf(row) !== nameOf(known) && nameOf(row).replace(/\d+/g, "0") === nameOf(known).replace(/\d+/g, "0");
    if (later === 0 && textAgrees) return isTelling || !(isNextFile && nameOf(row).includes("."));
    if (!page.hasOwnTitle(row)) return false;
    const isSameNumber = figuresIn(page.handleOf(row, [])) === figuresIn(page.handleOf(known, []));
    if (later === 0) return dateAgrees && !isLone && (isSameWords || isSameNumber);

    // Sites redate a post, mostly by a day. One that recurs comes at a regular time, or under today's date or a later one.
    const recurs = isRegular(later) || (later > 0 && Date.parse(row.stated ?? "") > visit.now - 2 * DAY);
    const isRedated = isWithinADay(later) || (textAgrees && nameOf(row) === nameOf(known) && (later < 0 || isTelling));
    return isSameWords && isRedated && (isSameNumber || isTelling) && !recurs;
  };
  // Among many rows with one title, the words find the right one at once.
  for (const label of [({ words }: Traits) => words, ({ title }: Traits) => title, skeletonOf])
    page.pair(
      page.lastWith(label),
      (row, known) => (row.title === known.title || isSameText(row.words, known.words)) && agrees(row, known),
    );
}

/** Where fields are watched, a row without a link of its own is known by its title. */
function watched(evidence: Evidence): void {
  const { page, visit, isLone, watches, stored } = evidence;
  if (!watches) return;
  const agrees = (row: Sighting, known: Known) =>
    page.handleOf(row) === page.handleOf(known) && !row.document.mail && !isRuledOut(evidence, row, known);
  page.pair(
    // The one thing that a page is watched for is the same thing, whatever it is called today.
    page.lastWith(({ title }) => (isLone ? "" : title)),
    agrees,
  );
  page.pair((row) => stored(keyOf.title(visit.source.key, row.title), 20), agrees);
}

/** Other patterns, or another release, may make other fields of the same rows. */
function reread({ page, visit, reread, isUnchanged, isLone, stored, laterBy }: Evidence): void {
  if (!reread) return;
  const anyLast = page.lastWith(() => "");
  const isSameDate = (row: Sighting, known: Known) => isUnchanged || laterBy(row, known) === 0;
  const lastIds = new Set(page.last.map(({ id }) => id));
  const isEarlier = (known: Known) => lastIds.has(known.id) || known.withdrawn === 1;
  // Unless its old link is still in it, or had a part masked, the row has another link because the page says so.
  const keepsLink = ({ item }: Sighting, { link }: Known) =>
    !link ||
    link.includes(MASK) ||
    Array.from(item.fields.description?.match(/(?<= href=")[^"]*/g) ?? []).some(
      (href) => canonicalLink(href.replaceAll("&amp;", "&")) === link,
    );
  page.pair(
    (row) => stored(keyOf.content(row.content)),
    (row, known) => (isSameDate(row, known) || page.hasOwnTitle(row)) && keepsLink(row, known),
  );
  // The page may have news too, which a mere upgrade must not hide: only counters that were not known as such may differ.
  if (!isUnchanged && (reread === "upgraded" || isLone)) {
    const isFigure = (word: string) => /^[\d.,]+[km]?$/.test(word);
    page.pair(
      anyLast,
      (row, known) => isPartOf(row.words, known.words, isFigure) && isSameDate(row, known) && keepsLink(row, known),
    );
    return;
  }

  const linked = (row: Sighting) => (row.link ? stored(keyOf.link(row.link), 100).filter(isEarlier) : []);
  page.pair(linked, (row, known) => row.title === known.title && isSameDate(row, known));
  page.pair(linked);
  page.pair(
    page.lastWith(({ title }) => title),
    isSameDate,
  );
  page.pair(
    (row) => stored(keyOf.title(visit.source.key, row.title), 100),
    (row, known) => (reread === "repaired" || isEarlier(known)) && isSameDate(row, known),
  );
  if (reread === "upgraded") page.pair(anyLast, (row, known) => isPartOf(row.words, known.words));
}

const FURTHEST_ZONE = 14 * HOUR;

/** Another release may read more of the same entry: its zone, words that it took for tags, a picture or a link. */
function readFuller({ page, reread, isLone, shared, laterBy }: Evidence): void {
  if (reread !== "upgraded" || isLone) return;
  page.pair(
    page.lastWith((each) => page.handleOf(each)),
    (row, known) =>
      !shared.has(row) &&
      !known.sharesLink &&
      Math.abs(laterBy(row, known)) <= FURTHEST_ZONE &&
      isPartOf(row.words, known.words),
  );
  page.pair(
    page.lastWith(({ title }) => title),
    (row, known) =>
      page.handleOf(known) === null &&
      page.hasOwnTitle(row) &&
      laterBy(row, known) === 0 &&
      // Its pictures follow its words, and it had none.
      known.words.endsWith("\n") &&
      row.words.startsWith(known.words),
  );
}
