/** Differences as a reader is told of them: in a title, and by word in a description. */
import { count } from "../base/log.ts";
import { escapeText } from "../html/escape.ts";
import { shorten } from "../html/text.ts";
import type { Span } from "../model/index.ts";
import { type Difference, editsOf, WORD } from "./compare.ts";
import { IN_STOCK, STOCK_WORDS } from "./offers.ts";

/** In characters: what stands on each side of an edit, and each side of a title's arrow. */
const [CONTEXT, LONGEST_SIDE] = [80, 50];
const MOST_SHOWN = 100;

/** "30 days → 14 days, and 2 more changes". If fields have changed, only they are named. */
export function headlineOf(differences: readonly Difference[], isSlight?: (each: Difference) => boolean): string {
  const fields = differences.filter(({ isField }) => isField);
  const named = fields.length > 0 ? leadingFields(fields) : weightiest(differences.slice(0, MOST_SHOWN), isSlight);
  const rest = named.some(isOffer) ? 0 : (fields.length || differences.length) - named.length;
  return `${named.map(summaryOf).join(", ")}${rest > 0 ? `, and ${count(rest, "more change")}` : ""}`;
}

function weightiest(differences: Difference[], isSlight?: (each: Difference) => boolean): Difference[] {
  const weights = differences.map((each) => (isSlight?.(each) ? 0 : weightOf(each)));
  return differences.splice(weights.indexOf(Math.max(...weights)), 1);
}

/** A word that is replaced or added weighs more than one that is removed, and a move weighs nothing. */
function weightOf(difference: Difference): number {
  const words = (side: "before" | "after", { start, end }: Span) =>
    difference[side].slice(start, end).match(WORD)?.length ?? 0;
  const edits = difference.before === difference.after ? [] : editsOf(difference);
  return edits.reduce((sum, { before, after }) => sum + words("before", before) / 2 + words("after", after), 0);
}

const isOffer = ({ label, isField }: Difference) => isField && (label === "price" || label === "stock");

/** The fields that a title names: price and stock, which sum up a product's variants, or else the first two. */
export function leadingFields(fields: readonly Difference[]): Difference[] {
  return fields.some(isOffer)
    ? fields.filter(isOffer).sort((a, b) => `${a.label}`.localeCompare(`${b.label}`))
    : fields.slice(0, 2);
}

export function summaryOf(difference: Difference): string {
  const { before, after, label = "", isField } = difference;
  if (isField && !after) return `${label} no longer shown (was ${shorten(before, LONGEST_SIDE)})`;
  if (isField && label === "stock" && STOCK_WORDS.has(after))
    return before && after === IN_STOCK ? `back ${IN_STOCK}` : after;
  const lead = isField && label !== "price" ? `${label}: ` : "";
  const side = (text: string) => shorten(text, LONGEST_SIDE);
  if (isField && !before) return lead + side(after);
  if (isOffer(difference)) return `${lead}${side(before)} → ${side(after)}`;

  if (before === after) return `moved “${shorten(after, 2 * LONGEST_SIDE)}”`;
  const [edit] = editsOf(difference);
  const [old, now] = [
    before.slice(edit?.before.start, edit?.before.end),
    after.slice(edit?.after.start, edit?.after.end),
  ];
  if (!old || !now) return `${lead}${old ? "removed" : "added"} “${shorten(old || now, 2 * LONGEST_SIDE)}”`;
  // A bare number needs its unit.
  const unit = /^[\d.,]+$/.test(old + now) ? (/^ [\p{L}\p{Sc}%]+/u.exec(after.slice(edit?.after.end))?.[0] ?? "") : "";
  // A short line says what it is that has changed.
  const opening = after.length <= LONGEST_SIDE ? after.slice(0, edit?.after.start) : "";
  return `${lead}${isField ? "" : opening || (label && `${label.replace(/[:：]$/, "")}: `)}${side(old)}${unit} → ${side(now)}${unit}`;
}

/** The brackets and their words say the same as the tags, for readers that strip those. */
export function differencesHtml(differences: readonly Difference[]): string {
  const rest = differences.length - MOST_SHOWN;
  const paragraphs = differences.slice(0, MOST_SHOWN).map(passageHtml);
  return [...paragraphs, ...(rest > 0 ? [`And ${count(rest, "more change")}.`] : [])]
    .map((html) => `<p>${html}</p>`)
    .join("");
}

function passageHtml(difference: Difference): string {
  const { before, after, label } = difference;
  let html = label ? `<strong>${escapeText(label.replace(/[:：]$/, ""))}:</strong> ` : "";
  if (before === after) return `${html}[moved: ${escapeText(abridged(after, true, false))}]`;
  let from = 0;
  for (const edit of editsOf(difference)) {
    const old = escapeText(before.slice(edit.before.start, edit.before.end));
    const now = escapeText(after.slice(edit.after.start, edit.after.end));
    const kept = escapeText(abridged(after.slice(from, edit.after.start), from > 0, true));
    if (old && now) html += `${kept}[<del>${old}</del> → <ins>${now}</ins>]`;
    else if (now) html += `${kept}[added: <ins>${now}</ins>]`;
    else
      html += `${kept}${edit.after.start > 0 ? " " : ""}[removed: <del>${old}</del>]${edit.after.start > 0 ? "" : " "}`;
    from = edit.after.end;
  }
  return (html + escapeText(abridged(after.slice(from), true, false))).trimEnd();
}

/** Unchanged text, of which only the ends that touch an edit stay. */
function abridged(text: string, keepsStart: boolean, keepsEnd: boolean): string {
  if (text.length <= CONTEXT * (Number(keepsStart) + Number(keepsEnd) + 0.25)) return text;
  const start = keepsStart ? text.slice(0, CONTEXT).replace(/ \S{0,20}$/, " ") : "";
  const end = keepsEnd ? text.slice(-CONTEXT).replace(/^\S{0,20} /, " ") : "";
  return `${start}…${end}`.toWellFormed();
}
