/** What the lines of a row are, by the evidence of the other rows, so that it holds in any language. */

import { isVerbatim } from "../../html/describe.ts";
import { names } from "../../html/tree.ts";
import { Hint } from "../fields/hints.ts";
import { isWordy, type Outline, type Part, type Piece, type Range } from "../fields/outline.ts";
import type { Slot } from "../fields/slots.ts";
import { sharing } from "../fields/vote.ts";
import { isReference, isStated } from "./controls.ts";
import { LONGEST_LABEL, MOST_ITEMS, type Row, urlOf } from "./rows.ts";

/** What is left of a line: from its first piece that stays to its last. */
export interface Line extends Range {
  text: string;
  first: Piece;
  /** A `label` names the next line. An `echo` says again what the row has said, and `template` what every row says. */
  role?: "label" | "echo" | "template";
}

/** Fewer rows may agree by chance. */
const LEAST_ROWS = 5;
const LONGEST_VALUE = 80;
const SENTENCE = / .*[.!?…؟।]$|[。！？]$/u;
const COLON = /[:：]$/;
const TABULAR = names("tr dl");

/** Gives each row's lines their roles. */
export function castLines(rows: readonly (Row & { lines: Line[] })[]): void {
  const shared = sharing(
    rows.map(({ lines }) => lines),
    ({ text }) => text,
  );
  const slots = slotsOf(rows);
  const isLong = rows.length >= LEAST_ROWS;
  // What only most rows say, such as "Sold out", tells them from the rest.
  const isInAll = ({ text }: Line) => isLong && shared(text) === 1;

  const roleOf = (row: Row, lines: readonly Line[], index: number): Line["role"] => {
    const [before, line, after] = [lines[index - 1], lines[index] as Line, lines[index + 1]];
    const { text, first } = line;
    const { part } = first;
    const slot = part && slots.get(part.slot);
    const isValue = before?.role === "label" || COLON.test(before?.text ?? "");
    if (!part || !slot || isVerbatim(first.node) || (isValue && !COLON.test(text))) return undefined;
    // In one row alone, the same words twice are chance.
    const isCopied = slot.lines > 2 && slot.echoes >= 0.9 * slot.lines && isEcho(lines, index);
    if (isCopied && (isWordy(text) || /\p{Sc}/u.test(text))) return "echo";
    if (text.length > LONGEST_LABEL || /[\d\p{Sc}]/u.test(text) || SENTENCE.test(text)) return undefined;

    const isTemplate = isInAll(line) && !isStated(part);
    if (part.link && part.link.to - part.link.from <= line.to - line.from)
      return isTemplate && !isReference(text, urlOf(part.link, row.base), row) ? "template" : undefined;

    const box = boxAround(line);
    // As "a month" does under a price.
    const endsFigure = before && /\d/.test(before.text) && (box?.from === before.from || !isWordy(before.text));
    if (!after || !standsOver(row.outline, line, after)) return isTemplate && !endsFigure ? "template" : undefined;

    if (after.text.length <= LONGEST_VALUE && !isInAll(after) && !COLON.test(after.text)) {
      const isPair = box?.parent && box.from === line.from && box.to === after.to;
      const isFixed = isLong && slot.texts.size === 1 && shared(text) >= MOST_ITEMS && !isStated(part);
      return (COLON.test(text) ? shared(text) > 0 : isPair && isFixed) ? "label" : undefined;
    }
    const mayLabel = COLON.test(text) || /^\P{L}*\d/u.test(after.text) || TABULAR.has(box?.element.name ?? "");
    // Without "Fixed", its entries would stand under "Added".
    const heads = (part.within & (Hint.heading | Hint.bold)) > 0 && !isInAll(after);
    return isTemplate && !endsFigure && !mayLabel && !heads ? "template" : undefined;
  };
  for (const row of rows) for (const [index, line] of row.lines.entries()) line.role = roleOf(row, row.lines, index);
}

/** What each place in the template holds over the whole list. */
function slotsOf(rows: readonly { lines: Line[] }[]) {
  const slots = new Map<Slot, { lines: number; echoes: number; texts: Set<string> }>();
  for (const { lines } of rows)
    lines.forEach(({ first: { part }, text }, index) => {
      if (!part) return;
      const slot = slots.get(part.slot) ?? { lines: 0, echoes: 0, texts: new Set() };
      slots.set(part.slot, slot);
      slot.lines++;
      slot.echoes += Number(isEcho(lines, index));
      slot.texts.add(text);
    });
  return slots;
}

/** A page's copies for narrow screens and for pop-ups stand near the original. */
const FARTHEST_ECHO = 20;

function isEcho(lines: readonly Line[], index: number): boolean {
  const { text, first } = lines[index] as Line;
  const target = ({ part }: Piece) => part?.link?.element.attribs.href;
  return lines
    .slice(Math.max(0, index - FARTHEST_ECHO), index)
    .some((line) => line.text === text && (!target(first) || target(first) === target(line.first)));
}

/** The nearest part that holds more than the line. */
export function boxAround({ first }: Line): Part | undefined {
  let { part } = first;
  while (part && part.from >= first.line.from && part.to <= first.line.to) part = part.parent;
  return part;
}

/** Whether the two are in one box, and nothing went between them. */
function standsOver({ pieces }: Outline, line: Line, after: Line): boolean {
  return (boxAround(line)?.to ?? after.to) > after.from && pieces[line.to]?.line === after.first.line;
}
