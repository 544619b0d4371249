/** What the items that a page showed last time say of its rows now. None of this needs the page's layout. */

import { tally } from "../../base/groups.ts";
import { hashOf } from "../../base/hash.ts";
import { isHidden } from "../../html/styles.ts";
import { textOf } from "../../html/text.ts";
import { type AnyNode, type ChildNode, childElements, closest, type Element, elementsIn } from "../../html/tree.ts";
import { canonicalLink, resolveUrl } from "../../html/url.ts";
import { isAdvertSlot, isNamedAdvert, PAID } from "../../layout/adverts.ts";
import { isHeading } from "../../layout/cues.ts";
import { leadsToIndex, siteOf } from "../../layout/targets.ts";
import type { KnownItem } from "../../model/index.ts";
import { gist } from "./examples.ts";

/** The nodes of one row. */
export type Member = readonly ChildNode[];

const LINKS_READ = 12;
const MOST_NEIGHBOURS = 200;
/** In characters: a menu's entry is shorter, and a title longer. */
const [LONGEST_MENU_ENTRY, SHORTEST_TITLE] = [25, 10];

function linksIn(nodes: readonly AnyNode[], base: string | undefined) {
  return elementsIn(nodes, ({ name, attribs }) => name === "a" && !!attribs.href)
    .slice(0, LINKS_READ)
    .map((element) => ({
      element,
      url: canonicalLink(resolveUrl(element.attribs.href ?? "", base) ?? element.attribs.href ?? ""),
    }));
}

/** Its host, its first folder and its depth. */
function formOf(url: string): string {
  const [first = "", ...others] = url
    .slice(siteOf(url)?.length)
    .replace(/[?#].*/, "")
    .split("/")
    .filter(Boolean);
  return `${siteOf(url)} ${others.length > 0 ? first.replace(/\d+/g, "0") : ""} ${others.length}`;
}

const formsOf = (known: readonly KnownItem[]) => new Set(known.flatMap(({ link }) => (link ? formOf(link) : [])));

/** Whether most of the links are like those of the known items. */
export function areOfKnownForm(links: readonly (string | undefined)[], known: readonly KnownItem[]): boolean {
  const forms = formsOf(known);
  return links.filter((link) => link && forms.has(formOf(canonicalLink(link)))).length > links.length / 2;
}

/** A selector also finds the menu that a page gains later: short links, in a container with no known item, that lead elsewhere. */
export function menusAmong(
  members: readonly Member[],
  known: readonly KnownItem[],
  base: string | undefined,
): Member[] {
  const forms = formsOf(known);
  if (forms.size === 0) return [];
  const titles = new Set(known.map(({ title = "" }) => gist(title)));
  const isMenuEntry = (member: Member) => {
    const text = textOf(member);
    const links = text.length <= LONGEST_MENU_ENTRY && !/\d/.test(text) ? linksIn(member, base) : [];
    return links.length > 0 && !titles.has(gist(text)) && !links.some(({ url }) => forms.has(formOf(url)));
  };
  const withItems = new Set<AnyNode | null | undefined>();
  for (const member of members)
    if (!withItems.has(member[0]?.parent) && !isMenuEntry(member)) withItems.add(member[0]?.parent);
  return members.filter((member) => !withItems.has(member[0]?.parent));
}

const [PAID_LABEL, PAID_LEAD] = [
  new RegExp(`^\\W{0,2}(?:${PAID})\\W{0,2}$`, "i"),
  new RegExp(`^\\W{0,2}(?:${PAID})(?:\\W*[:|\\])–—-]| by )`, "i"),
];
const LONGEST_LABEL = 40;
const SAYS_PAID = new RegExp(PAID, "i");

/** A row is an advert by its markup, by a label of its own, or by saying so first and leading off the list's site. */
export function advertsAmong(members: readonly Member[], base: string | undefined): Member[] {
  let sites: (string | undefined)[] | undefined;
  const leavesSite = (member: Member) => {
    const siteOfRow = (row: Member) => siteOf(linksIn(row, base)[0]?.url ?? "");
    sites ??= members.slice(0, 20).map(siteOfRow);
    const [own, half] = [siteOfRow(member), sites.length / 2];
    return [...tally(sites)].some(([site, count]) => site !== own && count > half);
  };
  const adverts = members.filter((member) => {
    const [head] = elementsIn(member.slice(0, 1), (element) => element === member[0]);
    if (head && isNamedAdvert(head)) return true;
    const text = textOf(member);
    if (!SAYS_PAID.test(text)) return false;
    // Further down, "Sponsored by" is said of an event or a bill.
    const saysPaid = (label: string) =>
      PAID_LABEL.test(label) || (label.length <= LONGEST_LABEL && PAID_LEAD.test(label) && text.startsWith(label));
    const isLabel = (element: Element) =>
      element.name !== "a" &&
      !isHeading(element) &&
      !element.children.some((child) => "children" in child) &&
      saysPaid(textOf([element])) &&
      !closest(element, isAdvertSlot);
    return elementsIn(member, isLabel).length > 0 || (PAID_LEAD.test(text) && leavesSite(member));
  });
  return adverts.length < members.length / 2 ? adverts : [];
}

/** What stands between a list's rows and has a titled link, each with a short hash of that link. */
export function neighboursOf(members: readonly Member[], base: string | undefined) {
  const own = new Set<AnyNode>(members.flat());
  const parents = new Set(members.flatMap(([head]) => head?.parent ?? []));
  const holders = new Set<AnyNode>();
  for (const parent of parents)
    for (let at: AnyNode | null = parent; at && !holders.has(at); at = at.parent) holders.add(at);
  const others = [...parents]
    .flatMap(childElements)
    .filter((each) => !own.has(each) && !holders.has(each) && !isHidden(each));
  return others.slice(0, MOST_NEIGHBOURS).flatMap((element) => {
    const links = linksIn([element], base).filter(
      (link) => !leadsToIndex(link.url) && textOf([link.element]).length >= SHORTEST_TITLE,
    );
    return links.length > 0
      ? { element, urls: links.map(({ url }) => url), mark: hashOf(links[0]?.url).slice(0, 8) }
      : [];
  });
}

/** The neighbours that have come since the list was first read, and that lead where its items do. */
export function newcomersAmong(
  neighbours: ReturnType<typeof neighboursOf>,
  first: readonly string[],
  known: readonly KnownItem[],
): Element[] {
  const forms = formsOf(known);
  return neighbours.flatMap(({ element, urls, mark }) => {
    const { size } = new Set(urls.filter((url) => forms.has(formOf(url))));
    // With several, it is a box of teasers.
    return size === 1 && !first.includes(mark) ? element : [];
  });
}
