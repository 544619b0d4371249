import { groupBy } from "../../base/groups.ts";
import type { Passage } from "./passage.ts";
import type { Title } from "./title.ts";

/** The titles that look alike. */
export interface TitleGroup {
  form: Title["form"];
  look: string;
  rank: number;
  prominent: boolean;
  /** Most of them are links. */
  linked: boolean;
  /** The indexes of their passages. */
  members: number[];
}

const MOST_GROUPS = 12;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

export function share<Value>(values: readonly Value[], test: (value: Value, at: number) => unknown): number {
  return values.filter(test).length / (values.length || 1);
}

/** The largest groups that could be the titles of stories. */
export function titleGroups(passages: readonly Passage[]): TitleGroup[] {
  const byLook = groupBy(passages.keys(), (at) => passages[at]?.title?.look);
  const largest = [...byLook.values()].filter(({ length }) => length > 1).sort((a, b) => b.length - a.length);
  return largest.slice(0, MOST_GROUPS).map((members) => {
    const titles = members.flatMap((at) => passages[at]?.title ?? []);
    const { form, look, prominent } = titles[0] as Title;
    const rank = median(titles.map(({ rank }) => rank));
    return { form, look, rank, prominent, linked: share(titles, ({ link }) => link) >= 0.6, members };
  });
}
