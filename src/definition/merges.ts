/** Which feeds a `<merge>` takes in. */

import type { Feed, MergeSource, Mistake } from "../model/index.ts";
import { escapeRegex } from "../model/regex.ts";
import { STATUS, takesStatus } from "../model/sources.ts";
import { suggest } from "./suggest.ts";

const mergeOf = ({ sources }: Feed) => sources.find((source): source is MergeSource => source.kind === "merge");
const isPattern = (name: string) => name.includes("*");

/** The names in a list, such as a merge's `feeds`. */
export const namesIn = (list: string) => list.split(/[\s,]+/).filter(Boolean);

/** Whether the names take in a feed. A pattern, like the default, stands only for feeds that are not merges. */
export function memberTest(names: readonly string[]): (id: string, isMerge: boolean) => boolean {
  const patterns = names.filter(isPattern).map((name) => name.split(/\*+/).map(escapeRegex).join(".*"));
  const [named, pattern] = [new Set(names), new RegExp(`^(?:${patterns.join("|")})$`)];
  return (id, isMerge) => named.has(id) || (!isMerge && pattern.test(id));
}

/** The merges that name an unknown feed or lead back to themselves. Without `ids`, a mistake may hide any feed. */
export function faultyMerges(feeds: readonly Feed[], ids: ReadonlySet<string> | undefined): Map<Feed, Mistake> {
  const merges = new Map(feeds.flatMap((feed) => (mergeOf(feed) ? [[feed.id, mergeOf(feed) as MergeSource]] : [])));
  const wayBack = (id: string, from: string, seen: Set<string>): string[] | undefined => {
    for (const name of merges.get(from)?.names ?? []) {
      const rest = name === id ? [] : seen.has(name) ? undefined : wayBack(id, name, seen.add(name));
      if (rest) return [name, ...rest];
    }
    return undefined;
  };
  const faults = new Map<Feed, Mistake>();
  for (const feed of feeds) {
    const merge = merges.get(feed.id);
    if (!merge) continue;
    const unknown = ids && merge.names.find((name) => !isPattern(name) && !ids.has(name) && name !== STATUS);
    const circle = wayBack(feed.id, feed.id, new Set());
    const fault = (message: string) => faults.set(feed, { place: merge.place, message });
    const others = () => [...(ids ?? [])].filter((id) => id !== feed.id);
    if (unknown) fault(`There is no feed "${unknown}" to merge. ${suggest(unknown, others())}`);
    else if (circle) fault(`This merge takes in itself: ${[feed.id, ...circle].join(" → ")}. Remove one from "feeds".`);
  }
  return faults;
}

/** Tells each merge its members, and each member its merges. A merge is as private as they are. */
export function linkMerges(feeds: readonly Feed[]): void {
  for (const feed of feeds) feed.mergedInto = undefined;
  for (const feed of feeds) {
    const merge = mergeOf(feed);
    if (!merge) continue;
    const isMember = memberTest(merge.names);
    const members = feeds.filter((each) => isMember(each.id, mergeOf(each) !== undefined));
    feed.members = new Map(members.map(({ id, place }) => [id, place.file]));
    for (const member of members) member.mergedInto = [...(member.mergedInto ?? []), feed.id];
  }
  const privateFeeds = feeds.filter(({ isPrivate }) => isPrivate);
  // status.xml has notices about every feed, private ones too.
  if (privateFeeds.length > 0) privateFeeds.push(...feeds.filter(takesStatus));
  for (const merge of mergesOver(privateFeeds, feeds)) merge.isPrivate = true;
}

/** The merges that take in any of the feeds, directly or not, and those among the feeds. Members come first. */
export function mergesOver(some: readonly Feed[], all: readonly Feed[]): Feed[] {
  const merges = new Map(all.filter(({ members }) => members).map((feed) => [feed.id, feed]));
  const [ordered, seen]: [Feed[], Set<Feed>] = [[], new Set()];
  const visit = (feed: Feed | undefined) => {
    if (!feed || seen.has(feed)) return;
    seen.add(feed);
    for (const id of feed.mergedInto ?? []) visit(merges.get(id));
    if (feed.members) ordered.unshift(feed);
  };
  for (const feed of some) visit(feed);
  return ordered;
}
