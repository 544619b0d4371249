/** Headers that are read as they were sent: mailparser merges those of a list, and makes up a date that it cannot read. */
import type { ParsedMail } from "mailparser";
import { lazy } from "../../base/lazy.ts";
import { foldSpaces } from "../../html/text.ts";

const libmime = lazy<{ decodeWords(text: string): string }>("libmime");

/** The values of the headers whose name, in lower case, matches. */
export function headersOf({ headerLines = [] }: ParsedMail, name: RegExp): string[] {
  return headerLines
    .filter(({ key }) => name.test(key))
    .map(({ line }) => foldSpaces(Buffer.from(line.slice(line.indexOf(":") + 1), "latin1").toString()));
}

/** JavaScript finds a date in almost anything, so the header must at least have a day, a year and a time or month. */
export function isoDate(header = ""): string | undefined {
  if (!/\d{1,2}[ -]\p{L}{3,9}[ -]\d\d|\p{L}{3} +\d\d?\b.*\d{4}|\d{4}-\d\d-\d\d/u.test(header)) return undefined;
  const zoned = /[+-]\d\d:?\d\d\b|\b(?:UTC?|GMT|[ECMP][SD]T)\b|\dZ/.test(header)
    ? header
    : `${header.replace(/(?<=\d)T(?=\d)/, " ")} UTC`;
  const time = Date.parse(zoned);
  return time > 0 ? new Date(time).toISOString() : undefined;
}

/** Of a Date header, in minutes. */
export function utcOffset(header = ""): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d)(\d\d)\b/.exec(header) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

/** Some mailers write even a list's headers in encoded words. */
export function decodeWords(header: string): string {
  return header.includes("=?") ? libmime().decodeWords(header) : header;
}

export function unsubscribeTargets(header = ""): string[] {
  const decoded = decodeWords(header);
  const enclosed = decoded.match(/(?<=<)[^<>]+(?=>)/g);
  return (enclosed ?? decoded.split(",")).map((target) => target.replaceAll(" ", "")).filter(Boolean);
}
