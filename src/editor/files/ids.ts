/** What saving a file would do to the feeds' ids, under which their items are stored. */
import { tally } from "../../base/groups.ts";
import type { Home } from "../../base/home.ts";
import { count } from "../../base/log.ts";
import { readConfig } from "../../definition/folder.ts";
import { RESERVED_IDS } from "../../definition/language.ts";
import { type LooseFeed, looseFeeds } from "../../definition/loose.ts";
import type { Rename } from "../../definition/renames.ts";
import { valueProblem } from "../../definition/values.ts";
import type { Database } from "../../store/database.ts";
import { storedCount } from "../../store/feeds.ts";
import { storedSources } from "../../store/rename.ts";
import { feedsWithoutPatterns } from "../draft.ts";
import { type Draft, Refusal } from "../protocol.ts";

/** Unless it `isSure`, it could also be one feed that was removed and another that is new. */
type Found = Rename & { isSure: boolean };

const hasId = ({ id }: LooseFeed) => !valueProblem("id", id) && !RESERVED_IDS.includes(id);
const shareSource = (a: LooseFeed, b: LooseFeed) => a.sources.some((source) => b.sources.includes(source));

/** Gives the feeds that the draft renames, and refuses an id that is another feed's. */
export function checkIds(home: Home, db: Database, draft: Draft): Found[] {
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

  const renames = renamesBetween(before, after).filter(({ from }) => !elsewhere.has(from));
  for (const id of [...has.keys()].filter((id) => !had.has(id))) {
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

/** The id under which a feed of the edited text is stored until that is saved. */
export function storedId(id: string, saved: string, edited: string): string {
  if (saved.includes(`id="${id}"`)) return id;
  const [before, after] = [looseFeeds(saved), looseFeeds(edited)];
  return renamesBetween(before, after).find(({ to, isSure }) => to === id && isSure)?.from ?? id;
}

function refusal(id: string, holder: string, cure: string): Refusal {
  return new Refusal(`The id "${id}" is taken ${holder}, so nothing was saved. ${cure}`);
}

/** Refuses an id that stays but now has another feed's sources, as in a swap. */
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
function renamesBetween(before: LooseFeed[], after: LooseFeed[]): Found[] {
  const without = (feeds: LooseFeed[], others: LooseFeed[]) => {
    const ids = new Set(others.map(({ id }) => id));
    return new Set(feeds.filter(({ id }) => !ids.has(id)));
  };
  const [olds, news] = [without(before, after), without(after, before)];
  const isInPlace = (old: LooseFeed, feed: LooseFeed) => before.indexOf(old) === after.indexOf(feed);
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
function isReturning(home: Home, db: Database, draft: Draft, id: string): boolean {
  const keys = storedSources(db, id).map(({ key }) => key);
  const feed = feedsWithoutPatterns(home, draft).find((each) => each.id === id);
  return feed?.sources.some(({ key }) => keys.includes(key)) ?? false;
}
