/** What a list's selector finds that is no item. Each needs more than a word or a class to go by. */
import { groupBy, tally } from "../../base/groups.ts";
import { textOf } from "../../html/text.ts";
import { type ChildNode, type Element, firstElement, isText } from "../../html/tree.ts";
import { isNamedAdvert, PAID } from "../../layout/adverts.ts";
import { SECTION, siteOf } from "../../layout/targets.ts";
import type { KnownItem } from "../../model/index.ts";
import type { Member } from "./newcomers.ts";
import { addressIn, folderOf } from "./shapes.ts";

const LONGEST_MENU_ENTRY = 25;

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

const SAYS_PAID = new RegExp(`^\\W{0,2}(?:${PAID})(?:\\W{0,2}$|\\W*[:|\\])–—-]| by )`, "i");

/** The rows that are marked as sponsored, and lead off the site to which most rows lead. */
export function advertsAmong(members: readonly Member[], base: string | undefined): Member[] {
  const sites = members.map((member) => siteOf(addressIn(member, base) ?? ""));
  const [usual] = [...tally(sites)].find(([, count]) => count > members.length / 2) ?? [];
  const isMark = (element: Element) =>
    isNamedAdvert(element) ||
    !!element.attribs.rel?.includes("sponsored") ||
    element.children.some((node) => isText(node) && SAYS_PAID.test(node.data.trim()));
  return members.filter((member, at) => usual && sites[at] && sites[at] !== usual && firstElement(member, isMark));
}

/** An empty link, such as an editor leaves behind, shows nothing to click on. */
export function isBlank(member: Member): boolean {
  const shows = ({ name, attribs, children }: Element) =>
    /^(?:img|picture|svg|video|audio|iframe)$/.test(name) ||
    Object.keys(attribs).some((key) => /^(?:style|title|aria-label|data-)/.test(key)) ||
    children.some(hasText);
  const hasText = (node: ChildNode) => isText(node) && node.data.trim() !== "";
  return !member.some(hasText) && !firstElement(member, shows);
}
