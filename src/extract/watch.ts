/** A page that is watched as one thing: what it shows now, and an item if that is not what it showed before. */

import { escapeText } from "../html/escape.ts";
import { shorten } from "../html/text.ts";
import { STANDARD_FIELDS, WATCH_AFTER, WATCH_BEFORE, withoutBlanks } from "../model/fields.ts";
import type { Fields, Item, Pattern, Snapshot } from "../model/index.ts";
import type { Context } from "../patterns/context.ts";
import type { Page } from "../patterns/page.ts";
import { compareFields, compareLines, type Difference } from "../watch/compare.ts";
import { steadyLine } from "../watch/ticks.ts";
import { differencesHtml, headlineOf, leadingFields, summaryOf } from "../watch/wording.ts";
import { contentOf } from "./content.ts";
import type { Found } from "./items.ts";
import { takeSnapshot } from "./snapshot.ts";

const LONGEST_NAME = 80;
/** A page that says no more than this says it in the item's title. */
const LONGEST_STATE = 60;

export function readWatch(plan: readonly Pattern[], page: Page, context: Context): Found {
  const before = context.memory?.watched;
  const taken = takeSnapshot(plan, page, context);
  if ("problem" in taken) return { items: [], problem: taken.problem };
  const { snapshot, fields, isMainText } = taken;
  const memory = { watched: snapshot };
  // What another release makes of the same bytes is no change of the page's.
  if (before && context.isUnchanged) return { items: [], memory };

  const steadyAt = (now: number) => (line: string) => steadyLine(line, { ...context, now }, page.kind !== "html");
  const steady = isMainText && before ? { before: steadyAt(before.time), after: steadyAt(snapshot.time) } : undefined;
  const differences = before && differencesOf(before, snapshot, steady);
  if (differences?.length === 0) return { items: [], memory };

  const { headline, ...told } = differences ? change(differences) : firstSight(snapshot);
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
  return { items: [item], memory };
}

function differencesOf(before: Snapshot, after: Snapshot, steady: Parameters<typeof compareLines>[2]): Difference[] {
  const fields = compareFields(before.fields, after.fields);
  const isNewProduct = after.product !== undefined && before.product === undefined;
  const passages = isNewProduct ? [] : compareLines(before.lines, after.lines, steady);
  const isShownByField = (passage: Difference) =>
    fields.some((field) => field.before === passage.before && field.after === passage.after);
  return [...fields, ...passages.filter((passage) => !isShownByField(passage))];
}

function change(differences: Difference[]): Fields {
  const said = (each: Difference) => (each.label === "stock" && each.after ? summaryOf(each) : each.after);
  return {
    headline: headlineOf(differences),
    description: differencesHtml(differences),
    [WATCH_BEFORE]: differences.map(({ before }) => before).join("\n"),
    [WATCH_AFTER]: differences.map(said).join("\n"),
  };
}

function firstSight({ fields, lines }: Snapshot): Fields {
  const texts = lines.flatMap(({ text, isAside }) => (isAside ? [] : text));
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
