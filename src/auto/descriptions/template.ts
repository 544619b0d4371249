/** What the items of a list repeat is its template, in any language. */

import { weekdayNamed } from "../../dates/names.ts";
import type { Element } from "../../html/tree.ts";
import { withoutCounters } from "../../layout/counters.ts";
import { readsOn } from "../../layout/link-labels.ts";
import { isInSentence, isReference, linkedWith, omit, type PhrasedItem, urlOf } from "./omissions.ts";
import { isClassed, type KeptLine, keptLines, LONGEST_BYLINE, LONGEST_LABEL, type Phrase } from "./phrases.ts";

/** The share of the list's other items that have a value too. */
export type ShareOf = (value: string) => number;

const FIGURES = /[\d\p{Sc}]/u;
const SENTENCE = / .*[.!?…؟।]$|[。！？]$/u;
const COLON = /[:：]$/;

/** The values by which the item is compared with the others, and the function that then omits its template. */
export function templateOf(item: PhrasedItem) {
  const labels = item.phrases.flatMap((phrase) => labelOf(phrase, item) ?? []);
  const lines = new Map(keptLines(item.phrases).map(({ first, text }) => [first.line, `\n${text}`]));
  // A link's words count with its address too: a tag leads all items to one place, and a button each to its own.
  const values = [...labels.flatMap(({ words, url }) => [words, `${url} ${words}`]), ...lines.values()];
  const omitTemplate = (shareOf: ShareOf, isLongList: boolean) => {
    // Backwards, since a label goes with what follows it.
    for (const label of labels.toReversed()) {
      const { phrase, words } = label;
      if (isCaption(label, item, shareOf(words)) || isControl(label, item, shareOf))
        phrase.isOmitted = !isReference(phrase, item) && !isInSentence([phrase], item);
    }
    const isInAll = (line?: KeptLine) => isLongList && !!line && shareOf(lines.get(line.first.line) ?? "") === 1;
    const kept = keptLines(item.phrases);
    for (const [at, { phrases }] of kept.entries()) if (isIdleLine(kept, at, item, isInAll)) omit(phrases);
  };
  return { values, omitTemplate };
}

/** A few words without figures, which may be the template's. */
interface Label {
  phrase: Phrase;
  /** Without the item's title, date and author, so that they can be compared with other items'. */
  words: string;
  url?: string;
}

function labelOf(phrase: Phrase, item: PhrasedItem): Label | undefined {
  if (phrase.isOmitted || phrase.isCode || phrase.text.length > LONGEST_BYLINE) return undefined;
  let words = phrase.text;
  for (const value of [item.fields.title, item.date, item.fields.author]) if (value) words = words.replace(value, "");
  return words.length > LONGEST_LABEL || FIGURES.test(words) ? undefined : { phrase, words, url: urlOf(phrase, item) };
}

/** Buttons, text for screen readers, the names of icons, and what is hidden on screens of any width. */
const CONTROL =
  /btn|button|sr-only|visually-?hidden|screen-?reader|material-(?:icons|symbols)|^(?!.*:)(?:.* )?hidden(?: |$)/i;
const MOST_ITEMS = 0.5;

/** What only leads up to something that went, such as "Posted by", "Views:" or a weekday. */
function isCaption({ phrase, words }: Label, item: PhrasedItem, share: number): boolean {
  const { text, line, within } = phrase;
  const next = item.phrases[item.phrases.indexOf(phrase) + 1];
  if (words === text && next && !next.isOmitted) return false;
  const bare = words.replace(/\P{L}/gu, "");
  const isLeadIn = /^(?:by)?$/i.test(bare) || weekdayNamed(bare, item.language) !== undefined;
  if (words !== text) return !COLON.test(text) && (isLeadIn || (share === 1 && !SENTENCE.test(text)));
  if (COLON.test(text)) return share > 0;
  if (next?.line === line && (isLeadIn || (share === 1 && next.within.length > within.length))) return true;
  return share >= MOST_ITEMS && !withoutCounters(text);
}

/** A link or a button that other items have too. */
function isControl({ phrase, words, url }: Label, item: PhrasedItem, shareOf: ShareOf): boolean {
  const share = shareOf(words);
  // Beside a figure it may be a label or a unit.
  const others = url ? linkedWith(phrase) : phrase.line;
  if (others.some(({ text, isOmitted }) => !isOmitted && text.length < 20 && FIGURES.test(text))) return false;
  const isMarked = readsOn(words) || isClassed(phrase, CONTROL) || phrase.within[0]?.name === "label";
  if (!isMarked && share < MOST_ITEMS) return false;
  if (!isLink(phrase, item)) return isMarked && share >= MOST_ITEMS;
  if (isMarked) return share > 0 || url === item.fields.link;
  return url ? shareOf(`${url} ${words}`) < share / 2 && !isClassed(phrase, STATED) : share === 1;
}

/** A link around a whole card makes no link of each word in it. */
const isLink = ({ link }: Phrase, { phrases }: PhrasedItem) =>
  link !== undefined && phrases.filter((other) => other.link === link).length <= 2;

/** These are facts of the item even on a day when all items agree. */
const STATED = /price|cost|location|venue|place|city|address|status|stock|availab|sold|compan|employer|brand/i;

/** A line that the item has shown already, or that every item has, unless it may be a label, a value or a unit. */
function isIdleLine(
  lines: readonly KeptLine[],
  at: number,
  item: PhrasedItem,
  isInAll: (line?: KeptLine) => boolean,
): boolean {
  const { phrases, first, text } = lines[at] as KeptLine;
  const [before = "", after = ""] = [lines[at - 1]?.text, lines[at + 1]?.text];
  if (first.isCode || COLON.test(before) || (isCell(first) && !first.link)) return false;
  const earlier = lines.slice(Math.max(0, at - (text.length > 20 ? 20 : 1)), at);
  if (earlier.some((line) => line.text === text) && /[\p{L}\p{Sc}]/u.test(text)) return !isReference(first, item);
  if (text.length > LONGEST_LABEL || !isInAll(lines[at]) || FIGURES.test(text) || SENTENCE.test(text)) return false;
  if (isClassed(first, STATED) || isReference(first, item)) return false;
  if (isLink(first, item)) return true;
  const isIn = (element: Element, step: number) => !!lines[at + step]?.first.within.includes(element);
  const box = first.within.find((element) => isIn(element, -1) || isIn(element, 1));
  const [hasPrevious, hasNext, hasThird] = [-1, 1, 2].map((step) => box && isIn(box, step));
  const isLabel = hasNext && (!isInAll(lines[at + 1]) || FIGURES.test(after) || COLON.test(text));
  if (isLabel && !hasPrevious && !hasThird && after.length <= LONGEST_LABEL) addColon(phrases.at(-1) as Phrase);
  return !isLabel && !(hasPrevious && before.length <= LONGEST_LABEL && FIGURES.test(before));
}

const isCell = ({ within }: Phrase) => within.some(({ name }) => name === "td");

function addColon(label: Phrase): void {
  if (!COLON.test(label.text)) Object.assign(label, { text: `${label.text}:`, written: `${label.written.trimEnd()}:` });
}
