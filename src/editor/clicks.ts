/** Turns a click into changes to the XML. */

import { PATTERNS } from "../definition/language.ts";
import { childrenNamed } from "../definition/scope.ts";
import { elementOf, textElement } from "../definition/write.ts";
import type { XmlElement } from "../definition/xml.ts";
import { foldSpaces, slugOf } from "../html/text.ts";
import { descendantsOf, feedsIn, focusOf, sourcesIn } from "./draft.ts";
import { fieldWarning } from "./field-warning.ts";
import type { Draft } from "./files/protocol.ts";
import { type Lesson, teachMail } from "./mail-lessons.ts";
import { itemAt, setField, setItem, setLessons, setWatch, taughtBy, unsetWatch } from "./pattern-changes.ts";
import type { Click, Edit } from "./protocol.ts";
import { Refusal } from "./refusal.ts";
import { requestOf, type Sample, type Tools } from "./samples.ts";
import { changed, insertChild, remove, setAttributes } from "./xml-changes.ts";

type ClickOf<Kind extends Click["kind"]> = Extract<Click, { kind: Kind }>;

export async function changesFor(draft: Draft & { click: Click }, tools: Tools): Promise<Edit> {
  const { text, cursor, click } = draft;
  const { element: feed, source: number } = focusOf(feedsIn(text), draft);
  const source = feed && sourcesIn(feed)[number];
  if (!feed) throw new Refusal(400, "Mend the mistake in the XML first.");
  if (click.kind === "set") return setName(text, feed, click);
  if (click.kind === "remove")
    return {
      changes: descendantsOf(feed)
        .filter(({ start }) => start === click.at)
        .slice(0, 1)
        .map((rule) => remove(text, rule)),
    };
  if (!source) throw new Refusal(400, "Mend the mistake in the XML first.");
  if (click.kind === "render") return { changes: setAttributes(text, source, { render: "true" }) };
  if (click.kind === "words") return addRule(text, feed, click);

  const holder = childrenNamed(source, ...PATTERNS, "watch").length > 0 ? source : feed;
  const [watch] = childrenNamed(holder, "watch");
  if (click.kind === "watch") return watch ? { changes: [] } : setWatch(text, holder);
  if (click.kind === "list" && watch) return unsetWatch(text, watch, click.list);
  if (click.kind === "list") return click.list ? setItem(text, holder, cursor, click.list) : { changes: [] };
  if (click.kind === "cut") return addCut(text, watch, click, sampleOf(draft, click.sample, tools), tools);
  if (watch) throw new Refusal(400, "This feed watches its page. To choose items, press List.");

  const sample = sampleOf(draft, click.sample, tools);
  if (click.kind !== "field")
    return (sample.document.mail ? teachMail : teachPage)(draft, holder, click, sample, tools);
  const css = await tools.workers.patterns.run("fieldSelector", { document: sample.masked, ...click }, sample.feed);
  if (!css) throw new Refusal(400, `No ${click.name} can be read from that. Click another part of the item.`);
  const edit = setField(text, holder, click.item, click.name, css);
  const after = { ...draft, text: changed(text, edit.changes), cursor: feed.start + 1 };
  return { ...edit, warning: await fieldWarning(click.name, css, after, sample, tools) };
}

/** Nothing is written into one feed from the page of another. */
function sampleOf(draft: Draft, id: string, { drafts, samples }: Tools): Sample {
  const sample = samples.named(id);
  const { source } = drafts.read(draft);
  if (!source) throw new Refusal(400, "Mend the mistake in the XML first.");
  if (requestOf(source) !== requestOf(sample.source))
    throw new Refusal(409, "That is not this feed's source. Fetch it, and click again.");
  return sample;
}

function setName(text: string, feed: XmlElement, { name, value: typed }: ClickOf<"set">): Edit {
  const value = name === "id" ? slugOf(typed, 100) : foldSpaces(typed);
  if (value === undefined)
    throw new Refusal(400, "An id needs some Latin letters or digits, since it names the feed's file.");
  return { changes: setAttributes(text, feed, value ? { [name]: value } : {}, [name]) };
}

function addRule(text: string, feed: XmlElement, { rule, words: given }: ClickOf<"words">): Edit {
  const words = foldSpaces(given);
  if (!words) throw new Refusal(400, "There are no words. Select or type some.");
  const isSame = (other: XmlElement) => !other.attributes.field && foldSpaces(other.text) === words;
  if (childrenNamed(feed, rule).some(isSame)) return { changes: [], remark: `The feed has that <${rule}> already.` };
  return { changes: [insertChild(text, feed, textElement(rule, {}, words))] };
}

async function addCut(
  text: string,
  watch: XmlElement | undefined,
  click: ClickOf<"cut">,
  sample: Sample,
  { workers }: Tools,
): Promise<Edit> {
  if (!watch) throw new Refusal(400, "This feed does not watch its page. Press Watch first.");
  const part = await workers.patterns.run("watchedPart", { document: sample.masked, ...click }, sample.feed);
  if (!part) throw new Refusal(400, "No one part of the page shows that now. Click the part in the page.");
  const isByPlace = /:(?:nth|last)-/.test(part.css);
  return {
    changes: [insertChild(text, watch, elementOf("cut", { css: part.css }))],
    remark: `“${part.text}” is no longer watched.${isByPlace ? " It has no name, so whatever comes to stand in its place is not watched either." : ""}`,
  };
}

async function teachPage(
  { text, cursor }: Draft,
  holder: XmlElement,
  click: Lesson,
  { masked, feed }: Sample,
  { workers }: Tools,
): Promise<Edit> {
  if (click.kind !== "correct" || masked.kind !== "html")
    throw new Refusal(400, "That works only on a web page or a mail. Write the pattern in the XML.");
  const item = itemAt(holder, click.item ?? cursor);
  const { css, until } = item?.attributes ?? {};
  const written = css ? { css, untilNext: until === "next" } : undefined;
  const taught = taughtBy(item);
  const corrected = await workers.patterns.run("correctPage", { document: masked, taught, written, ...click }, feed);
  if ("refusal" in corrected) throw new Refusal(400, corrected.refusal);
  return { ...setLessons(text, holder, item, { ...corrected, wholes: taught.wholes }), remark: corrected.remark };
}
