import type { Gathered, Harvest } from "../model.ts";
import { circumstancesOf, storedDocument } from "./documents.ts";
import { recognise } from "./identity.ts";
import { sightingsOf } from "./keys.ts";
import { saveMail } from "./mails.ts";
import { underOwnKey } from "./reused-id.ts";
import { saveShown, stillShown, withdraw } from "./shown.ts";
import { saveSourceState, sourceState } from "./sources.ts";
import { insert, update, type Visit, watchedChanged } from "./write-item.ts";

export interface Committed {
  /** The stored items that the documents show, in their order. */
  items: number[];
  /** The documents that had not been read in this way before. */
  read: Gathered[];
}

/** Stores a harvest's items together with the state of their source. */
export function commit(visit: Visit, harvest: Harvest): Committed {
  const { db, feed, source, now } = visit;
  return db.transaction(() => {
    const before = sourceState(db, feed.id, source.key);
    const committed: Committed = { items: [], read: [] };
    // What is stored last comes first in the feed: the newest mail, or the first page.
    const inOrder = harvest.documents[0]?.mail ? harvest.documents : harvest.documents.toReversed();
    let above = harvest.documents.reduce((count, { extraction }) => count + extraction.items.length, 0);
    for (const gathered of inOrder) {
      const document = underOwnKey(db, feed.id, gathered);
      above -= document.extraction.items.length;
      const items = commitDocument(visit, document, harvest, { arrived: before?.imported ? now : 0, above });
      if (!items) continue;
      committed.items = [...items, ...committed.items];
      committed.read.push(document);
    }
    saveSourceState(db, feed.id, source.key, harvest.state);
    return committed;
  });
}

function commitDocument(
  visit: Visit,
  document: Gathered,
  harvest: Harvest,
  { arrived, above }: { arrived: number; above: number },
) {
  const { db, feed, source, now } = visit;
  const { key, hash, mail, extraction } = document;
  const stored = storedDocument(visit, key);
  const circumstances = circumstancesOf(visit, document, harvest, stored);
  const isReplacing = circumstances.isReread && circumstances.isUnchanged;
  const givesNothing = extraction.items.length === 0 || extraction.problem !== undefined;
  if (mail && circumstances.earlier.size > 0 && !isReplacing) return undefined;
  if (isReplacing && givesNothing && circumstances.earlier.size > 0) return undefined;

  // What replaces earlier items takes their place in the feed, not the top.
  const arrival = stored && isReplacing ? stored : { run: visit.run, arrived };
  const [id = 0] = db.column<number>(
    `INSERT INTO documents (feed, source, key, hash, recipe, run, arrived) VALUES (?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET hash = excluded.hash, recipe = excluded.recipe, run = excluded.run, arrived = excluded.arrived RETURNING id`,
    ...[feed.id, source.key, key, hash, source.recipe, arrival.run, arrival.arrived],
  );
  if (mail && extraction.issue) saveMail(db, feed.id, mail, extraction.issue);

  const sightings = sightingsOf(source.key, document);
  const known = recognise(db, sightings, circumstances);
  const items: number[] = [];
  for (const [index, sighting] of [...sightings.entries()].reverse()) {
    const same = known[index];
    if (same && (isReplacing || !watchedChanged(visit, same, sighting))) {
      update(visit, same, sighting, document, circumstances);
      items[index] = same.id;
    } else {
      const dates = [same ? undefined : sighting.item.fields.date, mail?.date].map((date) => Date.parse(date ?? ""));
      const date = dates.find((time) => time <= now) ?? now - (above + index) * 1000;
      items[index] = insert(
        visit,
        sighting,
        { run: arrival.run, arrived: arrival.arrived, date, mail: mail?.key },
        circumstances,
      );
    }
  }
  const shown = new Map([
    ...stillShown(circumstances.earlier, extraction),
    ...items.map((item, index) => [item, sightings[index]?.mark ?? null] as const),
  ]);
  const gone = saveShown(db, id, shown, circumstances.earlier);
  if (isReplacing) withdraw(db, feed.id, gone);
  return items;
}
