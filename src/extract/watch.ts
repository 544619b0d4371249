/** A page that is watched as one thing: what it shows now, and an item if that is not what it showed before. */

import { fileSize } from "../base/log.ts";
import { escapeText } from "../html/escape.ts";
import { shorten } from "../html/text.ts";
import { viewsAndLikesIn } from "../layout/counters.ts";
import { MUTED, STANDARD_FIELDS, WATCH_AFTER, WATCH_BEFORE, withoutBlanks } from "../model/fields.ts";
import type { Fields, Item, Pattern, Snapshot } from "../model/index.ts";
import type { Context } from "../patterns/context.ts";
import { openFor, type Page } from "../patterns/page.ts";
import { compareDetails, compareFields, compareLines, type Difference } from "../watch/compare.ts";
import { isRedating, steadyLine, withoutRising, withoutUnsteady } from "../watch/noise.ts";
import { inEarlierOrder } from "../watch/order.ts";
import { differencesHtml, headlineOf, leadingFields, summaryOf } from "../watch/wording.ts";
import { contentOf } from "./content.ts";
import type { Found } from "./items.ts";
import { selectorsIn } from "./plan.ts";
import { type Taken, takeSnapshot } from "./snapshot.ts";

const LONGEST_NAME = 80;
/** A page that says no more than this says it in the item's title. */
const LONGEST_STATE = 60;

/** In milliseconds. A clock that shows seconds, or a time stamp, needs so long to move. */
const TICK = 1100;
const SHOWS_SECONDS = /\d(?::?\d){4}/;
const MOST_LISTED = 20;

export function readWatch(plan: readonly Pattern[], page: Page, context: Context): Found {
  const before = context.memory?.watched;
  const taken = takeSnapshot(plan, page, context);
  if ("problem" in taken) return { items: [], problem: taken.problem };
  const { snapshot, fields, isMainText } = taken;
  const unsteady = unsteadyIn(plan, snapshot, page, context);
  const texts = context.secondReading
    ? unsteady.flatMap((each) => each.before || []).slice(0, MOST_LISTED)
    : before?.unsteady;
  const memory = { watched: { ...snapshot, rising: before?.rising, unsteady: texts } };
  if (isMainText && context.tracer) listMuted(plan, memory.watched, context);
  // After an upgrade the same bytes may give other lines, which is no change.
  if (before && context.isUnchanged) return { items: [], memory };

  const { bytes } = snapshot;
  let differences = before && differencesOf(before, taken, context);
  if (differences && isMainText) {
    const { kept, rising } = withoutRising(withoutUnsteady(differences, unsteady), before?.rising);
    [differences, memory.watched.rising] = [kept, rising];
  }
  if (differences?.length === 0 && before?.bytes?.hash === bytes?.hash) return { items: [], memory };

  const { headline, ...told } = bytes
    ? fileChange(bytes.size, before, context)
    : differences?.[0]
      ? change(differences, context)
      : firstSight(snapshot);
  const title = [shorten(fields.title ?? "", LONGEST_NAME), headline].filter(Boolean).join(": ");
  const all = withoutBlanks({ ...fields, ...told, title });
  const item: Item = {
    fields: all,
    content: contentOf({ title }, { isTitleInferred: false }, context),
    isGuid: false,
    absoluteDate: false,
    named: [],
    watch: differences ? "change" : "first",
  };
  const passages = (differences ?? (context.explain ? snapshot.lines.map(({ text }) => ({ after: text })) : []))
    .flatMap((each) => ("isField" in each ? [] : each.after))
    .join("\n");
  const mayBeNoise = isMainText && passages !== "" && !context.document.file;
  return { items: [item], memory, readAgainIn: mayBeNoise ? (SHOWS_SECONDS.test(passages) ? TICK : 0) : undefined };
}

function differencesOf(before: Snapshot, taken: Taken, context: Context): Difference[] {
  const { snapshot: after, lists, isMainText } = taken;
  if (before.bytes || after.bytes) return [];
  const fields = compareFields(before.fields, after.fields);
  if (after.product !== undefined && before.product === undefined) return fields;
  const steadyAt = (now: number) => (line: string) => steadyLine(line, { ...context, now });
  const steady = isMainText ? { before: steadyAt(before.time), after: steadyAt(after.time) } : undefined;
  const asWritten = compareLines(before.lines, after.lines, steady);
  const reordered =
    asWritten[0] && compareLines(before.lines, inEarlierOrder(after.lines, lists, before.lines), steady);
  const passages = [
    ...(reordered && reordered.length <= asWritten.length ? reordered : asWritten),
    ...compareDetails(before.details ?? after.details ?? [], after.details ?? [], steady),
  ];
  const isShownByField = (passage: Difference) =>
    fields.some((field) => field.before === passage.before && field.after === passage.after);
  return [...fields, ...passages.filter((passage) => !isShownByField(passage))];
}

/** The passages that differ in the second reading. */
function unsteadyIn(plan: readonly Pattern[], first: Snapshot, { located }: Page, context: Context): Difference[] {
  const document = context.secondReading;
  if (!document) return [];
  const page = openFor(document, located, selectorsIn(plan));
  const second = takeSnapshot(plan, page, { ...context, document, tracer: undefined });
  return "problem" in second ? [] : differencesOf(first, second, context).filter(({ isField }) => !isField);
}

function listMuted(plan: readonly Pattern[], { lines, unsteady = [] }: Snapshot, context: Context): void {
  const content = lines.flatMap(({ text, isAside }) => (isAside ? [] : text));
  const muted = {
    "the present time or an age": content.filter((text) => steadyLine(text, context) !== text),
    "what differs seconds later": unsteady,
    "a count that has risen twice running": content.filter((text) => viewsAndLikesIn(text).length > 0),
  };
  const watch = plan.find(({ kind }) => kind === "watch") as Pattern;
  for (const [what, texts] of Object.entries(muted)) {
    for (const text of texts.slice(0, MOST_LISTED))
      context.tracer?.note(watch, `${MUTED} ${what}, in “${shorten(text, 100)}”`);
    if (texts.length > MOST_LISTED)
      context.tracer?.note(watch, `${MUTED} ${what}, in ${texts.length - MOST_LISTED} more`);
  }
}

function fileChange(size: number, before: Snapshot | undefined, { document }: Context): Fields {
  const was = before?.bytes && before.bytes.size !== size ? `, and was ${before.bytes.size.toLocaleString("en")}` : "";
  const said = `It has ${size.toLocaleString("en")} bytes${was}. ${document.file?.unread} So its bytes are watched.`;
  return {
    headline: before ? `the file has changed (${fileSize(size)})` : fileSize(size),
    description: `<p>${escapeText(said)}</p>`,
  };
}

function change(differences: Difference[], context: Context): Fields {
  const said = (each: Difference) => (each.label === "stock" && each.after ? summaryOf(each) : each.after);
  return {
    headline: headlineOf(differences, (each) => isRedating(each, context)),
    description: differencesHtml(differences),
    [WATCH_BEFORE]: differences.map(({ before }) => before).join("\n"),
    [WATCH_AFTER]: differences.map(said).join("\n"),
  };
}

function firstSight({ fields, lines, details = [] }: Snapshot): Fields {
  const texts = (lines.length > 0 ? lines : details).flatMap(({ text, isAside }) => (isAside ? [] : text));
  const values = Object.entries(fields);
  const stated = leadingFields(compareFields({}, fields).filter(({ label = "" }) => !STANDARD_FIELDS.includes(label)))
    .map(summaryOf)
    .join(", ");
  const paragraphs = [
    ...values.map(([name, value]) => `<strong>${escapeText(name)}:</strong> ${escapeText(value)}`),
    ...texts.filter((text) => !values.some(([, value]) => value === text)).map(escapeText),
  ];
  return {
    headline: stated || (texts.length === 1 && `${texts}`.length <= LONGEST_STATE ? texts[0] : undefined),
    description: paragraphs.map((html) => `<p>${html}</p>`).join(""),
    [WATCH_AFTER]: [...Object.values(fields), ...texts].join("\n"),
  };
}
