/** What `<example>` and `<not>` say of a mail. A look is a selector, which names its sender since many set their titles alike. */

import { withAncestors } from "../../html/tree.ts";
import { bodySize, type Line } from "../../layout/line.ts";
import { familyOf, type Title } from "../../layout/titles/title.ts";
import type { Example } from "../../model/index.ts";
import { kindNamesOf } from "../lists/unlike.ts";
import { titleKey } from "./contents.ts";
import type { Split } from "./mail-text.ts";
import type { Segment } from "./outline.ts";
import { type Passage, toPassages } from "./passage.ts";

const trait = (name: string, value: string) => `[${name}='${value.replace(/['\\]/g, "\\$&")}']`;
export const mailOf = (sender: string) => `mail${trait("from", sender)}`;

/** Where the example's own issue read like an essay, by `odds` below 0, the look says by how much. */
export function lookOf({ look }: Title, sender: string, odds = 0): string {
  return mailOf(sender) + trait("titles", look) + (odds < 0 ? trait("prose", `${Math.ceil(-odds)}`) : "");
}

/** An issue is split if it reads little more like an essay than the example's did. */
export const allowanceOf = (look: string) => 1 + Number(/\[prose='(\d+)'\]$/.exec(look)?.[1] ?? 0);

const TITLES = /\[titles='((?:[^'\\]|\\.)*)'\](.*)/;

/** Whether the title is set as the look says. */
export function hasType(title: Title, look: string): boolean {
  return familyOf(TITLES.exec(look)?.[1]?.replace(/\\(.)/g, "$1") ?? "") === familyOf(title.look);
}

export const isTitled = ({ text }: Title, { title }: Example) => titleKey(text) === (titleKey(title) || title);

/** An example may be a part of its title, or go on beyond it. */
function shows({ text }: Title, { title }: Example): boolean {
  const [own, given] = [titleKey(text), titleKey(title)];
  return own.includes(given || " ") || (own.length > given.length / 2 && given.includes(own));
}

/** The title that an example means. A list of contents may show it first, and a text may mention it. */
export function titleOf(example: Example, passages: readonly Passage[]): Title | undefined {
  const titles = passages.flatMap(({ title }) => title ?? []);
  const named = titles.filter((each) => isTitled(each, example));
  const meant = named.findLast((each) => hasType(each, example.look ?? ""));
  return meant ?? named.at(-1) ?? titles.findLast((each) => shows(each, example));
}

/** Any line may be meant, but a title that is set off goes first. */
export function exampleTitles(lines: readonly Line[], examples: readonly Example[]): Map<string, Title> {
  const size = bodySize(lines);
  const readings = examples.length > 0 ? [toPassages(lines, size), toPassages(lines, size, () => true)] : [];
  const [set = [], all = []] = readings;
  return new Map(
    examples.flatMap((example) => {
      const title = titleOf(example, set) ?? titleOf(example, all);
      return title && title.text.length < example.title.length + LONGEST_REST ? [[example.title, title]] : [];
    }),
  );
}

/** A line that has so much more than the example only mentions it. */
const LONGEST_REST = 200;

/** Beside its type, what may set a block apart: its title's colours and classes, and its section. */
function traitsOf({ at, title, section }: Segment, passages: readonly Passage[]): string[] {
  const run = passages[at]?.line.runs.find(({ text }) => text.trim() && title.text.includes(text.trim()));
  const classes = run?.holder ? withAncestors(run.holder).flatMap(kindNamesOf) : [];
  const traits = [["color", run?.color], ["background", run?.background], ...classes.map((name) => ["class", name])];
  return [...traits, ["section", section]].flatMap(([name = "", value]) => (value ? trait(name, value) : []));
}

/** The look of a `<not>`: its type, and the first trait that sets it apart if most stories have that type. */
export function lookApart(
  title: Title,
  split: Split | undefined,
  passages: readonly Passage[],
  sender: string,
): string {
  const { blocks = [], stories = [] } = split ?? {};
  const block = blocks.find((each) => each.title === title);
  // A section's heading stands for the stories under it.
  const under = block ? undefined : blocks.find(({ section }) => section === title.text);
  if (under) return lookOf(under.title, sender) + trait("section", title.text);
  const look = lookOf(title, sender);
  const isRare = (each: string) => stories.filter((story) => isLike(story, each, passages)).length < stories.length / 2;
  return ["", ...(block ? traitsOf(block, passages) : [])].map((each) => look + each).find(isRare) ?? look;
}

export function isLike(block: Segment, look: string, passages: readonly Passage[]): boolean {
  const more = TITLES.exec(look)?.[2];
  return hasType(block.title, look) && (!more || traitsOf(block, passages).includes(more));
}

export const hasTrait = (look: string) => !!TITLES.exec(look)?.[2];
