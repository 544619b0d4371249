/** Of an expired item's title and words only hashes are left. They are stored: how one is made never changes. */
import { hashOf } from "../base/hash.ts";
import type { Traits } from "./sightings.ts";

/** No title or words begin with a space. */
const SEAL = " #";

export const sealed = (text: string) => `${SEAL}${hashOf(text)}`;
const isSealed = (text: string | null) => text?.startsWith(SEAL) === true;

/** Gives an expired item its title and words again where one of the rows has them, so that it compares as it did. */
export function unsealer(rows: readonly Traits[]): <Item extends Traits>(item: Item) => Item {
  let texts: Map<string, string> | undefined;
  return (item) => {
    if (!isSealed(item.words)) return item;
    texts ??= new Map(rows.flatMap(({ title, words }) => [title, words].map((text) => [sealed(text), text] as const)));
    return { ...item, title: texts.get(item.title) ?? item.title, words: texts.get(item.words) ?? item.words };
  };
}
