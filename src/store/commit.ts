import { releaseOf } from "../base/package.ts";
import type { Batch, Gathered } from "../model/index.ts";
import { correctionOf } from "./correction.ts";
import { correctDate, pastOf } from "./dates.ts";
import { circumstancesOf, isEdited, type StoredDocument, saveDocument, storedDocument } from "./documents.ts";
import { adoptFollow } from "./followed.ts";
import { itemsWithKey, saveShown } from "./history.ts";
import { recognise } from "./identity.ts";
import { keyOf } from "./keys.ts";
import { CLEANING, saveMail } from "./mails.ts";
import { underOwnKey } from "./reused-id.ts";
import { markUnscreened } from "./screening.ts";
import { type Sighting, sightingsOf } from "./sightings.ts";
import { saveSourceState, sourceState, type Visit } from "./sources.ts";
import { withdraw } from "./withdrawal.ts";
import { changedFields, insert, update } from "./write-item.ts";

export interface Committed {
  /** The stored items that the documents show, in their order. */
  items: number[];
  /** The documents that had not been read in this way before. */
  read: Gathered[];
}

/** Stores a batch's items together with the state of their source, which gains what its links have taught. Only a merge, which has no batches, writes its own. */
export function commit(visit: Visit, batch: Batch): Committed {
  const { db, feed, source, now } = visit;
  return db.transaction(() => {
    const arrived = sourceState(db, feed.id, source.key)?.imported ? now : 0;
    const state = { ...batch.state };
    adoptFollow(visit);
    const committed: Committed = { items: [], read: [] };
    // A source's pages are one list, through which items move. Each mail is a list of its own, and the newest comes first.
    const lists = batch.documents[0]?.mail ? batch.documents.map((mail) => [mail]) : [batch.documents];
    let above = batch.documents.reduce((count, { extraction }) => count + extraction.items.length, 0);
    for (const list of lists) {
      const documents = list.map((document) => underOwnKey(db, feed.id, document));
      for (const { extraction } of documents) above -= extraction.items.length;
      const saved = documents.length > 0 && commitList(visit, documents, batch, { arrived, above });
      if (!saved) continue;
      if (!documents[0]?.mail) state.tokens = saved.tokens;
      committed.items = [...saved.items, ...committed.items];
      committed.read.push(...documents);
    }
    saveSourceState(db, feed.id, source.key, state);
    if (source.kind === "mail") markUnscreened(db, feed.id);
    return committed;
  });
}

function commitList(
  visit: Visit,
  documents: Gathered[],
  batch: Batch,
  { arrived, above }: { arrived: number; above: number },
): { items: number[]; tokens: string[] } | undefined {
  const { db, feed, now } = visit;
  const read = documents.map((document) => {
    const stored = storedDocument(visit, document);
    const replaces = stored?.hash === document.hash && isEdited(visit, document, stored);
    // What replaces earlier items takes their place in the feed, not the top.
    const arrival = replaces ? { run: stored.run, arrived: stored.arrived } : { run: visit.run, arrived };
    return { document, stored, replaces, arrival, before: stored?.shown ?? [] };
  });
  const [first] = read;
  const givesNothing = ({ extraction }: Gathered) => extraction.items.length === 0 || extraction.problem !== undefined;
  if (read.every(({ document, replaces, before }) => replaces && before.length > 0 && givesNothing(document)))
    return undefined;
  if (first?.document.mail && first.stored && !first.replaces && first.before.length > 0) {
    renewMail(visit, first.document, first.stored);
    return undefined;
  }

  const rows = sightingsOf(documents);
  const circumstances = circumstancesOf(visit, read, batch);
  const findings = {
    ...circumstances,
    ...recognise(
      visit,
      rows.filter(({ item }) => !item.watch),
      circumstances,
    ),
  };
  const correction = correctionOf(visit, rows, findings);

  // What is stored last comes first in the feed.
  const items = new Map<Sighting, number>();
  for (const [index, row] of [...rows.entries()].reverse()) {
    const { replaces, arrival } = read[documents.indexOf(row.document)] as (typeof read)[0];
    // Another list comes as a first import does.
    if (correction?.isOtherList) arrival.arrived = 0;
    const known = findings.pairs.get(row);
    const earlier = known && !replaces ? changedFields(visit, known, row, findings) : undefined;
    if (known && !earlier) {
      if (findings.reread === "edited") correctDate(visit, known, row, above + index);
      update(visit, known, row, findings);
      items.set(row, known.id);
    } else {
      const date = pastOf([known ? undefined : row.item.fields.date, row.document.mail?.date], now);
      const isNews = arrival.arrived > 0 && !replaces && row.item.watch !== "first";
      const place = { date: date ?? now - (above + index) * 1000, isNews, earlier, ...arrival };
      items.set(row, insert(visit, row, place, findings));
    }
  }

  const idsOf = (some: Sighting[]) => some.map((row) => items.get(row) ?? 0);
  for (const { document, stored, arrival, before } of read) {
    // A change is over once it is told, so no edit of the patterns takes it back.
    const shown = idsOf(rows.filter((row) => row.document === document && row.item.watch !== "change"));
    saveShown(db, saveDocument(visit, document, arrival, stored), shown, before);
    saveMail(db, feed.id, document);
  }
  correction?.apply();
  for (const { replaces, before } of read) if (replaces) withdraw(db, feed.id, before);
  return { items: idsOf(rows), tokens: findings.tokens };
}

/** A stored mail stays as it was split, but takes on what this release makes of its page, its files, and itself as one item. */
function renewMail(visit: Visit, document: Gathered, stored: StoredDocument): void {
  const { db, feed, source } = visit;
  const isOthers = stored.source !== source.key && feed.sources.some(({ key }) => key === stored.source);
  if (isOthers || document.isProvisional || (stored.release === releaseOf() && stored.source === source.key)) return;
  const [[known], [row]] = [stored.shown, sightingsOf([document])];
  const isWhole =
    known && row?.item.whole && itemsWithKey(db, feed.id, keyOf.mail(document.key)).some(({ id }) => id === known.id);
  if (isWhole) update(visit, known, row, { reread: "upgraded", shared: new Set(), tokens: [] });
  saveMail(db, feed.id, document, isWhole ? CLEANING : 0);
  saveDocument(visit, document, stored, stored);
}

/** Whether a page shows an item that is not stored yet. */
export function showsNews(visit: Visit, document: Gathered, state: Batch["state"]): boolean {
  const rows = sightingsOf([document]);
  const circumstances = circumstancesOf(visit, [{ document, stored: storedDocument(visit, document) }], { state });
  // A watched field may change on any page.
  return visit.feed.changes.length > 0 || recognise(visit, rows, circumstances).pairs.size < rows.length;
}
