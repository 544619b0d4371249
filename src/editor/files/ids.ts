/** What saving a text would do to the table's ids, each of which stands for stored items. */
import { tally } from "../../base/groups.ts";
import type { Home } from "../../base/home.ts";
import { count } from "../../base/log.ts";
import { readConfig, readTable, savedText } from "../../definition/folder.ts";
import { RESERVED_IDS } from "../../definition/language.ts";
import { type LooseFeed, looseFeeds } from "../../definition/loose.ts";
import type { Rename } from "../../definition/renames.ts";
import { valueProblem } from "../../definition/values.ts";
import type { Database } from "../../store/database.ts";
import { storedCount } from "../../store/feeds.ts";
import { storedSources } from "../../store/rename.ts";
import { withoutPatterns } from "../draft.ts";
import { Refusal } from "../refusal.ts";
import type { TableFile } from "./protocol.ts";

/** One that is not sure may as well be a new feed where an old one was removed. */
export type Found = Rename & { isSure: boolean };

const hasId = ({ id }: LooseFeed) => !valueProblem("id", id) && !RESERVED_IDS.includes(id);
const shareSource = (a: LooseFeed, b: LooseFeed) => a.sources.some((source) => b.sources.includes(source));

/** Gives the feeds that the draft renames, and refuses an id that is another feed's. */
export function checkIds(home: Home, db: Database, draft: TableFile): Found[] {
  const own = `config/${draft.name}`;
  const files = readConfig(home).files.map(({ name, text }) => ({ name, feeds: looseFeeds(text).filter(hasId) }));
  const before = files.find(({ name }) => name === own)?.feeds ?? [];
  const after = looseFeeds(draft.text).filter(hasId);
  const elsewhere = new Map(
    files.flatMap(({ name, feeds }) => (name === own ? [] : feeds.map(({ id }) => [id, name] as const))),
  );
  const [had, has] = [tally(before.map(({ id }) => id)), tally(after.map(({ id }) => id))];

  for (const [id, times] of has) {
    if (times > (had.get(id) ?? 0) && (times > 1 || elsewhere.has(id)))
      throw refusal(id, `by a feed in ${elsewhere.get(id) ?? "this file"}`, "Choose another id.");
  }
  refuseTakeover(db, before, after);

  const come = after.filter(({ id }) => !had.has(id));
  const renames = pair(
    before.filter(({ id }) => !has.has(id) && !elsewhere.has(id)),
    come,
    (old, feed) => before.indexOf(old) === after.indexOf(feed),
  );
  for (const { id } of come) {
    const items = storedCount(db, id);
    const bringsItems = renames.some(({ from, to, isSure }) => to === id && isSure && storedCount(db, from) > 0);
    if (items > 0 && (bringsItems || !isReturning(home, db, draft, id)))
      throw refusal(
        id,
        `by a removed feed whose ${count(items, "item")} ${items === 1 ? "is" : "are"} still stored`,
        `Choose another id, or erase them with \`infoscraper reset ${id}\`.`,
      );
  }
  return renames.filter(({ to }) => storedCount(db, to) === 0);
}

/** The id under which a feed of the draft is stored until the draft is saved. */
export function storedId(home: Home, { name, text }: TableFile, id: string): string {
  const saved = savedText(home, name) ?? "";
  if (saved.includes(`id="${id}"`)) return id;
  const after = looseFeeds(text);
  const ids = new Set(after.map((feed) => feed.id));
  const feed = after.find((each) => each.id === id);
  return (feed && looseFeeds(saved).find((old) => !ids.has(old.id) && shareSource(old, feed))?.id) ?? id;
}

function refusal(id: string, holder: string, cure: string): Refusal {
  return new Refusal(400, `The id "${id}" is taken ${holder}, so nothing was saved. ${cure}`);
}

/** In a swap, say, every id stays, and yet one now stands over another feed's sources. */
function refuseTakeover(db: Database, before: LooseFeed[], after: LooseFeed[]): void {
  const now = new Map(after.map((feed) => [feed.id, feed]));
  const keepsSource = (old: LooseFeed) => after.some((feed) => feed.id === old.id && shareSource(old, feed));
  const uprooted = before.filter((old) => !keepsSource(old));
  for (const { id } of uprooted) {
    const heir = now.get(id);
    const other = heir && uprooted.find((old) => shareSource(old, heir));
    if (other && storedCount(db, id) > 0)
      throw refusal(
        id,
        `by another feed than the one that was "${other.id}"`,
        "Their items would be mixed. Rename one feed at a time, each to an id that is free.",
      );
  }
}

/** Pairs the ids that are gone with those that have come: by their sources, else by their place in the file. */
function pair(gone: LooseFeed[], come: LooseFeed[], isInPlace: (old: LooseFeed, feed: LooseFeed) => boolean): Found[] {
  const [olds, news] = [new Set(gone), new Set(come)];
  const found: Found[] = [];
  const pairBy = (isSure: boolean, fits: typeof isInPlace) => {
    for (const old of olds) {
      const [feed, rival] = [...news].filter((each) => fits(old, each));
      if (!feed || rival || [...olds].some((other) => other !== old && fits(other, feed))) continue;
      olds.delete(old);
      news.delete(feed);
      found.push({ from: old.id, to: feed.id, isMerge: feed.merge !== undefined, isSure });
    }
  };
  pairBy(true, shareSource);
  pairBy(true, (old, feed) => shareSource(old, feed) && isInPlace(old, feed));
  pairBy(false, isInPlace);
  pairBy(false, () => true);
  return found;
}

/** A removed feed may come back, from another file say, to the items that one of its sources gave. */
function isReturning(home: Home, db: Database, draft: TableFile, id: string): boolean {
  const keys = storedSources(db, id).map(({ key }) => key);
  const feed = readTable(home, withoutPatterns(draft)).feeds.find((each) => each.id === id);
  return feed?.sources.some(({ key }) => keys.includes(key)) ?? false;
}
