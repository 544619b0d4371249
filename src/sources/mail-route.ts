import { distance } from "fastest-levenshtein";
import type { MessageStructureObject } from "imapflow";
import { memo } from "../base/memo.ts";
import { FORWARD_PREFIX, isMailPart } from "../mail/message/forward.ts";
import type { Message } from "../mail/message/index.ts";
import type { Route } from "../model/index.ts";

const plain = memo((text: string) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " "));
const bracketedIn = (header: string): string[] => plain(header).match(/(?<=<)[^<>]+(?=>)/g) ?? [];
const conditionsOf = (route: Route) => Object.entries(route).filter(([, text]) => text) as [keyof Route, string][];

/** A whole address, or "@" and a domain. */
const ADDRESS = /^([^\s<>@]*)@([^\s<>@]+\.[^\s<>@.]+)$/;

/** Whether one of a mail's routes meets all the conditions. */
export function meets(routes: Message["routes"], wanted: Route): boolean {
  const conditions = conditionsOf(wanted);
  return routes.some((route) => conditions.every(([header, text]) => holds(header, route[header], plain(text))));
}

function holds(header: keyof Route, value: string, text: string): boolean {
  const [whole, name, domain] = header === "from" || header === "to" ? (ADDRESS.exec(text.trim()) ?? []) : [];
  if (!whole) return plain(value).includes(text);
  return bracketedIn(value).some((address) =>
    name ? address === whole : address.endsWith(whole) || address.endsWith(`.${domain}`),
  );
}

export function isSameRoute(a: Route, b: Route): boolean {
  return conditionsOf(a)
    .concat(conditionsOf(b))
    .every(([header]) => plain(a[header] ?? "") === plain(b[header] ?? ""));
}

const MOST_TYPOS = 2;

/** The sender or list that the conditions would meet but for a typo. */
export function nearlyMet(routes: Message["routes"], wanted: Route): string | undefined {
  const header = wanted.from ? "from" : "list";
  const text = plain(wanted[header] ?? "").replace(/^.*<|[<>]/g, "");
  if (text.length < 4 * MOST_TYPOS) return undefined;
  const isNear = (part: string) =>
    Math.abs(part.length - text.length) <= MOST_TYPOS && part !== text && distance(part, text) <= MOST_TYPOS;
  return routes
    .flatMap((route) => bracketedIn(route[header]))
    .find((found) => {
      const [name = "", domain = ""] = found.split("@");
      const isSubdomain = text.startsWith(`${name}@`) && domain.endsWith(`.${text.slice(name.length + 1)}`);
      return isSubdomain || [found, `${name}@`, domain].some(isNear);
    });
}

/** A forward is routed by the mail inside it, so its body must be fetched. Any mail of unknown structure may be one. */
export function mayBeForward({ routes, document }: Message, structure: MessageStructureObject | undefined): boolean {
  const isAnnounced = ({ subject }: Required<Route>) =>
    // Any short word may mark a forward in another language, but not on a list's own mail.
    FORWARD_PREFIX.test(subject) ||
    (!document.mail.isListMail && /^\s*(?!re\s?:)\[?\p{L}{1,6}\s?[:：]/iu.test(subject));
  return routes.some(isAnnounced) || structure === undefined || holdsMail(structure);
}

function holdsMail({ type, parameters, dispositionParameters, childNodes = [] }: MessageStructureObject): boolean {
  return isMailPart(type, dispositionParameters?.filename ?? parameters?.name) || childNodes.some(holdsMail);
}
