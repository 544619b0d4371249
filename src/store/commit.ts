import { releaseOf } from "../base/package.ts";
import { identify } from "../identity/index.ts";
import type { Batch, Gathered, SourceState } from "../model/index.ts";
import { correctDate, pastOf } from "./dates.ts";
import { isEdited, type StoredDocument, saveDocument, storedDocument } from "./documents.ts";
import { selectionOf, withdraw } from "./edits.ts";
import { adoptFollow } from "./follow.ts";
import { historyOf, type StoredItem } from "./history.ts";
import { changedFields, insert, update, type Writing } from "./items.ts";
import { CLEANING, markUnscreened, saveMail } from "./mails.ts";
import { underOwnKey } from "./reused-id.ts";
import { type ItemRow, rowsOf } from "./rows.ts";
import { saveSourceState, sourceState, type Visit } from "./sources.ts";
import { BURST } from "./window.ts";

export interface Committed {
  /** The stored items that the documents show, in their order. */
  items: number[];
  /** The documents that had not been read in this way before. */
  read: Gathered[];
  /** How many items an edit has taken back. */
  withdrawn: number;
}

/** Stores a batch's items together with the state of their source, which gains what its links have taught. */
export function commit(visit: Visit, batch: Batch): Committed {
  const { db, feed, source } = visit;
  return db.transaction(() => {
    const before = sourceState(db, feed.id, source.key);
    const state = { ...batch.state };
    if (before && before.version !== source.version && before.patternsVersion !== source.patternsVersion)
      adoptFollow(visit);
    const committed: Committed = { items: [], read: [], withdrawn: 0 };
    // A source's pages are one list, through which items move. Each mail is a list of its own, and the newest comes first.
    const lists = batch.documents[0]?.mail ? batch.documents.map((mail) => [mail]) : [batch.documents];
    let above = batch.documents.reduce((count, { extraction }) => count + extraction.items.length, 0);
    for (const list of lists) {
      for (const { extraction } of list) above -= extraction.items.length;
      const documents = list.flatMap((document) => underOwnKey(db, feed.id, document) ?? []);
      const saved = documents.length > 0 && commitList(visit, documents, batch, before, above);
      if (!saved) continue;
      if (!documents[0]?.mail) state.tokens = saved.tokens;
      committed.items = [...saved.items, ...committed.items];
      committed.read.push(...documents);
      committed.withdrawn += saved.withdrawn;
    }
    saveSourceState(db, feed.id, source.key, state);
    if (batch.documents[0]?.mail || source.kind === "mail") markUnscreened(db, feed.id);
    return committed;
  });
}

interface Read {
  document: Gathered;
  stored?: StoredDocument;
}

/** Pairs the documents' rows with the items that are known. */
function compare(visit: Visit, read: readonly Read[], { state, isRedesigned }: Omit<Batch, "documents">) {
  const { feed, now } = visit;
  const edited = read.some(({ document, stored }) => stored && isEdited(visit, document, stored));
  const upgraded = read.some(({ stored }) => stored && stored.release !== releaseOf());
  const cause: Writing["cause"] = isRedesigned ? "repaired" : edited ? "edited" : upgraded ? "upgraded" : undefined;
  const reading = {
    now,
    timezone: feed.timezone,
    isLone: !read[0]?.document.mail && (state.most ?? 0) <= 1,
    hasChanges: feed.changes.length > 0,
    isUnchanged: read.every(({ document, stored }) => stored?.hash === document.hash),
    isReread: isRedesigned || edited,
  };
  const rows = rowsOf(
    read.map(({ document }) => document),
    reading,
  );
  const history = historyOf(
    visit,
    read.flatMap(({ stored }) => stored?.id ?? []),
    rows,
    state.tokens ?? [],
  );
  return {
    rows,
    last: history.last,
    cause,
    ...reading,
    ...identify(
      rows.filter(({ item }) => !item.watch),
      history,
      reading,
    ),
  };
}

function commitList(visit: Visit, documents: Gathered[], batch: Batch, before: SourceState | undefined, above: number) {
  const { db, feed, now } = visit;
  const read = documents.map((document) => {
    const stored = storedDocument(visit, document);
    const replaces = stored?.hash === document.hash && isEdited(visit, document, stored);
    return { document, stored, replaces, ...arrivalOf(visit, { document, stored }, replaces, batch, before) };
  });
  const [first] = read as [(typeof read)[0]];
  const givesNothing = ({ extraction }: Gathered) => extraction.items.length === 0 || extraction.problem !== undefined;
  if (read.every(({ document, replaces, stored }) => replaces && stored?.items.length && givesNothing(document)))
    return undefined;
  const found = compare(visit, read, batch);
  if (first.document.mail && first.stored?.items.length && !first.replaces) {
    renewMail(visit, first.document, first.stored, found);
    return undefined;
  }

  // What is stored last comes first in the feed.
  const items = new Map<ItemRow, number>();
  for (const [index, row] of [...found.rows.entries()].reverse()) {
    const { replaces, run, arrived, isNews } = read[documents.indexOf(row.document)] ?? first;
    const known = found.pairs.get(row) as StoredItem | undefined;
    const earlier = known && !replaces && !found.isUnchanged ? changedFields(visit, known, row, found) : undefined;
    if (known && !earlier) {
      if (found.cause === "edited") correctDate(visit, known, row, above + index);
      update(visit, known, row, found);
      items.set(row, known.id);
    } else {
      const date = pastOf([known ? undefined : row.date, row.document.mail?.date], now) ?? now - (above + index) * 1000;
      items.set(
        row,
        insert(visit, row, { run, arrived, date, earlier, isNews: isNews && row.item.watch !== "first" }, found),
      );
    }
  }

  const idsOf = (some: ItemRow[]) => some.map((row) => items.get(row) ?? 0);
  for (const { document, stored, run, arrived } of read) {
    // A change is over once it is told, so no edit of the patterns takes it back.
    const shown = idsOf(found.rows.filter((row) => row.document === document && row.item.watch !== "change"));
    saveDocument(visit, document, { run, arrived, items: shown }, stored);
    saveMail(db, feed.id, document);
  }
  const withdrawn =
    found.cause === "edited" && found.rows.length > 0
      ? withdraw(visit, found.last, first.document, before, first.replaces)
      : 0;
  return { items: idsOf(found.rows), tokens: found.tokens, withdrawn };
}

/** Where a document's new rows go in the feed, and whether they are worth a push. Old rows that an edit brings in are not. */
function arrivalOf(
  { source, run, now }: Visit,
  { document, stored }: Read,
  replaces: boolean,
  { state }: Batch,
  before?: SourceState,
) {
  // What replaces earlier items takes their place in the feed, not the top.
  if (stored && replaces) return { run: stored.run, arrived: stored.arrived, isNews: false };
  if (!before?.imported) return { run, arrived: 0, isNews: false };
  if (document.mail)
    return {
      run,
      arrived: now,
      isNews: !state.cursor?.isImporting || Date.parse(document.mail.date ?? "") > now - BURST,
    };
  // A further page that an edit has us read goes below the others.
  if (!stored && before.version !== source.version) return { run: 0, arrived: 0, isNews: false };
  const isOtherList =
    before.patternsVersion !== source.patternsVersion && before.selection !== selectionOf(source.patterns);
  return { run, arrived: now, isNews: !isOtherList || !!before.isFailing };
}

/** A stored mail stays as it was split, but takes on what this release makes of its page, its files, and itself as one item. */
function renewMail(visit: Visit, document: Gathered, stored: StoredDocument, found: ReturnType<typeof compare>): void {
  const { db, feed, source } = visit;
  const isOthers = stored.source !== source.key && feed.sources.some(({ key }) => key === stored.source);
  if (isOthers || document.isProvisional || (stored.release === releaseOf() && stored.source === source.key)) return;
  const [row] = found.rows;
  const known = row?.item.whole && stored.items.length === 1 && (found.pairs.get(row) as StoredItem | undefined);
  if (row && known) update(visit, known, row, { ...found, cause: "upgraded" });
  saveMail(db, feed.id, document, known ? CLEANING : 0);
  saveDocument(visit, document, stored, stored);
}

/** Whether a page shows an item that is not stored yet. A watched field may change on any page. */
export function showsNews(visit: Visit, document: Gathered, state: SourceState): boolean {
  const { rows, pairs, hasChanges } = compare(visit, [{ document, stored: storedDocument(visit, document) }], {
    state,
  });
  return hasChanges || pairs.size < rows.length;
}
