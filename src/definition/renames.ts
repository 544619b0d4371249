/**
 * A feed's id is in a config file and in the database, which cannot change in one step. So a rename is first noted in data/,
 * and holds from the moment that no config file has the old id.
 */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { writeWhole } from "../base/write-file.ts";
import { looseFeeds, type WrittenAttribute } from "./loose.ts";
import { memberTest, namesIn } from "./merges.ts";

const FILE = "renames.json";

export interface Rename {
  from: string;
  to: string;
  isMerge: boolean;
}

/** The oldest first. */
export function notedRenames({ data }: Home): Rename[] {
  const path = join(data, FILE);
  try {
    return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : [];
  } catch (error) {
    throw new Error(`${path} cannot be read (${messageOf(error)}). Delete it: it only notes feeds that were renamed.`);
  }
}

/** Replaces the notes about the ids with `renames`. Callers must take turns. */
export function noteRenames(home: Home, ids: readonly string[], renames: readonly Rename[]): void {
  const others = notedRenames(home).filter(({ from }) => !ids.includes(from));
  writeWhole(join(home.data, FILE), JSON.stringify([...others, ...renames]), { mode: 0o600, flush: true });
}

/** A config file's text in which the feed has its new id, and is still in every merge that took it in. */
export function withRename(text: string, rename: Rename): string {
  const retype = (old: WrittenAttribute | undefined, retyped: (value: string) => string) => {
    if (old) text = text.slice(0, old.to - 1 - old.value.length) + retyped(old.value) + text.slice(old.to - 1);
  };
  // From the end, so that the offsets hold.
  for (const { id, idAttribute, merge } of looseFeeds(text).reverse()) {
    retype(merge?.feeds, (list) => renamedIn(list, rename));
    if (id === rename.from) retype(idAttribute, () => rename.to);
  }
  return text;
}

function renamedIn(list: string, { from, to, isMerge }: Rename): string {
  const names = namesIn(list);
  if (names.includes(from)) return list.replace(/[^\s,]+/g, (name) => (name === from ? to : name));
  const isMember = memberTest(names);
  return isMember(from, isMerge) && !isMember(to, isMerge) ? `${list} ${to}` : list;
}
