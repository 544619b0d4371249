import type { Database } from "./database.ts";
import type { Sighting } from "./keys.ts";
import type { Shown } from "./shown.ts";

/** A stored item. */
export interface Known {
  id: number;
  source: string;
  mail: string | null;
  date: number;
  stated: string | null;
  hasId: number;
  hasLink: number;
  sharesLink: number;
  print: string;
  withdrawn: number;
}

export interface Circumstances {
  feed: string;
  source: string;
  /** The page has never had more than one item, so its link is no sign of sameness: a daily comic keeps it. */
  isSolo: boolean;
  /** The feed watches fields for changes, and so knows an item by its title too. */
  watches: boolean;
  /** The items that the document gave last time. */
  earlier: Shown;
  /** The patterns were edited or repaired, so the earlier items may come with other links or titles. */
  isReread: boolean;
  /** The document itself is as it was. */
  isUnchanged: boolean;
  /** The site was redesigned, so any item of the source may come with another link. */
  isRedesigned: boolean;
}

const COLUMNS =
  "id, source, mail, date, stated, has_id AS hasId, has_link AS hasLink, shares_link AS sharesLink, print, withdrawn";

/** For each sighting, the stored item that it is, if any. */
export function recognise(
  db: Database,
  sightings: readonly Sighting[],
  circumstances: Circumstances,
): (Known | undefined)[] {
  const { isSolo, watches, earlier } = circumstances;
  const isAnonymous = sightings.every(({ keys }) => !keys.id && !keys.link);
  // The one thing that a page is watched for is the same thing, whatever it is called today.
  if (isSolo && watches && isAnonymous && earlier.size === 1 && sightings.length === 1) {
    return [db.get(`SELECT ${COLUMNS} FROM items WHERE id = ?`, ...earlier.keys())];
  }

  const taken = new Set<number>();
  const found: (Known | undefined)[] = sightings.map(() => undefined);
  // Each rule sees all the sightings before the next does, so a weak likeness never takes what a strong one owns.
  for (const rule of [byStrongKey, byLink, byContent, byUndatedContent, byEarlierReading]) {
    for (const [index, sighting] of sightings.entries()) {
      if (found[index]) continue;
      const hasOtherId = ({ hasId, source }: Known) => hasId && sighting.keys.id && source === circumstances.source;
      const lookUp: LookUp = (key, anyId) =>
        latestWith(db, circumstances.feed, key).filter(
          (known) => !taken.has(known.id) && (anyId || !hasOtherId(known)),
        );
      const known = rule(sighting, lookUp, circumstances);
      if (known) taken.add(known.id);
      found[index] = known;
    }
  }
  return found.some(Boolean) ? found : afterMove(db, sightings, circumstances);
}

/** A page on which no link is known, but several of its last items stand under their titles and dates, has changed its addresses. */
function afterMove(
  db: Database,
  sightings: readonly Sighting[],
  { feed, earlier }: Circumstances,
): (Known | undefined)[] {
  const left = new Set(earlier.keys());
  const found = sightings.map(({ keys, stated }) =>
    left.size > 0 && stated && !keys.id
      ? latestWith(db, feed, keys.title).find((known) => known.stated === stated && left.delete(known.id))
      : undefined,
  );
  return found.filter(Boolean).length >= 3 ? found : [];
}

/** The latest items with a key. Unless `anyId`, those that their source gave another id are left out. */
type LookUp = (key: string | undefined, anyId?: boolean) => Known[];
type Rule = (sighting: Sighting, lookUp: LookUp, circumstances: Circumstances) => Known | undefined;

const byStrongKey: Rule = (sighting, lookUp, { isSolo, watches }) => {
  const { keys } = sighting;
  const [known] = [...lookUp(keys.id, true), ...lookUp(keys.mail, true)];
  if (known || (isSolo && !watches)) return known;
  if (keys.story) return lookUp(keys.storyAndText)[0];
  return watches ? undefined : lookUp(keys.linkAndTitle).find((each) => !isOtherOccasion(sighting, each));
};

const byLink: Rule = (sighting, lookUp, { source, isSolo, watches }) => {
  const { keys, sharesLink } = sighting;
  if (lookUp(keys.story, true).length > 0) return undefined;
  const candidates = lookUp(watches && sharesLink ? keys.linkAndTitle : keys.link);
  const [latest] = candidates;
  if (!latest) return undefined;
  if (keys.story || latest.source !== source)
    return lookUp(keys.linkAndTitle)[0] ?? (isSolo && candidates.length > 1 ? undefined : latest);
  if (watches) return latest.sharesLink ? lookUp(keys.linkAndTitle)[0] : latest;
  return isSolo || sharesLink || candidates.some((each) => each.sharesLink) || datesDiffer(sighting, latest)
    ? undefined
    : latest;
};

const byContent: Rule = (sighting, lookUp, { isSolo, watches }) => {
  const { keys } = sighting;
  const linkDecides = keys.link !== undefined && (!isSolo || watches);
  if (watches && !linkDecides && !keys.mail) return lookUp(keys.title)[0];
  return lookUp(keys.content).find((known) => !(linkDecides && known.hasLink) && !isOtherOccasion(sighting, known));
};

/** Pages word a date anew as it ages. A later one than "yesterday" stood for is another item's. */
const byUndatedContent: Rule = ({ keys, stated, item }, lookUp, { earlier }) => {
  const isSameTime = (known: Known) =>
    known.stated === null ? Date.parse(item.fields.date ?? "") <= known.date : known.stated === stated;
  return lookUp(keys.undated).find((known) => earlier.has(known.id) && isSameTime(known));
};

const byEarlierReading: Rule = (sighting, lookUp, { earlier, isReread, isRedesigned, isUnchanged, isSolo }) => {
  // A lone item on a page that has changed may well be the next day's, under the same title and link.
  if (!isReread || (isSolo && !isUnchanged)) return undefined;
  const { link, title } = sighting.keys;
  const isEarlier = (known: Known) => earlier.has(known.id) || known.withdrawn;
  const titled = lookUp(title, true).filter((known) => isRedesigned || isEarlier(known));
  const linked = lookUp(link, true).filter(isEarlier);
  return (
    titled.find((known) => linked.some(({ id }) => id === known.id)) ??
    linked[0] ??
    titled.find((known) => isUnchanged || !datesDiffer(sighting, known))
  );
};

function isOtherOccasion({ hasTwin, stated }: Sighting, known: Known): boolean {
  return hasTwin && known.stated !== null && stated?.slice(0, 10) !== known.stated.slice(0, 10);
}

function datesDiffer(sighting: Sighting, known: Known): boolean {
  return sighting.stated !== null && known.stated !== null && sighting.stated !== known.stated;
}

const LATEST_WITH = `SELECT ${COLUMNS} FROM keys JOIN items ON id = item WHERE keys.feed = ? AND key = ? ORDER BY item DESC LIMIT 50`;

export function latestWith(db: Database, feed: string, key: string | undefined): Known[] {
  return key ? db.all(LATEST_WITH, feed, key) : [];
}
