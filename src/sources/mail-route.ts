import type { MessageStructureObject } from "imapflow";
import type { Route } from "../model.ts";
import { FORWARD_PREFIX, isMailPart } from "./message/forward.ts";
import type { Message } from "./message/index.ts";

/** Whether one of a mail's routes meets all the conditions. */
export function meets(routes: Message["routes"], wanted: Route): boolean {
  const plain = (text: string) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
  const conditions = Object.entries(wanted) as [keyof Route, string | undefined][];
  return routes.some((route) =>
    conditions.every(([header, text]) => !text || plain(route[header]).includes(plain(text))),
  );
}

/** A forward is routed by the mail inside it, which only its body shows. */
export function mayBeForward(routes: Message["routes"], structure: MessageStructureObject | undefined): boolean {
  return routes.some(({ subject }) => hasPrefix(subject)) || (structure !== undefined && holdsMail(structure));
}

/** One that is known to mark a forward, or any short word that may do so in another language. */
function hasPrefix(subject: string): boolean {
  return FORWARD_PREFIX.test(subject) || /^\s*(?!re\s?:)\[?\p{L}{1,6}\s?[:：]/iu.test(subject);
}

function holdsMail({ type, parameters, dispositionParameters, childNodes = [] }: MessageStructureObject): boolean {
  return isMailPart(type, dispositionParameters?.filename ?? parameters?.name) || childNodes.some(holdsMail);
}
