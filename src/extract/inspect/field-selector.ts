/** The selector for a field whose part of an item was clicked. */

import { type ItemElements, partSelector } from "../../auto/fields/selector.ts";
import { closest, type Element, elementsIn, firstElement, isTag, originalOf } from "../../html/tree.ts";
import type { Document, Span } from "../../model/index.ts";
import { clip } from "../../patterns/clip.ts";
import { openPage, rootOf } from "../../patterns/page.ts";

export interface Click {
  document: Document;
  element: number;
  name: string;
  members: Span[][];
}

export function fieldSelector({ document, element, name, members: spans }: Click): string | undefined {
  const page = openPage(document, true);
  const clicked = elementsIn([rootOf(page)])[element];
  const members = spans.map((each): ItemElements => {
    const nodes = clip(page, each);
    return { roots: nodes.filter(isTag).map(originalOf), elements: elementsIn(nodes).map(originalOf) };
  });
  const own = clicked && members.find(({ elements }) => elements.includes(clicked));
  const target = own && meantBy(clicked, name, own);
  return own && target && partSelector(target, own, members);
}

/** A click lands on the innermost element, which may be one bold word of a title. */
function meantBy(clicked: Element, name: string, { elements }: ItemElements): Element | undefined {
  const around = (tags: RegExp) => closest(clicked, (each) => tags.test(each.name) && elements.includes(each));
  const inside = (test: (element: Element) => boolean) => firstElement([clicked], test);
  const isLink = ({ attribs }: Element) => Boolean(attribs.href);
  if (name === "link") return around(/^a$/) ?? inside(isLink) ?? (closest(clicked, isLink) && clicked);
  if (name === "image") return inside((each) => each.name === "img");
  if (name === "date") return around(/^time$/) ?? clicked;
  const isEmphasis = /^(?:b|i|em|strong|mark|code|u)$/.test(clicked.name);
  const whole = isEmphasis && name === "title" ? around(/^(?:a|h\d)$/) : undefined;
  return whole ?? (name === "description" ? around(/^p$/) : undefined) ?? clicked;
}
