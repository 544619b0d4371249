/** Changes to a feed's patterns. `holder` is the element whose patterns apply: the feed, or its source. */

import { LESSONS, MATCHERS, PATTERNS } from "../definition/language.ts";
import { exampleOf } from "../definition/patterns.ts";
import { childrenNamed } from "../definition/scope.ts";
import { elementOf, itemElement, lessonElement, lessonElements } from "../definition/write.ts";
import type { XmlElement } from "../definition/xml.ts";
import type { Structure } from "../model/index.ts";
import type { Taught } from "../model/inspection.ts";
import { descendantsOf, sourcesIn } from "./draft.ts";
import { type Change, type Edit, isWithin } from "./protocol.ts";
import { insertChild, remove, setAttributes } from "./xml-changes.ts";

/** What says how a pattern matches, and so gives way to a selector. */
const MATCHING = [...Object.keys(MATCHERS), "auto", "flags", "bounds", "lead", "until"];
const READING = ["attribute", "from", "value", "format"];
/** The children that say how a pattern matches. */
const FINDERS = [...Object.keys(MATCHERS), ...LESSONS];

/** The `<item>` at the offset, else the first. */
export function itemAt(holder: XmlElement, offset: number): XmlElement | undefined {
  const items = patternsIn(holder).filter(({ name }) => name === "item");
  return items.findLast((each) => isWithin(offset, each)) ?? items[0];
}

/** Gives the `<item>` at the cursor the list's selector. */
export function setItem(text: string, holder: XmlElement, cursor: number, { css, untilNext }: Structure): Edit {
  const item = itemAt(holder, cursor);
  const matcher: Record<string, string> = untilNext ? { css, until: "next" } : { css };
  return item ? setMatcher(text, item, matcher, MATCHING) : addItem(text, holder, matcher);
}

/** Makes the item `auto`, with these lessons and no others. One that stays is left as it was typed. */
export function setLessons(text: string, holder: XmlElement, item: XmlElement | undefined, taught: Taught): Edit {
  const wholes = (taught.wholes ?? []).map((title) => lessonElement("whole", { title }));
  const wanted = [...lessonElements(taught.examples, taught.nots), ...wholes];
  if (!item) return addItem(text, holder, { auto: "true" }, wanted);

  const present = new Map(
    childrenNamed(item, ...LESSONS).map((each) => [each, lessonElement(each.name, exampleOf(each))]),
  );
  const stale = [...present].flatMap(([element, written]) => (wanted.includes(written) ? [] : element));
  const added = wanted.filter((written) => ![...present.values()].includes(written));
  const { changes, replaces } = setMatcher(text, item, { auto: "true" }, MATCHING, Object.keys(MATCHERS));
  changes.push(...stale.map((element) => remove(text, element)));
  if (added.length > 0) changes.push(insertChild(text, item, added.join("\n"), [...present.keys()].at(-1)));
  return { changes, replaces };
}

/** Makes a mail one item, by removing the item's matcher. An `<item>` that is then empty goes. */
export function setWhole(text: string, item: XmlElement | undefined): Edit {
  if (!item) return { changes: [] };
  const { changes, replaces } = setMatcher(text, item, {}, MATCHING);
  const isEmpty =
    item.children.every(({ name }) => FINDERS.includes(name)) && !text.slice(item.start, item.end).includes("<!--");
  return {
    changes: isEmpty ? [remove(text, item)] : changes,
    replaces: replaces ?? (item.attributes.css && "css of <item>"),
  };
}

export function addItem(
  text: string,
  holder: XmlElement,
  matcher: Record<string, string>,
  lessons: string[] = [],
): Edit {
  // Fields that stood for the implied item would otherwise become the whole page's.
  const parent = homeOfImpliedItem(holder);
  const fields = childrenNamed(parent, "field");
  const written = elementOf("item", matcher, [...lessons, ...fields.map(({ start, end }) => text.slice(start, end))]);
  return { changes: [...fields.map((field) => remove(text, field)), addPattern(text, parent, written, fields)] };
}

export function setWatch(text: string, holder: XmlElement): Edit {
  const others = childrenNamed(holder, "item", "section", "choose", "field");
  const isBare = ({ attributes, children }: XmlElement) => Object.keys(attributes).join() === "auto" && !children[0];
  return {
    changes: [...others.map((other) => remove(text, other)), addPattern(text, holder, "<watch/>", others)],
    replaces: others.every(isBare) ? undefined : "list, with its corrections and fields",
  };
}

/** Replaces the watch with an `<item>` for the list. Without one, the list is detected. */
export function unsetWatch(text: string, watch: XmlElement, list: Structure | undefined): Edit {
  const insert = list && itemElement(list);
  const isBare = watch.children.length + Object.keys(watch.attributes).length === 0;
  return {
    changes: [insert ? { from: watch.start, to: watch.end, insert } : remove(text, watch)],
    replaces: isBare ? undefined : "<watch>",
  };
}

/** Sets a field of the `<item>` that starts at the offset, or of the implied one. */
export function setField(text: string, holder: XmlElement, at: number | undefined, name: string, css: string): Edit {
  const item = patternsIn(holder).find((each) => each.name === "item" && each.start === at);
  const parent = item ?? homeOfImpliedItem(holder);
  const fields = childrenNamed(parent, "field");
  const field = fields.find(({ attributes }) => attributes.name === name);
  if (field) return setMatcher(text, field, { css }, [...MATCHING, ...READING]);
  const written = elementOf("field", { name, css });
  const added = item || fields.length > 0 ? written : elementOf("item", {}, [written]);
  return { changes: [addPattern(text, parent, added)] };
}

function setMatcher(
  text: string,
  element: XmlElement,
  matcher: Record<string, string>,
  dropped: string[],
  finders = FINDERS,
): Edit {
  const children = childrenNamed(element, ...finders);
  const lost = [
    ...Object.keys(element.attributes).filter((name) => dropped.includes(name)),
    ...new Set(children.map(({ name }) => name)),
  ].filter((name) => !["auto", "css", "until"].includes(name) && !(name in matcher));
  return {
    changes: [...setAttributes(text, element, matcher, dropped), ...children.map((child) => remove(text, child))],
    replaces: lost.length > 0 ? `${lost.join(", ")} of <${element.name}>` : undefined,
  };
}

/** Patterns go after the sources and the other patterns, and before the rules. */
function addPattern(text: string, parent: XmlElement, written: string, leaving: XmlElement[] = []): Change {
  const leaders = [...sourcesIn(parent), ...childrenNamed(parent, ...PATTERNS)];
  const last = parent.children.findLast((child) => leaders.includes(child) && !leaving.includes(child));
  return insertChild(text, parent, written, last);
}

function patternsIn(holder: XmlElement): XmlElement[] {
  return descendantsOf({ children: childrenNamed(holder, ...PATTERNS) });
}

function homeOfImpliedItem(holder: XmlElement): XmlElement {
  const [section] = childrenNamed(holder, "section");
  return section ? homeOfImpliedItem(section) : holder;
}
