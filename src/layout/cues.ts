/** What markup and wording give away about a part of a page. Names only ever add evidence: they may be random. */
import { type Element, names } from "../html/tree.ts";

const MARGIN_TAGS = names("nav aside header footer dialog");
const MARGIN_ROLES = names("navigation complementary banner contentinfo menu menubar dialog tablist");
const MARGIN_NAME =
  /(?:^|[\s_-])(?:[a-z]{0,6}(?:nav|menu|footer)(?:bar|list|igation)?|dropdown|(?:side|left|right)-?bar|breadcrumbs?|comments|commentlist|related|popular|trending|recommend\w*|cookies?|modal|facets?|pagination)(?:$|[\s_-])/i;
const LAYOUT_NAME = /(?:^|[\s_-])(?:has|with|no|without|and)[_-]\S*|(?<!\S)\S*[_-](?:false|off|none|disabled)(?!\S)/gi;

/** Whether the element says outright that it stands beside the page's content. */
export function isMarginByRole({ name, attribs }: Element): boolean {
  return MARGIN_TAGS.has(name) || (attribs.role !== undefined && MARGIN_ROLES.has(attribs.role));
}

export function isMarginByName({ attribs }: Element): boolean {
  return isMarginName(attribs.class) || isMarginName(attribs.id);
}

/** `has-sidebar` names what stands beside a sidebar, and `sidebar-off` a setting. */
function isMarginName(name: string | undefined): boolean {
  return name !== undefined && MARGIN_NAME.test(name) && MARGIN_NAME.test(name.replace(LAYOUT_NAME, ""));
}

const CAROUSEL_NAME = /carousel|slider|swiper|slick|marquee|ticker/i;

export const isNamedCarousel = ({ attribs }: Element) => CAROUSEL_NAME.test(attribs.class ?? "");
export const isMain = ({ name, attribs }: Element) => name === "main" || attribs.role === "main";
export const isHeading = (element: Element) => levelOf(element) > 0;

/** Of a heading that has no number in its tag. */
const USUAL_LEVEL = 3;

/** From 1 for the greatest heading to 6 for the least, or 0 for what is none. */
export function levelOf({ name, attribs }: Element): number {
  if (name.length === 2 && name >= "h1" && name <= "h6") return Number(name[1]);
  return attribs.role === "heading" ? USUAL_LEVEL : 0;
}

export const isPasswordField = ({ name, attribs }: Element) =>
  name === "input" && attribs.type?.toLowerCase() === "password";

const SELECTION =
  /^(?:related|similar|recommended|popular|trending)\b|\bmost[ -](?:read|viewed|popular|shared|commented)|\b(?:may|might) (?:also|like)|also (?:like|bought|viewed)|recently viewed|meistgelesen|beliebt|ähnliche|plus lus|más le[ií]d|mais lid|più lett|meest gelezen|relacionad|популярн|热门|人気/i;

/** Whether a heading announces items that were picked from other lists, among which a new one need never appear. */
export function announcesSelection(heading: string): boolean {
  return SELECTION.test(heading);
}

const PRICE =
  /^\p{Sc}$|\p{Sc}\s?\d|\d\s?(?:\p{Sc}|(?:kr|zł|Kč|руб|lei|Ft|USD|EUR|CHF)(?!\p{L})|[円元원])|\b(?:USD|EUR|CHF|Rs\.?) ?\d/u;

export function looksPriced(text: string): boolean {
  return PRICE.test(text);
}

const BODY = /(?:entry|post|article|blog|story|message|page|main|content)[_-]{0,2}(?:content|body|text)/i;

/** Whether the markup calls it the text of a post or a page. */
export function isNamedBody({ attribs }: Element): boolean {
  return BODY.test(`${attribs.class} ${attribs.id} ${attribs.itemprop}`);
}

export function isLinkedData({ name, attribs }: Element): boolean {
  return name === "script" && attribs.type?.trim().toLowerCase() === "application/ld+json";
}
