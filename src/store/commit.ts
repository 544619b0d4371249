/** Stores what a source gave: new rows become items, and known rows update theirs. */
import { releaseOf } from "../base/package.ts";
import { firstPast } from "../base/time.ts";
import { identify } from "../identity/index.ts";
import { rowsOf } from "../identity/rows.ts";
import type { Batch, Extracted, Row, SourceState } from "../model/index.ts";
import { isEdited, type StoredDocument, saveDocument, storedDocument } from "./documents.ts";
import { correctDate, selectionOf, withdraw } from "./edits.ts";
import { adoptFollow } from "./follow.ts";
import { historyOf } from "./history.ts";
import { type Arrival, changedFields, insert, update, type Writing } from "./items.ts";
import { CLEANING, saveMail } from "./mails.ts";
import { underOwnKey } from "./reused-id.ts";
import { markUnscreened } from "./screening.ts";
import { saveSourceState, sourceState, type Visit } from "./sources.ts";
import { BURST } from "./window.ts";

export interface Committed {
  /** The stored items that the documents show, in their order. */
  items: number[];
  /** The documents that were stored. A mail that is stored already is not among them. */
  read: Extracted[];
  /** How many items an edit has withdrawn. */
  withdrawn: number;
}

/** One commit, while it runs. */
interface Commit extends Visit {
  batch: Batch;
  /** The source's state before this batch. */
  before?: SourceState;
}

/** Stores a batch's items and the state of their source in one transaction. */
export function commit({ db, feed, source, run, now }: Visit, batch: Batch): Committed {
  return db.transaction(() => {
    const before = sourceState(db, feed.id, source.key);
    const visit = { db, feed, source, run, now, batch, before };
    if (before && before.version !== source.version && before.patternsVersion !== source.patternsVersion)
      adoptFollow(visit);
    const state = { ...batch.state };
    const committed: Committed = { items: [], read: [], withdrawn: 0 };
    const isMail = !!batch.documents[0]?.mail;
    // A source's pages are one list, through which items move. Each mail is a list of its own, and the newest comes first.
    const lists = isMail ? batch.documents.map((mail) => [mail]) : [batch.documents];
    let above = batch.documents.reduce((count, { extraction }) => count + extraction.items.length, 0);
    for (const list of lists) {
      for (const { extraction } of list) above -= extraction.items.length;
      const documents = list.flatMap((document) => underOwnKey(db, feed.id, document) ?? []);
      const saved = documents.length > 0 && commitList(visit, documents, above);
      if (!saved) continue;
      if (!isMail) state.tokens = saved.tokens;
      committed.items = [...saved.items, ...committed.items];
      committed.read.push(...documents);
      committed.withdrawn += saved.withdrawn;
    }
    saveSourceState(db, feed.id, source.key, state);
    if (isMail || source.kind === "mail") markUnscreened(db, feed.id);
    return committed;
  });
}

/** Whether a page shows an item that is not stored yet. Under `changes`, any page may have news. */
export function showsNews(visit: Visit, document: Extracted, state: SourceState): boolean {
  const { rows, pairs, hasChanges } = compare(visit, [readOf(visit, document)], state);
  return hasChanges || pairs.size < rows.length;
}

/** A document beside what is stored of it. */
interface Read {
  document: Extracted;
  stored?: StoredDocument;
  /** The user has changed how it is read. */
  edited: boolean;
  /** Only that has changed, so its rows replace those that it gave before. */
  replaces: boolean;
}

function readOf(visit: Visit, document: Extracted): Read {
  const stored = storedDocument(visit, document);
  const edited = !!stored && isEdited(visit, document, stored);
  return { document, stored, edited, replaces: edited && stored?.hash === document.hash };
}

type Comparison = ReturnType<typeof compare>;

/** Pairs the documents' rows with the items that are known. */
function compare(visit: Visit, read: readonly Read[], state: SourceState) {
  const { feed, now } = visit;
  const repaired = read[0]?.document.extraction.change === "repaired";
  const edited = read.some(({ edited }) => edited);
  const upgraded = read.some(({ stored }) => stored && stored.release !== releaseOf());
  const cause: Writing["cause"] = repaired ? "repaired" : edited ? "edited" : upgraded ? "upgraded" : undefined;
  const reading = {
    now,
    timezone: feed.timezone,
    isLone: !read[0]?.document.mail && (state.most ?? 0) <= 1,
    hasChanges: feed.changes.length > 0,
    isUnchanged: read.every(({ document, stored }) => stored?.hash === document.hash),
    isReread: repaired || edited,
  };
  const documents = read.map(({ document }) => document);
  const storedIds = read.flatMap(({ stored }) => stored?.id ?? []);
  const rows = rowsOf(documents, reading);
  const history = historyOf(visit, storedIds, rows, state.tokens ?? []);
  const comparable = rows.filter(({ item }) => !item.watch);
  return { rows, last: history.last, cause, ...visit, ...reading, ...identify(comparable, history, reading) };
}

/** `above` is the number of items that come before these in the feed. It keeps undated items in order. */
function commitList(visit: Commit, documents: Extracted[], above: number) {
  const { db, feed, batch } = visit;
  const read = documents.map((document) => readOf(visit, document));
  const [first] = read as [Read];
  // Edited patterns that find nothing are a slip, and take nothing away.
  const givesNothing = ({ extraction }: Extracted) => extraction.items.length === 0 || extraction.problem !== undefined;
  if (read.every(({ document, replaces, stored }) => replaces && stored?.items.length && givesNothing(document)))
    return undefined;
  const found = compare(visit, read, batch.state);
  if (first.document.mail && first.stored?.items.length && !first.replaces) {
    renewMail(found, first.document, first.stored);
    return undefined;
  }

  const arrivals = read.map((each) => arrivalOf(visit, each));
  const items = storeRows(visit, read, arrivals, found, above);
  const idsOf = (some: Row[]) => some.map((row) => items.get(row) ?? 0);
  for (const [page, { document, stored }] of read.entries()) {
    // A watch's change is not a row of the page, so no later edit of the patterns withdraws it.
    const shown = idsOf(found.rows.filter((row) => row.document === document && row.item.watch !== "change"));
    saveDocument(visit, document, { items: shown, ...(arrivals[page] as Arrival) }, stored);
    saveMail(db, feed.id, document);
  }
  const mayWithdraw = found.cause === "edited" && found.rows.length > 0;
  const withdrawn = mayWithdraw ? withdraw(visit, found.last, first.document, first.replaces) : 0;
  return { items: idsOf(found.rows), tokens: found.tokens, withdrawn };
}

/** Updates the item of each known row, adds one for each other, and gives their ids. */
function storeRows(visit: Commit, read: Read[], arrivals: Arrival[], found: Comparison, above: number) {
  const { now, before } = visit;
  // A new source that shows the items of a removed one is that list at another address. What stands above them is news.
  const isInherited = (row: Row) => !row.mail && found.pairs.get(row)?.isForeign === false;
  const firstInherited = before ? -1 : found.rows.findIndex(isInherited);
  const items = new Map<Row, number>();
  // What is stored last comes first in the feed.
  for (const [index, row] of [...found.rows.entries()].reverse()) {
    const page = read.findIndex(({ document }) => document === row.document);
    const known = found.pairs.get(row);
    const earlier = known && !found.isUnchanged && !read[page]?.replaces && changedFields(found, known, row);
    if (known && !earlier) {
      if (found.cause === "edited") correctDate(visit, known, row, above + index);
      update(found, known, row);
      items.set(row, known.id);
    } else {
      const date =
        firstPast([known ? undefined : row.date, row.document.mail?.date], now) ?? now - (above + index) * 1000;
      const arrival = index < firstInherited ? { run: visit.run, arrived: now, isNews: true } : arrivals[page];
      items.set(row, insert(found, row, { date, earlier: earlier || undefined, ...(arrival as Arrival) }));
    }
  }

  return items;
}

/** Where a document's new rows go in the feed, and whether they are pushed. Old rows that an edit brings in are not. */
function arrivalOf({ source, run, now, batch, before }: Commit, { document, stored, replaces }: Read): Arrival {
  // What replaces earlier items takes their place in the feed, not the top.
  if (stored && replaces) return { run: stored.run, arrived: stored.arrived, isNews: false };
  if (!before?.imported) return { run, arrived: 0, isNews: false };
  if (document.mail) {
    const isRecent = Date.parse(document.mail.date ?? "") > now - BURST;
    return { run, arrived: now, isNews: isRecent || !batch.state.cursor?.isImporting };
  }
  // A further page that an edit has us read goes below the others.
  if (!stored && before.version !== source.version) return { run: 0, arrived: 0, isNews: false };
  const isOtherList =
    before.patternsVersion !== source.patternsVersion && before.selection !== selectionOf(source.patterns);
  return { run, arrived: now, isNews: !isOtherList || !!before.isFailing };
}

/** A stored mail is not split again. But a new release updates its page, its files and, if it is whole, its item. */
function renewMail(found: Comparison, document: Extracted, stored: StoredDocument): void {
  const { db, feed, source } = found;
  const isOthers = stored.source !== source.key && feed.sources.some(({ key }) => key === stored.source);
  if (isOthers || document.isProvisional || (stored.release === releaseOf() && stored.source === source.key)) return;
  const [row] = found.rows;
  const known = row?.item.whole && stored.items.length === 1 && found.pairs.get(row);
  if (row && known) update({ ...found, cause: "upgraded" }, known, row);
  saveMail(db, feed.id, document, known ? CLEANING : 0);
  saveDocument(found, document, stored, stored);
}
