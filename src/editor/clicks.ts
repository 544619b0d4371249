/** Turns a click into changes to the XML. */
import { MATCHERS, PATTERNS } from "../definition/language.ts";
import { childrenNamed } from "../definition/scope.ts";
import { elementOf } from "../definition/write.ts";
import type { XmlElement } from "../definition/xml.ts";
import type { Structure } from "../model/index.ts";
import { descendantsOf, feedsIn, focusOf, holds, sourcesIn } from "./draft.ts";
import type { Draft } from "./files/protocol.ts";
import type { Change, Click, Edit } from "./protocol.ts";
import { Refusal } from "./refusal.ts";
import type { Tools } from "./samples.ts";
import { insertChild, remove, setAttributes } from "./xml-changes.ts";

/** What says how a pattern matches, and so gives way to a selector. */
const MATCHING = [...Object.keys(MATCHERS), "auto", "flags", "bounds", "lead", "until"];
const READING = ["attribute", "from", "value", "format"];

export async function changesFor(draft: Draft & { click: Click }, { samples, workers }: Tools): Promise<Edit> {
  const { text, cursor, click } = draft;
  const { element: feed, source: number } = focusOf(feedsIn(text), draft);
  const source = feed && sourcesIn(feed)[number];
  if (!feed || !source) throw new Refusal(400, "Mend the mistake in the XML first.");
  if (click.kind === "render") return { changes: setAttributes(text, source, { render: "true" }) };

  const holder = childrenNamed(source, ...PATTERNS, "watch").length > 0 ? source : feed;
  const [watch] = childrenNamed(holder, "watch");
  if (watch)
    throw new Refusal(
      400,
      'This feed watches its page. Narrow that with css="…" on the <watch>, or remove it to choose items.',
    );
  if (click.kind === "watch") return setWatch(text, holder);
  if (click.kind === "list") return setItem(text, holder, cursor, click.list);
  const { masked: document, feed: owner } = samples.named(click.sample);
  if (click.kind === "item") {
    const list = await workers.patterns.run("listAround", { document, element: click.element }, owner);
    if (!list) throw new Refusal(400, "That is not part of a list. Click something that the page repeats.");
    return setItem(text, holder, cursor, list);
  }
  const css = await workers.patterns.run("fieldSelector", { document, ...click }, owner);
  if (!css) throw new Refusal(400, `No ${click.name} can be read from that. Click another part of the item.`);
  return setField(text, holder, click.item, click.name, css);
}

/** Has the `<item>` at the cursor, else the first, find the list. `holder` is the element whose patterns apply. */
export function setItem(text: string, holder: XmlElement, cursor: number, { css, untilNext }: Structure): Edit {
  const items = patternsIn(holder).filter(({ name }) => name === "item");
  const item = items.findLast((each) => holds(each, cursor)) ?? items[0];
  const matcher: Record<string, string> = untilNext ? { css, until: "next" } : { css };
  if (item) return setMatcher(text, item, matcher, MATCHING);

  // Fields that stood for the implied item would otherwise become the whole page's.
  const parent = homeOfImpliedItem(holder);
  const fields = childrenNamed(parent, "field");
  const written = elementOf(
    "item",
    matcher,
    fields.map(({ start, end }) => text.slice(start, end)),
  );
  return { changes: [...fields.map((field) => remove(text, field)), addPattern(text, parent, written, fields)] };
}

function setWatch(text: string, holder: XmlElement): Edit {
  const others = childrenNamed(holder, "item", "section", "choose", "field");
  return {
    changes: [...others.map((other) => remove(text, other)), addPattern(text, holder, "<watch/>", others)],
    replaces: others[0] && `the <${others[0].name}>`,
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

function setMatcher(text: string, element: XmlElement, matcher: Record<string, string>, dropped: string[]): Edit {
  const children = childrenNamed(element, ...Object.keys(MATCHERS));
  const lost = [
    ...Object.keys(element.attributes).filter((name) => dropped.includes(name)),
    ...children.map(({ name }) => name),
  ].filter((name) => name !== "css" && name !== "until");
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
