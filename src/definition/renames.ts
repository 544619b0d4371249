/**
 * A feed's id is in the table and in the database, which cannot be written as one. So a rename is first noted in data/,
 * and holds from the moment that the table no longer has the old id.
 */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { writeWhole } from "../base/write-file.ts";
import { attributeIn, looseFeeds } from "./loose.ts";
import { memberTest, namesIn } from "./merges.ts";
import type { WrittenAttribute } from "./start-tag.ts";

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

/** Puts the renames, or none, in place of what is noted of the ids. Callers take turns. */
export function noteRenames(home: Home, ids: readonly string[], renames: readonly Rename[]): void {
  const others = notedRenames(home).filter(({ from }) => !ids.includes(from));
  writeWhole(join(home.data, FILE), JSON.stringify([...others, ...renames]), { mode: 0o600, flush: true });
}

/** A table's text in which the feed has its new id, and is still in every merge that took it in. */
export function withRename(text: string, rename: Rename): string {
  const retype = (old: WrittenAttribute | undefined, retyped: (value: string) => string) => {
    if (old) text = text.slice(0, old.to - 1 - old.value.length) + retyped(old.value) + text.slice(old.to - 1);
  };
  // From the end, so that the offsets hold.
  for (const { id, tag, merge } of looseFeeds(text).reverse()) {
    if (merge) retype(attributeIn(text, merge, "feeds"), (list) => renamedIn(list, rename));
    if (id === rename.from) retype(attributeIn(text, tag, "id"), () => rename.to);
  }
  return text;
}

function renamedIn(list: string, { from, to, isMerge }: Rename): string {
  const names = namesIn(list);
  if (names.includes(from)) return list.replace(/[^\s,]+/g, (name) => (name === from ? to : name));
  const isMember = memberTest(names);
  return isMember(from, isMerge) && !isMember(to, isMerge) ? `${list} ${to}` : list;
}
