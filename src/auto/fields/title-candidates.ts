import { findDate } from "../../dates/find.ts";
import { Hint } from "./hints.ts";
import { holds, type Outline, type Part, type Piece, type Range, textIn } from "./outline.ts";
import type { Slot } from "./slots.ts";
import type { Candidate } from "./vote.ts";

export interface Title extends Candidate, Range {
  text: string;
  /** An element, a line of text that has no element to itself, or an attribute such as `alt`. */
  kind: "element" | "line" | "label";
  part?: Part;
}

const MOST_CANDIDATES = 24;
const MOST_LINES = 8;

/** Whatever in the member may be its title. */
export function titlesIn(
  outline: Outline,
  labels: readonly string[],
  labelSlot: Slot,
  language: string | undefined,
): Title[] {
  const titles: Title[] = [];
  const add = (kind: Title["kind"], { from, to }: Range, part: Part | undefined) => {
    if (to === from || titles.some((title) => title.from === from && title.to === to)) return;
    const text = wordsIn(outline, withoutDateBox(outline, { from, to }, language), part);
    if (text) titles.push({ kind, from, to, part, text, slot: part?.slot ?? outline.slot, features: {} });
  };
  for (const part of outline.parts) {
    if (titles.length >= MOST_CANDIDATES) break;
    const { parent, hints } = part;
    // The boxes of a card that is all one link, or of a heading with a kicker.
    const isBox =
      parent && !parent.hasText && (parent.link || parent.within & Hint.heading) && !(hints & Hint.trimming);
    const isLeadIn = hints & Hint.bold && outline.pieces[part.from]?.gap === "\n";
    if (hints & (Hint.heading | Hint.title) || part.link === part || isBox || isLeadIn) add("element", part, part);
  }
  for (const line of outline.lines.slice(0, MOST_LINES)) {
    let part = outline.pieces[line.from]?.part;
    while (part && !holds(part, line)) part = part.parent;
    add("line", line, part);
  }
  const [label] = labels;
  if (label) titles.push({ kind: "label", from: 0, to: 0, text: label, slot: labelSlot, features: {} });
  return titles;
}

/** Without a date that has an element to itself at either end. */
function withoutDateBox({ pieces }: Outline, range: Range, language: string | undefined): Range {
  const { from, to } = range;
  if (to - from < 2) return range;
  const isBox = (piece: Piece | undefined) =>
    !!piece?.part && piece.part.to - piece.part.from === 1 && isDate(piece.text, language);
  if (isBox(pieces[from])) return { from: from + 1, to };
  return isBox(pieces[to - 1]) ? { from, to: to - 1 } : range;
}

/** The text without the badges, dates and words for screen readers that stand inside it. */
function wordsIn(outline: Outline, range: Range, part: Part | undefined): string {
  const foreign = (Hint.trimming | Hint.date) & ~(part?.within ?? 0);
  const keeps = (piece: Piece) => !((piece.part?.within ?? 0) & foreign);
  return withoutAnchorSign(textIn(outline, range, keeps) || textIn(outline, range));
}

/** Documentation puts a link to each heading beside it. */
function withoutAnchorSign(text: string): string {
  const end = /(?: ?[¶🔗]| #)$/u.exec(text.slice(-3))?.[0];
  return /^[#¶] /.test(text) ? text.slice(2) : end ? text.slice(0, -end.length) : text;
}

export function isDate(text: string, language: string | undefined): boolean {
  const found = text.length < 45 && /\d/.test(text) ? findDate(text, { language }) : undefined;
  return found !== undefined && found.end - found.start > 0.55 * text.length;
}
