import { groupBy, tally } from "../../base/groups.ts";
import { countWords } from "../../layout/line.ts";
import type { Passage } from "./passage.ts";
import type { Title } from "./title.ts";

/** The titles that look alike. */
export interface Group {
  form: Title["form"];
  look: string;
  rank: number;
  prominent: boolean;
  /** Most of them are links. */
  linked: boolean;
  /** The usual length of one, in words. */
  words: number;
  /** The indexes of their passages. */
  members: number[];
}

const MOST_GROUPS = 12;
/** How many characters may introduce a section before its first story. */
const LONGEST_INTRODUCTION = 250;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

export function share<Value>(values: readonly Value[], test: (value: Value, at: number) => unknown): number {
  return values.filter(test).length / (values.length || 1);
}

/** The largest groups that could be the titles of stories. */
export function titleGroups(passages: readonly Passage[]): Group[] {
  const byLook = groupBy(passages.keys(), (at) => passages[at]?.title?.look);
  const groups = [...byLook.values()].flatMap((members) => groupOf(members, passages));
  return groups.sort((a, b) => b.members.length - a.members.length).slice(0, MOST_GROUPS);
}

/** The titles of these passages as a group, under the look that most of them have. */
export function groupOf(members: number[], passages: readonly Passage[]): Group[] {
  const titles = members.flatMap((at) => passages[at]?.title ?? []);
  const looks = tally(titles.map(({ look }) => look));
  const [usual] = titles.toSorted((a, b) => (looks.get(b.look) ?? 0) - (looks.get(a.look) ?? 0));
  // Labels such as "Why it matters" and "Comments" come back; titles do not, but for the subjects of a discussion.
  const distinct = new Set(titles.map(({ text }) => text)).size;
  if (!usual || titles.length < 2 || (distinct < titles.length * 0.5 + 0.5 && usual.form !== "field")) return [];
  return [
    {
      form: usual.form,
      look: usual.look,
      rank: median(titles.map(({ rank }) => rank)),
      prominent: usual.prominent,
      linked: share(titles, ({ link }) => link) >= 0.6,
      words: median(titles.map(({ text }) => countWords(text))),
      members,
    },
  ];
}

/** Whether the outer titles name sections, or sources, and the inner ones the stories in them. */
export function heads(outer: Group, inner: Group, passages: readonly Passage[]): boolean {
  if (outer === inner || outer.form === "field" || inner.members.length < 3) return false;
  const titled = inner.linked || inner.prominent || (outer.words <= 3 && inner.words >= 4 && inner.form !== "lead-in");
  const opens = share(outer.members, (start) => {
    for (let at = start + 1, read = 0; at < passages.length && at < start + 8 && read <= LONGEST_INTRODUCTION; at++) {
      const { title, text } = passages[at] as Passage;
      if (title?.look === inner.look || title?.look === outer.look) return title.look === inner.look;
      read += text.length;
    }
    return false;
  });
  const ratio = inner.members.length / outer.members.length;
  const holdsSeveral = !outer.linked && ratio >= 1.3 && (inner.words >= 3 || outer.words <= 3);
  const isLabel = ratio >= 0.8 && outer.words <= 3 && inner.words >= outer.words + 2;
  return titled && opens >= 0.5 && (holdsSeveral || isLabel);
}
