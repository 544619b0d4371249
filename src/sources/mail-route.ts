import type { MessageStructureObject } from "imapflow";
import type { Route } from "../model.ts";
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
  const holdsMail = ({ type, childNodes = [] }: MessageStructureObject): boolean =>
    type === "message/rfc822" || childNodes.some(holdsMail);
  return (
    routes.some(({ subject }) => /^\s*\[?\p{L}{1,6}\s?[:：]/u.test(subject) && !/^\s*re\s?:/i.test(subject)) ||
    (structure !== undefined && holdsMail(structure))
  );
}
