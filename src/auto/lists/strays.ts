/** Rows that a list's selector matches, and that are no items. A word or a class alone never decides that. */
import { groupBy, tally } from "../../base/groups.ts";
import { textOf } from "../../html/text.ts";
import { type AnyNode, type Element, firstElement, isText } from "../../html/tree.ts";
import { isMarkedAsAdvert } from "../../layout/adverts.ts";
import { siteOf } from "../../layout/targets.ts";
import type { KnownItem } from "../../model/index.ts";
import type { Member } from "./newcomers.ts";
import { addressIn, folderOf } from "./shapes.ts";

const LONGEST_MENU_ENTRY = 25;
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

/** The rows that are marked as sponsored, and lead off the site to which most rows lead. */
export function advertsAmong(members: readonly Member[], base: string | undefined): Member[] {
  const sites = members.map((member) => siteOf(addressIn(member, base) ?? ""));
  const [usual] = [...tally(sites)].find(([, count]) => count > members.length / 2) ?? [];
  return members.filter((row, at) => usual && sites[at] && sites[at] !== usual && firstElement(row, isMarkedAsAdvert));
}

/** An empty link, such as an editor leaves behind, shows nothing to click on. */
export function isBlank(member: Member): boolean {
  const hasText = (node: AnyNode) => isText(node) && node.data.trim() !== "";
  const shows = ({ name, attribs, children }: Element) =>
    /^(?:img|picture|svg|video|audio|iframe)$/.test(name) ||
    Object.keys(attribs).some((key) => /^(?:style|title|aria-label|data-)/.test(key)) ||
    children.some(hasText);
  return !member.some(hasText) && !firstElement(member, shows);
}
