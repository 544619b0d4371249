/** Turns a click into changes to the XML. */

import { PATTERNS } from "../definition/language.ts";
import { taughtBy } from "../definition/patterns.ts";
import { childrenNamed } from "../definition/scope.ts";
import { elementOf, textElement } from "../definition/write.ts";
import type { XmlElement } from "../definition/xml.ts";
import { foldSpaces, slugOf } from "../html/text.ts";
import { descendantsOf, feedsWritten, focusOf, readDraft, sourcesIn } from "./draft.ts";
import { teachMail } from "./mail-lessons.ts";
import { addItem, itemAt, setField, setItem, setLessons, setWatch, unsetWatch } from "./pattern-changes.ts";
import { type Click, type Draft, type Edit, Refusal } from "./protocol.ts";
import { requestOf, type Tools } from "./samples.ts";
import { insertChild, remove, setAttributes } from "./xml-changes.ts";

type ClickOf<Kind extends Click["kind"]> = Extract<Click, { kind: Kind }>;

const MEND_FIRST = "Mend the mistake in the XML first.";

/** Fetches a new feed's source, and has the feed watch a product's page or else detect its list. */
export async function firstPattern(draft: Draft, { home, samples, patterns }: Tools): Promise<Edit> {
  const { element, feed, source, secrets } = readDraft(home, draft);
  // A failure is kept too, and the next trial reports it.
  const [sample] = feed && source ? await samples.read(feed, source, secrets).catch(() => []) : [];
  if (!element || sample?.masked.kind !== "html" || sample.document.mail) return { changes: [] };
  const task = { document: sample.masked, secrets };
  const { hasMain, isProduct, feeds } = await patterns.run("lists", task, sample.feed);
  const ownFeed = feeds.length > 0 ? `The site already has a feed: ${feeds.join(", ")}` : undefined;
  if (isProduct) {
    const remark = "This is a product's page, so its price and stock are watched. For a list on it, press List.";
    return { ...setWatch(draft.text, element), remark };
  }
  // A selector would miss the headlines that the page later shows in other markup.
  if (hasMain) return { ...addItem(draft.text, element, { auto: "true" }), remark: ownFeed };
  return { changes: [], remark: `No list stands out. Click an item if you see one, or press Watch. ${ownFeed ?? ""}` };
}

/** `sample` is the id of the one that the page shows. */
export async function changesFor(draft: Draft & { click: Click; sample?: string }, tools: Tools): Promise<Edit> {
  const { text, cursor, click } = draft;
  const { element: feed, source: number } = focusOf(feedsWritten(text), draft);
  if (!feed) throw new Refusal(MEND_FIRST);
  if (click.kind === "set") return setSetting(text, feed, click);
  if (click.kind === "words") return addRule(text, feed, click);
  if (click.kind === "remove") {
    const rule = descendantsOf(feed).find(({ start }) => start === click.at);
    return { changes: rule ? [remove(text, rule)] : [] };
  }

  const source = sourcesIn(feed)[number];
  if (!source) throw new Refusal(MEND_FIRST);
  if (click.kind === "render") return { changes: setAttributes(text, source, { render: "true" }) };
  const holder = childrenNamed(source, ...PATTERNS, "watch").length > 0 ? source : feed;
  const [watch] = childrenNamed(holder, "watch");
  if (click.kind === "watch") return watch ? { changes: [] } : setWatch(text, holder);
  if (click.kind === "list" && watch) return unsetWatch(text, watch, click.list);
  if (click.kind === "list") return click.list ? setItem(text, holder, cursor, click.list) : { changes: [] };

  const sample = tools.samples.named(draft.sample ?? "");
  const current = readDraft(tools.home, draft).source;
  if (!current) throw new Refusal(MEND_FIRST);
  // Nothing is written into one feed from the page of another.
  if (requestOf(current) !== requestOf(sample.source))
    throw new Refusal("That is not this feed's source. Fetch it, and click again.", 409);
  const document = sample.masked;

  if (click.kind === "cut") {
    if (!watch) throw new Refusal("This feed does not watch its page. Press Watch first.");
    return addCut(text, watch, await tools.patterns.run("watchedPart", { document, ...click }, sample.feed));
  }
  if (watch) throw new Refusal("This feed watches its page. To choose items, press List.");
  if (click.kind === "field") {
    const css = await tools.patterns.run("fieldSelector", { document, ...click }, sample.feed);
    if (!css) throw new Refusal(`No ${click.name} can be read from that. Click another part of the item.`);
    return setField(text, holder, click.item, click.name, css);
  }

  const item = itemAt(holder, (click.kind === "correct" ? click.item : undefined) ?? cursor);
  if (sample.document.mail) return teachMail(text, holder, item, click, sample, tools);
  if (click.kind !== "correct" || document.kind !== "html")
    throw new Refusal("That works only on a web page or a mail. Write the pattern in the XML.");
  const { css, until } = item?.attributes ?? {};
  const written = css ? { css, untilNext: until === "next" } : undefined;
  const taught = taughtBy(item);
  const corrected = await tools.patterns.run("correctPage", { document, taught, written, ...click }, sample.feed);
  if ("refusal" in corrected) throw new Refusal(corrected.refusal);
  return { ...setLessons(text, holder, item, { ...corrected, wholes: taught.wholes }), remark: corrected.remark };
}

function setSetting(text: string, feed: XmlElement, { name, value: typed }: ClickOf<"set">): Edit {
  const value = name === "id" ? slugOf(typed, 100) : foldSpaces(typed);
  if (value === undefined)
    throw new Refusal("An id needs some Latin letters or digits, since it names the feed's file.");
  return { changes: setAttributes(text, feed, value ? { [name]: value } : {}, [name]) };
}

function addRule(text: string, feed: XmlElement, { rule, words: given }: ClickOf<"words">): Edit {
  const words = foldSpaces(given);
  if (!words) throw new Refusal("There are no words. Select or type some.");
  const isSame = (other: XmlElement) => !other.attributes.field && foldSpaces(other.text) === words;
  if (childrenNamed(feed, rule).some(isSame)) return { changes: [], remark: `The feed has that <${rule}> already.` };
  const remark = rule === "exclude" ? `Items with “${words}” are dropped.` : `“${words}” is highlighted.`;
  return { changes: [insertChild(text, feed, textElement(rule, {}, words))], remark };
}

function addCut(text: string, watch: XmlElement, part: { css: string; text: string } | undefined): Edit {
  if (!part) throw new Refusal("No one part of the page shows that now. Click the part in the page.");
  const byPlace = /:(?:nth|last)-/.test(part.css) ? " Nor is anything that comes to stand in its place." : "";
  return {
    changes: [insertChild(text, watch, elementOf("cut", { css: part.css }))],
    remark: `“${part.text}” is no longer watched.${byPlace}`,
  };
}
