/** The rows that `auto` takes from a page: those of the remembered, the example's or the detected list, less adverts and `<not>`s. */

import { count } from "../../base/log.ts";
import { textOf } from "../../html/text.ts";
import { type AnyNode, type Element, elementsIn, firstElement } from "../../html/tree.ts";
import type { Region } from "../../layout/layout.ts";
import type { Example, KnownItem, Look, RememberedList } from "../../model/index.ts";
import { mainList } from "./index.ts";
import { gist, lookOf, readLook, writeLook } from "./look.ts";
import { linksAround, newcomersTo, type PageLinks } from "./newcomers.ts";
import { addressOf, isAnchor, itemShapeTest } from "./shapes.ts";
import { menusAmong, withoutStrays } from "./strays.ts";
import { type Member, membersOf } from "./structure.ts";

interface Lessons {
  examples: readonly Example[];
  nots: readonly Example[];
  remembered?: readonly RememberedList[];
  /** The items that the page showed last time. */
  known?: readonly KnownItem[];
  /** A list is taken from each of the page's sections, and not one from the whole page. */
  isOneOfSeveral?: boolean;
  /** The user expects the list to be short, and at times empty. */
  mayBeEmpty?: boolean;
}

interface Choice {
  members: Member[];
  list: RememberedList;
  /** For `--explain`. */
  notes: string[];
  /** For each headline from outside the list, the link that made it an item. */
  links?: Map<AnyNode | undefined, string>;
  /** A better list has joined it just now. */
  isJoined?: boolean;
}

/** A new list joins the feed's if it scores this many times what that did. */
const CLEARLY_BETTER = 2;

export function chooseList(region: Region, lessons: Lessons) {
  // Once a list is known, its absence is a failure: neither the sidebar nor the links of a login page take its place.
  const found = lessons.remembered?.length ? keptList(region, lessons) : firstList(region, lessons);
  if (!found) return undefined;
  const choice = lessons.isOneOfSeveral ? found : byHistory(found, region, lessons);
  const { members, notes, notLooks, unseen } = withoutStrays(choice.members, lessons, choice.list.nots, region.base);
  const list = { ...choice.list, nots: lessons.nots.length > 0 ? Object.fromEntries(notLooks) : undefined };
  return { ...choice, members, list, notes: [...choice.notes, ...notes], notLooks, unseen };
}

function firstList(region: Region, { examples, mayBeEmpty }: Lessons): Choice | undefined {
  if (examples.length === 0) return detectedList(region, mayBeEmpty);
  const shown = examples.flatMap((example) => lookNow(example, region) ?? []);
  const [first] = shown;
  if (!first) return undefined;
  const { untilNext } = first;
  const css = [...new Set(shown.flatMap((each) => (each.untilNext === untilNext ? each.css : [])))].join(", ");
  const members = membersOf({ css, untilNext }, region);
  const heads = new Set(members.map(([head]) => head));
  const main = detectedList(region);
  const score = main?.members.every(([head]) => heads.has(head)) ? main.list.score : undefined;
  const list = { css, untilNext, score, titled: shown.find(({ titled }) => titled)?.titled };
  return members.length > 0 ? { members, list, notes: [`the examples stand for ${writeLook(list)}`] } : undefined;
}

/** The written `look`, unless the title is now only in another list. */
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

function keptList(region: Region, { remembered = [], known = [], isOneOfSeveral }: Lessons): Choice | undefined {
  const choices = remembered.map((list) => {
    const found = membersOf(list, region);
    const menus = new Set(menusAmong(found, known, region.base));
    return { members: found.filter((member) => !menus.has(member)), list, notes: [`kept to ${writeLook(list)}`] };
  });
  return choices.find(({ members }) => members.length > 0) ?? (isOneOfSeveral ? undefined : choices[0]);
}

/** Adds the headlines outside the rows. With an example, that is only for the page's main list, which alone has a score. */
function byHistory(kept: Choice, region: Region, lessons: Lessons): Choice {
  const { known = [], examples } = lessons;
  const before = linksAround(kept.members, region, kept.list.had);
  const choice =
    finerList(kept, before, region, known) ?? (examples.length ? kept : withBetterList(kept, before, region));
  const { members, list, notes } = choice;
  // A page without any of its rows is left to the repair.
  if (members.length === 0) return kept;
  const links = choice === kept ? before : linksAround(members, region, list.had);
  const { newcomers, had } = newcomersTo(links, known, region, examples.length > 0 && !list.score);
  if (newcomers.length === 0) return { ...choice, list: { ...list, had } };
  return {
    ...choice,
    members: inPageOrder([...members, ...newcomers.map(({ element }) => [element])], region),
    list: { ...list, had },
    notes: [...notes, `${count(newcomers.length, "headline")} outside the list, with addresses like its items'`],
    links: new Map(newcomers.map(({ element, href }) => [element, href])),
  };
}

/** A page may have been met first while its real list was empty. The feed's own list is never given up. */
function withBetterList(kept: Choice, { fresh }: PageLinks, region: Region): Choice {
  const { css, untilNext, score } = kept.list;
  const main = fresh.size >= 3 && score && !untilNext ? detectedList(region) : undefined;
  const isFresh = (member: Member) => firstElement(member, (element) => fresh.has(element));
  if (!main || main.list.untilNext || (main.list.score ?? 0) <= (score ?? 0) * CLEARLY_BETTER) return kept;
  if (!main.members.every(isFresh)) return kept;
  const list = { ...kept.list, css: `${main.list.css}, ${css}`, score: main.list.score };
  return { members: membersOf(list, region), list, notes: [...kept.notes, ...main.notes], isJoined: true };
}

/** If each day had one entry at first, the days were taken for the rows. A day with two entries corrects that. */
function finerList(kept: Choice, { added }: PageLinks, region: Region, known: readonly KnownItem[]) {
  const isShaped = itemShapeTest(known);
  const holdsSeveral = (member: Member) => {
    const anchors = firstElement(member, (element) => added.has(element)) ? elementsIn(member, isAnchor) : [];
    return new Set(anchors.map(({ attribs }) => addressOf(attribs.href ?? "", region.base)).filter(isShaped)).size > 1;
  };
  const main = added.size > 0 && kept.members.some(holdsSeveral) ? detectedList(region) : undefined;
  if (!main || main.members.length <= kept.members.length) return undefined;
  const heads = new Set<unknown>(main.members.map(([head]) => head));
  const counts = kept.members.map((member) => elementsIn(member, (element) => heads.has(element)).length);
  const isFiner = counts.every(Boolean) && counts.some((each) => each > 1);
  return isFiner ? { ...main, list: { ...kept.list, ...main.list, titled: undefined } } : undefined;
}

function inPageOrder(members: readonly Member[], { root }: Region): Member[] {
  const byHead = new Map<unknown, Member>(members.map((member) => [member[0], member]));
  return elementsIn([root], (element: Element) => byHead.has(element)).map((element) => byHead.get(element) ?? []);
}
