/** What a link says of the item that it leads to. */
import { percentDecoded } from "../html/url.ts";
import type { Traits } from "../model/index.ts";

const DATES = /(?<!\d)(?:19|20)\d\d(?:[-/_]?[01]\d(?:[-/_]?[0-3]\d)?)?(?!\d)/g;
export const withoutDates = (link: string | null) => link?.replace(DATES, "") ?? "";
const pathOf = (link: string | null) => link?.replace(/^\/\/[^/]*|#.*/g, "") ?? "";

/** Another number is mostly another thing's. */
export function figuresAgree(...links: [string | null, string | null]): boolean {
  const [first, second] = links.map((link) => pathOf(link).match(/\d+/g)?.join());
  return first === second || !first || !second;
}

/** Its longest run of three figures or more, else a last segment of figures, else a random name. */
export function numberOf(link: string | null): string | undefined {
  const path = withoutDates(percentDecoded(pathOf(link)) ?? null);
  const numbers = path.match(/\d{3,}/g) ?? path.match(/(?<=\/)\d+$|(?<=[/=])(?=[a-z]*\d+[a-z])\w{6,}(?=$|[/&?])/i);
  return numbers?.sort((a, b) => b.length - a.length)[0];
}

/** The last segment of its path, without an ending such as ".html". */
export function slugOf(link: string | null): string {
  const path = link?.replace(/^\/\/[^/]*|[?#].*/g, "").replace(/(?:\/index)?\.[a-z]\w{2,4}$/i, "") ?? "";
  return (percentDecoded(path.slice(path.lastIndexOf("/") + 1)) ?? "").toLowerCase();
}

/** It names a month, and something within it. */
export const hasDate = (link: string | null) => /\/(?:19|20)\d\d[-/][01]\d[-/]./.test(link ?? "");

/** It has several words or a figure, or follows a date. */
export const hasSlug = (link: string | null) => /[-_+ \d]|.{19}/.test(slugOf(link)) || hasDate(link);

/** Its slug is long, or has one of its title's words. "/apply-now" may be any row's. */
export function isNamedAfter({ link, title }: Traits): boolean {
  const words = slugOf(link).split(/[-_+ ]+/);
  return words.length > 3 || (words.length > 1 && words.some((word) => word.length > 2 && title.includes(word)));
}

export const namesFile = (link: string | null) =>
  /^\/\/[^?#]*\/.*\.(?!s?html?|php|aspx?|jsp|cfm)[a-z]\w{1,3}(?:$|[?#])/i.test(link ?? "");
