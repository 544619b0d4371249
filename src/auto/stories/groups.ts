import { groupBy } from "../../base/groups.ts";
import { familyOf, type Title } from "../../layout/titles/title.ts";
import type { Passage } from "./passage.ts";
import { median, share } from "./statistics.ts";

/** The titles that look alike. */
export interface TitleGroup extends Pick<Title, "form" | "look" | "rank" | "prominent"> {
  /** Most of them are links. */
  linked: boolean;
  /** They look like an example. */
  isTaught: boolean;
  /** The indexes of their passages. */
  members: number[];
}

const MOST_GROUPS = 12;

export const isOf = (group: TitleGroup, title?: Title) => !!title && familyOf(title.look) === familyOf(group.look);

/** The largest groups that could be the titles of stories, and any that look like an example. */
export function titleGroups(passages: readonly Passage[], isTaught?: (title: Title) => boolean): TitleGroup[] {
  const byLook = groupBy(passages.keys(), (at) => passages[at]?.title && familyOf(passages[at].title.look));
  const bySize = [...byLook.values()].sort((a, b) => b.length - a.length);
  const groups = bySize.map((members) => {
    const titles = members.flatMap((at) => passages[at]?.title ?? []);
    const first = titles[0] as Title;
    const { form, look, prominent } = first;
    const rank = median(titles.map(({ rank }) => rank));
    const linked = share(titles, ({ link }) => link) >= 0.6;
    return { form, look, rank, prominent, linked, isTaught: !!isTaught?.(first), members };
  });
  return groups.filter(({ isTaught, members }, at) => isTaught || (members.length > 1 && at < MOST_GROUPS));
}
