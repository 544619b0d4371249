/** What `<example>` and `<not>` say of a mail. A look is a selector, which names its sender since many set their titles alike. */

import { withAncestors } from "../../html/tree.ts";
import { bodySize, type Line } from "../../layout/line.ts";
import { familyOf, type Title } from "../../layout/titles/title.ts";
import type { Example } from "../../model/index.ts";
import { kindNamesOf } from "../lists/unlike.ts";
import { titleKey } from "./contents.ts";
import { type Passage, toPassages } from "./passage.ts";
import type { Split } from "./split.ts";
import type { Story } from "./story.ts";

const trait = (name: string, value: string) => `[${name}='${value.replace(/['\\]/g, "\\$&")}']`;
export const mailOf = (sender: string) => `mail${trait("from", sender)}`;

/** `odds` are those that the example's own issue is a digest. If it read like an essay, the look records by how much. */
export function lookOf({ look }: Title, sender: string, odds = 0): string {
  return mailOf(sender) + trait("titles", look) + (odds < 0 ? trait("prose", `${Math.ceil(-odds)}`) : "");
}

/** What the example adds to an issue's odds of being a digest: a little more than its own issue lacked. */
const allowanceOf = (look: string) => 1 + Number(/\[prose='(\d+)'\]$/.exec(look)?.[1] ?? 0);

const TITLES = /\[titles='((?:[^'\\]|\\.)*)'\](.*)/;

/** Whether the title is set as the look says. */
function hasType(title: Title, look: string): boolean {
  return familyOf(TITLES.exec(look)?.[1]?.replace(/\\(.)/g, "$1") ?? "") === familyOf(title.look);
}

export const isTitled = ({ text }: Title, { title }: Example) => titleKey(text) === (titleKey(title) || title);

/** An example may be a part of its title, or go on beyond it. */
function shows({ text }: Title, { title }: Example): boolean {
  const [own, given] = [titleKey(text), titleKey(title)];
  return own.includes(given || " ") || (own.length > given.length / 2 && given.includes(own));
}

/** The title that an example means. A list of contents may show it first, and a text may mention it. */
function titleOf(example: Example, passages: readonly Passage[]): Title | undefined {
  const titles = passages.flatMap(({ title }) => title ?? []);
  const named = titles.filter((each) => isTitled(each, example));
  const meant = named.findLast((each) => hasType(each, example.look ?? ""));
  return meant ?? named.at(-1) ?? titles.findLast((each) => shows(each, example));
}

/** A line that has so much more than the example only mentions it. */
const LONGEST_REST = 200;

/** The lessons that are for this sender, as they apply to one mail. `learnt` has the looks that its earlier issues showed, by title. */
export function applyLessons(lines: Line[], sender: string, allExamples: Example[], allNots: Example[], learnt = {}) {
  const looks = new Map<string, string>(Object.entries(learnt));
  const isOurs = (look: string | undefined): look is string => !!look?.startsWith(mailOf(sender));
  const [examples = [], nots = []] = [allExamples, allNots].map((some) =>
    some.filter(({ look }) => !look || isOurs(look)),
  );
  const looksOf = (some: Example[]) => some.map(({ title, look }) => looks.get(title) ?? look).filter(isOurs);

  // Any line may be meant, but a title that is set off goes first.
  const size = bodySize(lines);
  const readings = examples.length > 0 ? [toPassages(lines, size), toPassages(lines, size, () => true)] : [];
  const shown = examples.flatMap((example) => {
    const title = readings.map((passages) => titleOf(example, passages)).find(Boolean);
    return title && title.text.length < example.title.length + LONGEST_REST ? { example, title } : [];
  });
  for (const { example, title } of shown) looks.set(example.title, lookOf(title, sender));
  const taught = looksOf(examples);
  const isExample = ({ text, look }: Title) => shown.some(({ title }) => title.text === text && title.look === look);

  /** What is known once the mail has been split and weighed. */
  function learn(passages: Passage[], split: Split | undefined, odds: number | undefined) {
    for (const { example, title } of shown) looks.set(example.title, lookOf(title, sender, odds));
    for (const not of nots) {
      const title = titleOf(not, passages);
      if (title && !not.look) looks.set(not.title, lookApart(title, split, passages, sender));
    }
    const stories = split?.stories ?? [];
    // Where nothing but the stories' own type is known of a `<not>`, only the story that it names goes.
    const apart = looksOf(nots).filter((look) => TITLES.exec(look)?.[2] || isRare(look, stories, passages));
    const isUnwanted = (story: Story) =>
      nots.some((not) => isTitled(story.title, not)) ||
      (!isExample(story.title) && apart.some((look) => isLike(story, look, passages)));
    return {
      looks: Object.fromEntries(looks),
      unseen: [...examples, ...nots].flatMap(({ title, look }) => (look || looks.has(title) ? [] : title)),
      allowance: Math.max(0, ...looksOf(examples).map(allowanceOf)),
      unwanted: stories.filter(isUnwanted),
    };
  }
  return {
    isExample,
    isTaught: taught.length > 0 ? (title: Title) => taught.some((look) => hasType(title, look)) : undefined,
    learn,
  };
}

/** Beside its type, what may set a block apart: its title's colours and classes, and its section. */
function traitsOf({ at, title, section }: Story, passages: readonly Passage[]): string[] {
  const run = passages[at]?.line.runs.find(({ text }) => text.trim() && title.text.includes(text.trim()));
  const classes = run?.holder ? withAncestors(run.holder).flatMap(kindNamesOf) : [];
  const traits = [["color", run?.color], ["background", run?.background], ...classes.map((name) => ["class", name])];
  return [...traits, ["section", section]].flatMap(([name = "", value]) => (value ? trait(name, value) : []));
}

/** The look of a `<not>`: its type, and the first trait that sets it apart if most stories have that type. */
function lookApart(title: Title, split: Split | undefined, passages: Passage[], sender: string): string {
  const { leftOut = [], stories = [] } = split ?? {};
  const blocks = [...stories, ...leftOut.map(({ block }) => block)];
  const block = blocks.find((each) => each.title === title);
  // A section's heading stands for the stories under it.
  const under = block ? undefined : blocks.find(({ section }) => section === title.text);
  if (under) return lookOf(under.title, sender) + trait("section", title.text);
  const look = lookOf(title, sender);
  const looks = ["", ...(block ? traitsOf(block, passages) : [])].map((each) => look + each);
  return looks.find((each) => isRare(each, stories, passages)) ?? look;
}

function isLike(block: Story, look: string, passages: readonly Passage[]): boolean {
  const more = TITLES.exec(look)?.[2];
  return hasType(block.title, look) && (!more || traitsOf(block, passages).includes(more));
}

const isRare = (look: string, stories: Story[], passages: Passage[]) =>
  stories.filter((story) => isLike(story, look, passages)).length < stories.length / 2;
