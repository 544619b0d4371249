/** The direction and the language of a text, which must outlive the element that states them. */
import { type AnyNode, type Element, isTag } from "./tree.ts";

export type Language = Partial<Record<"dir" | "lang", string>>;

/** Language, script and region. What may follow them is free text, which in a mail could name its reader. */
const TAG = /^[a-z]{2,3}(?:-[a-z]{4})?(?:-(?:[a-z]{2,3}|\d{3}))?(?=$|-)/i;

/** What the element itself states. The language of a whole page is its feed's, and is not repeated in each item. */
export function languageOf({ name, attribs }: Element): Language | undefined {
  const written = attribs.lang ?? attribs["xml:lang"];
  if (attribs.dir === undefined && written === undefined) return undefined;
  const dir = /^(?:ltr|rtl|auto)$/.exec(attribs.dir?.trim().toLowerCase() ?? "")?.[0];
  const lang = name === "html" ? undefined : TAG.exec(written?.trim().replaceAll("_", "-") ?? "")?.[0];
  return dir || lang ? { ...(dir && { dir }), ...(lang && { lang }) } : undefined;
}

/** What the elements around a node state, unless that is only the usual direction. */
export function languageAround(node: AnyNode): Language | undefined {
  let all: Language | undefined;
  for (let at = node.parent; at && isTag(at); at = at.parent) {
    const own = languageOf(at);
    if (own) all = { ...own, ...all };
  }
  return all && changeOf({}, all);
}

/** What must be stated for a text in `inner` that stands within `outer`. */
export function changeOf(outer: Language = {}, { dir, lang }: Language = {}): Language | undefined {
  const turns = dir !== undefined && dir !== (outer.dir ?? "ltr");
  const differs = lang !== undefined && lang !== outer.lang;
  return turns || differs ? { ...(turns && { dir }), ...(differs && { lang }) } : undefined;
}
