/** Rows that a list's selector matches, and that are no items. A word or a class alone never decides that. */

import { groupBy, tally } from "../../base/groups.ts";
import { textOf } from "../../html/text.ts";
import { type AnyNode, type Element, firstElement, isText } from "../../html/tree.ts";
import { isMarkedAsAdvert } from "../../layout/adverts.ts";
import { siteOf } from "../../layout/targets.ts";
import type { Example, KnownItem } from "../../model/index.ts";
import { gist, hasLook } from "./look.ts";
import { addressIn, folderOf } from "./shapes.ts";
import { headsOf, type Member } from "./structure.ts";
import { lookApart } from "./unlike.ts";

const LONGEST_MENU_ENTRY = 25;
/** With this many letters, a part of a title is in no other. */
const WHOLE_TITLE = 25;
/** A word or two and no number, as in /sport/ or /news/local. */
const SECTION = /^(?:\/[a-z]+){1,2}\/?$/;

/** A menu that the page has gained: a container of short links to sections of the site, where no item lies. */
export function menusAmong(
  members: readonly Member[],
  known: readonly KnownItem[],
  base: string | undefined,
): Member[] {
  const places = new Set(known.flatMap(({ link }) => (link ? (folderOf(link) ?? link) : [])));
  const isEntry = (member: Member) => {
    const address = addressIn(member, base);
    if (!address || places.has(folderOf(address) ?? address) || textOf(member).length > LONGEST_MENU_ENTRY)
      return false;
    return address === siteOf(address) || SECTION.test(address.slice(siteOf(address)?.length));
  };
  const containers = places.size > 0 ? [...groupBy(members, ([head]) => head?.parent).values()] : [];
  return containers.filter((some) => some.every(isEntry)).flat();
}

/**
 * Leaves out adverts, blank rows, and the rows that are like a `<not>`. Gives the look of each `<not>` by its title,
 * with those that were `learnt` earlier, and the titles of those that have never been seen.
 */
export function withoutStrays(
  all: readonly Member[],
  { examples, nots }: Record<"examples" | "nots", readonly Example[]>,
  learnt: Record<string, string> | undefined,
  base: string | undefined,
) {
  const texts = nots.length + examples.length > 0 ? all.map((member) => gist(textOf(member))) : [];
  const showing = ({ title }: Example) => all.filter((_, at) => texts[at]?.includes(gist(title) || " "));
  const titled = (lesson: Example) => showing(lesson).filter((member) => hasTitle(member, gist(lesson.title)));
  const vouched = examples.flatMap(titled);
  const adverts = advertsAmong(all, base).filter((member) => !vouched.includes(member));
  const notes = adverts.map((member) => `left out as an advert: ${textOf(member).slice(0, 60)}`);
  const dropped = new Set([...adverts, ...(all.every(isBlank) ? [] : all.filter(isBlank))]);

  const notLooks = new Map(Object.entries(learnt ?? {}));
  const unseen: string[] = [];
  for (const not of nots) {
    const named = titled(not);
    const [row] = headsOf(named);
    const look =
      not.look ?? notLooks.get(not.title) ?? (row && lookApart(row, headsOf(all), headsOf(examples.flatMap(showing))));
    if (look) notLooks.set(not.title, look);
    else if (!row) unseen.push(not.title);
    for (const member of all) if (named.includes(member) || (look && hasLook(member, look))) dropped.add(member);
    const without = row ? ", which nothing sets apart" : ": it is not in the list";
    notes.push(`not "${not.title}"${look ? `, nor any ${look}` : without}`);
  }
  return { members: all.filter((member) => !dropped.has(member)), notes, notLooks, unseen };
}

/** A short title must fill an element of the row, since its words may well be in a later item's. */
function hasTitle(member: Member, title: string): boolean {
  return title.length >= WHOLE_TITLE || !!firstElement(member, (each) => gist(textOf([each])) === title);
}

/** The rows that are marked as sponsored, and lead off the site to which most rows lead. */
function advertsAmong(members: readonly Member[], base: string | undefined): Member[] {
  const sites = members.map((member) => siteOf(addressIn(member, base) ?? ""));
  const [usual] = [...tally(sites)].find(([, count]) => count > members.length / 2) ?? [];
  return members.filter((row, at) => usual && sites[at] && sites[at] !== usual && firstElement(row, isMarkedAsAdvert));
}

/** An empty link, such as an editor leaves behind, shows nothing to click on. */
function isBlank(member: Member): boolean {
  const hasText = (node: AnyNode) => isText(node) && node.data.trim() !== "";
  const shows = ({ name, attribs, children }: Element) =>
    /^(?:img|picture|svg|video|audio|iframe)$/.test(name) ||
    Object.keys(attribs).some((key) => /^(?:style|title|aria-label|data-)/.test(key)) ||
    children.some(hasText);
  return !member.some(hasText) && !firstElement(member, shows);
}
