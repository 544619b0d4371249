/** The lengths of enclosures whose source gave none. They are fetched only for items that pass the rules. */
import { isWebUrl } from "../html/url.ts";
import { enclosureLengthOf, enclosureTypeOf, isPlayable, UNKNOWN_TYPE } from "../model/enclosures.ts";
import type { Feed, Fields } from "../model/index.ts";
import { MASK } from "../secrets/mask.ts";
import type { Database } from "./database.ts";
import { revise } from "./feeds.ts";
import { endJob, type Job, jobsOf } from "./jobs.ts";
import { itemsInFile } from "./window.ts";

/** What an enclosure's server said. It has no length if asking was given up. */
export interface Measure {
  url: string;
  length?: number | null;
  type?: string | null;
}

/** Adds the enclosure's length to the fields if it is known, and otherwise adds a job to fetch it. */
export function withMeasure(db: Database, item: number, shown: Fields): Fields {
  const { enclosure: url } = shown;
  if (!isWebUrl(url) || url.includes(MASK) || enclosureLengthOf(shown) > 0) return shown;
  const length = db.value<number>(
    "SELECT length(content) FROM items JOIN attachments USING (feed, mail) WHERE id = ? AND file = ?",
    ...[item, url.split("/").at(-1)],
  );
  if (length) return measured(shown, { url, length });
  const type = enclosureTypeOf(shown);
  if (!isPlayable(type) && type !== UNKNOWN_TYPE) return shown;

  const known = db.json<Measure>("SELECT measure FROM items WHERE id = ?", item);
  // A signed address has another query at every visit.
  if (known && known.url.split("?")[0] === url.split("?")[0]) return measured(shown, known);
  // A merge learns it from its member. A request for a mail's link could tell its sender that it was read.
  db.run(
    `INSERT INTO jobs SELECT id, 'measure', feed, 0, json_object('url', ?) FROM items WHERE id = ? AND origin IS NULL AND mail IS NULL
     ON CONFLICT DO UPDATE SET task = excluded.task`,
    ...[url, item],
  );
  return shown;
}

function measured(shown: Fields, { length, type }: Measure): Fields {
  const isNews = type && enclosureTypeOf(shown) === UNKNOWN_TYPE;
  return length ? { ...shown, "enclosure-length": `${length}`, ...(isNews ? { "enclosure-type": type } : {}) } : shown;
}

/** The jobs of the items that may be in a published file. */
export function enclosuresToMeasure(db: Database, feed: Feed, now: number): Job<{ url: string }>[] {
  const isCurrent = "state = 'admitted' AND shown ->> 'enclosure' = task ->> 'url'";
  const jobs = jobsOf<{ url: string }>(db, feed.id, "measure", isCurrent);
  const filed = jobs.length === 0 || feed.split || feed.mergedInto ? undefined : new Set(itemsInFile(db, feed, now));
  return jobs.filter(({ item }) => filed?.has(item) ?? true);
}

/** Updates the published fields directly, so that the rules need not run again. */
export function saveMeasure(db: Database, feed: string, item: number, measure: Measure): void {
  db.transaction(() => {
    endJob(db, item, "measure");
    const shown = db.json<Fields>("SELECT shown FROM items WHERE id = ?", item);
    const fields = shown && JSON.stringify(measured(shown, measure));
    db.run("UPDATE items SET measure = ?, shown = ? WHERE id = ?", JSON.stringify(measure), fields, item);
    revise(db, feed);
  });
}
