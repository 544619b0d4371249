/** The rows that `auto` takes from a page: those of the list that it knows or was shown, less what is no item. */

import { compileSelector } from "../../html/select.ts";
import { textOf } from "../../html/text.ts";
import { type ChildNode, type Element, elementsIn, firstElement, isTag, isText } from "../../html/tree.ts";
import type { Region } from "../../layout/layout.ts";
import type { Example, KnownItem, Look, RememberedList } from "../../model/index.ts";
import { gist } from "./examples.ts";
import { mainList } from "./index.ts";
import { advertsAmong, type Member, menusAmong, neighboursOf, newcomersAmong } from "./known.ts";
import { lookOf, readLook, writeLook } from "./look.ts";
import { membersOf } from "./structure.ts";
import { lookApart } from "./unlike.ts";

export interface Lessons {
  examples: readonly Example[];
  nots: readonly Example[];
  remembered: readonly RememberedList[];
  /** The items that the page showed last time. */
  known: readonly KnownItem[];
  /** One list is taken from the whole page, and not one from each of its sections. */
  isAlone: boolean;
  /** The user expects the list to be short, and at times empty. */
  mayBeEmpty?: boolean;
}

export interface Choice {
  members: Member[];
  list: RememberedList;
  /** Why, for those who ask. */
  notes: string[];
  /** The titles of those `<not>` that have never been seen. */
  unseen?: string[];
  /** It takes the place of a first guess. */
  isSwitch?: boolean;
}

/** A list that has never had a new item gives way to one that scores this many times what it did. */
const CLEARLY_BETTER = 2;
/** With this many letters, a part of a title is in no other. */
const WHOLE_TITLE = 25;

export function chooseList(region: Region, lessons: Lessons): Choice | undefined {
  // Once a list is known, its absence is a failure: neither the sidebar nor the links of a login page take its place.
  const choice = lessons.remembered.length > 0 ? keptList(region, lessons) : firstList(region, lessons);
  return choice && withoutOthers(choice, region, lessons);
}

function firstList(region: Region, { examples, mayBeEmpty }: Lessons): Choice | undefined {
  if (examples.length === 0) return detectedList(region, mayBeEmpty);
  const shown = examples.flatMap((example) => lookNow(example, region) ?? []);
  const [first] = shown;
  if (!first) return undefined;
  const { untilNext } = first;
  const css = [...new Set(shown.flatMap((each) => (each.untilNext === untilNext ? each.css : [])))].join(", ");
  const list = { css, untilNext, titled: shown.find(({ titled }) => titled)?.titled, isProven: true };
  const members = membersOf(list, region);
  return members.length > 0 ? { members, list, notes: [`the examples stand for ${writeLook(list)}`] } : undefined;
}

/** The written look holds while it has the title, which another list may show too, and once the title has left the page. */
export function lookNow({ title, look }: Example, region: Region): Look | undefined {
  const written = look ? readLook(look) : undefined;
  const hasTitle = written && membersOf(written, region).some((member) => gist(textOf(member)).includes(gist(title)));
  return hasTitle ? written : (lookOf(title, region) ?? written);
}

function detectedList(region: Region, mayBeEmpty?: boolean): Choice | undefined {
  const found = mainList(region, mayBeEmpty);
  if ("none" in found) return undefined;
  const { css, untilNext, members, score, reasons } = found;
  const notes = [`detected css="${css}"${untilNext ? ' until="next"' : ""}: ${reasons}`];
  return { members, list: { css, untilNext, score }, notes };
}

function keptList(region: Region, { remembered, known, isAlone }: Lessons): Choice | undefined {
  for (const list of remembered) {
    const found = membersOf(list, region);
    const menus = new Set(menusAmong(found, known, region.base));
    const members = found.filter((member) => !menus.has(member));
    if (members.length === 0) continue;
    const kept = { members, list, notes: [`kept to ${writeLook(list)}`] };
    return list.isProven || !isAlone ? kept : reconsidered(kept, region);
  }
  // A first guess that is gone gives way as one that is still there does.
  const [list] = remembered;
  const choice = list && !list.isProven && isAlone ? reconsidered({ members: [], list, notes: [] }, region) : undefined;
  // A list that shows the feed's items is their new look or their archive, which is for a repair to tell.
  const text = choice?.isSwitch ? gist(textOf(choice.members.flat())) : "";
  return text && !known.some(({ title = "" }) => text.includes(gist(title) || " ")) ? choice : undefined;
}

/** A page may have been met first while its real list was empty. */
function reconsidered(kept: Choice, region: Region): Choice {
  const main = detectedList(region);
  if (!main) return kept;
  const within = ({ members }: Choice) => new Set<unknown>(elementsIn(members.flat()));
  const [mine, its] = [within(kept), within(main)];
  const overlaps = kept.members.some(([head]) => its.has(head)) || main.members.some(([head]) => mine.has(head));
  const { score = overlaps ? main.list.score : undefined } = kept.list;
  const isBetter = !overlaps && score !== undefined && (main.list.score ?? 0) > score * CLEARLY_BETTER;
  return isBetter ? { ...main, isSwitch: true } : { ...kept, list: { ...kept.list, score } };
}

/** Takes in the rows that have joined the list in other markup, and leaves out adverts and the like of each `<not>`. */
function withoutOthers(choice: Choice, region: Region, { examples, nots, known, isAlone }: Lessons): Choice {
  const notes = [...choice.notes];
  const neighbours = isAlone && !choice.list.untilNext ? neighboursOf(choice.members, region.base) : [];
  const { passed = neighbours.map(({ mark }) => mark) } = choice.list;
  const joined = newcomersAmong(neighbours, passed, known);
  const all = joined.length > 0 ? inPageOrder([...choice.members.flat(), ...joined], region) : choice.members;

  const looks = { ...choice.list.nots };
  const heads = (some: readonly Member[]) => some.flatMap(([head]) => (head && isTag(head) ? head : []));
  const texts = nots.length + examples.length > 0 ? all.map((member) => gist(textOf(member))) : [];
  const showing = ({ title }: Example) => all.filter((_, at) => texts[at]?.includes(gist(title) || " "));
  // A word of a title may well be in a later item's.
  const titled = (lesson: Example) =>
    showing(lesson).filter(
      (member) =>
        gist(lesson.title).length >= WHOLE_TITLE ||
        elementsIn(member, (each) => gist(textOf([each])) === gist(lesson.title)).length > 0,
    );
  const vouched = examples.flatMap(titled);
  const dropped = new Set(advertsAmong(all, region.base).filter((member) => !vouched.includes(member)));
  for (const member of dropped) notes.push(`left out as an advert: ${textOf(member).slice(0, 60)}`);
  if (!all.every(isBlank)) for (const member of all.filter(isBlank)) dropped.add(member);
  const unseen: string[] = [];
  for (const not of nots) {
    const named = titled(not);
    const [row] = heads(named);
    const look = not.look ?? looks[not.title] ?? (row && lookApart(row, heads(all), heads(examples.flatMap(showing))));
    if (look) looks[not.title] = look;
    else if (!row) unseen.push(not.title);
    const test = look ? compileSelector(readLook(look).css, []) : () => false;
    for (const member of [...named, ...all.filter((each) => heads([each]).some(test))]) dropped.add(member);
    notes.push(
      `not "${not.title}"${look ? `, nor any ${look}` : row ? ", which nothing sets apart" : ": it is not in the list"}`,
    );
  }
  const list = { ...choice.list, passed, nots: nots.length > 0 ? looks : undefined };
  return { ...choice, members: all.filter((member) => !dropped.has(member)), list, notes, unseen };
}

/** An empty link, such as an editor leaves behind, shows nothing to click on. */
function isBlank(member: Member): boolean {
  const shows = ({ name, attribs, children }: Element) =>
    /^(?:img|picture|svg|video|audio|iframe)$/.test(name) ||
    Object.keys(attribs).some((key) => /^(?:style|title|aria-label|data-)/.test(key)) ||
    children.some(hasText);
  const hasText = (node: ChildNode) => isText(node) && node.data.trim() !== "";
  return !member.some(hasText) && !firstElement(member, shows);
}

function inPageOrder(nodes: readonly unknown[], { root }: Region): Member[] {
  const chosen = new Set(nodes);
  return elementsIn([root], (element: Element) => chosen.has(element)).map((element) => [element]);
}
