/** What servers have said of enclosures whose source gave no length, and which are still to be asked. */
import { isWebUrl } from "../html/url.ts";
import { enclosureLengthOf, enclosureTypeOf, isPlayable, UNKNOWN_TYPE } from "../model/enclosures.ts";
import type { Feed, Fields } from "../model/index.ts";
import { MASK } from "../secrets/mask.ts";
import type { Database } from "./database.ts";
import { revise } from "./feeds.ts";
import { itemsInFile } from "./window.ts";

export interface Measure {
  length: number;
  type?: string | null;
}

export interface Unmeasured {
  item: number;
  source: string;
  url: string;
}

const TRIES = 3;

/** The fields with what is known of their recording. If that is nothing, it is noted as one to ask about. */
export function withMeasure(db: Database, feed: string, item: number, shown: Fields): Fields {
  const { enclosure: url } = shown;
  if (!isWebUrl(url) || url.includes(MASK) || enclosureLengthOf(shown) > 0) return shown;
  const [length] = db.column<number>(
    `SELECT length(attachments.content) FROM items JOIN attachments USING (feed, mail) WHERE id = ? AND file = ?`,
    ...[item, url.split("/").at(-1)],
  );
  if (length) return measured(shown, { length });
  const type = enclosureTypeOf(shown);
  if (!isPlayable(type) && type !== UNKNOWN_TYPE) return shown;

  const known = db.get<Measure & { url: string }>("SELECT url, length, type FROM enclosures WHERE item = ?", item);
  // A signed address has another query at every visit.
  if (known?.url.split("?")[0] === url.split("?")[0]) {
    db.run("UPDATE enclosures SET url = ? WHERE item = ?", url, item);
    return known?.length ? measured(shown, known) : shown;
  }
  // A merge learns it from its member. A request for a mail's link could tell its sender that it was read.
  db.run(
    `INSERT OR REPLACE INTO enclosures (item, feed, url, tries_left)
     SELECT id, ?, ?, ${TRIES} FROM items WHERE id = ? AND origin IS NULL AND mail IS NULL`,
    ...[feed, url, item],
  );
  return shown;
}

function measured(shown: Fields, { length, type }: Measure): Fields {
  const isNews = type && enclosureTypeOf(shown) === UNKNOWN_TYPE;
  return { ...shown, "enclosure-length": `${length}`, ...(isNews ? { "enclosure-type": type } : {}) };
}

/** Of the items that may be in a file. Those that were never asked come first, and of those the newest. */
export function unmeasuredItems(db: Database, feed: Feed, now: number): Unmeasured[] {
  if (!db.get("SELECT 1 FROM enclosures INDEXED BY enclosures_to_ask WHERE feed = ? AND tries_left > 0", feed.id))
    return [];
  const filed = feed.split || feed.mergedInto ? null : `[${itemsInFile(db, feed, now)}]`;
  return db.all(
    `SELECT item, source, url FROM enclosures INDEXED BY enclosures_to_ask CROSS JOIN items ON items.id = item
     WHERE enclosures.feed = ? AND tries_left > 0 AND (? IS NULL OR item IN (SELECT value FROM json_each(?)))
     AND admitted AND NOT withdrawn AND shown ->> '$.enclosure' = url
     ORDER BY tries_left DESC, run DESC, date DESC`,
    ...[feed.id, filed, filed],
  );
}

/** The item's files and merges show it at once, without its passing the rules again. */
export function saveMeasure(db: Database, feed: string, item: number, measure: Measure): void {
  db.transaction(() => {
    db.run(
      "UPDATE enclosures SET length = ?, type = ?, tries_left = 0 WHERE item = ?",
      ...[measure.length, measure.type, item],
    );
    const [shown] = db.column<string>("SELECT shown FROM items WHERE id = ? AND shown NOT NULL", item);
    if (!shown) return;
    db.run("UPDATE items SET shown = ? WHERE id = ?", JSON.stringify(measured(JSON.parse(shown), measure)), item);
    revise(db, feed);
    db.run("UPDATE part_items SET revision = (SELECT revision FROM feeds WHERE id = ?) WHERE item = ?", feed, item);
  });
}

export function countMeasureFailure(db: Database, item: number): void {
  db.run("UPDATE enclosures SET tries_left = tries_left - 1 WHERE item = ?", item);
}
