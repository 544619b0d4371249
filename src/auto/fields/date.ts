import { hasYear, isRelative } from "../../dates/reading.ts";
import type { Weights } from "../ranker.ts";
import { type Dated, datesIn } from "./date-candidates.ts";
import { Hint } from "./hints.ts";
import { columnHeader, type Occasion, occasionIn } from "./labels.ts";
import { isWordy, type Outline } from "./outline.ts";
import type { Slot } from "./slots.ts";
import type { Title } from "./title-candidates.ts";
import { type Choice, elect, measurer } from "./vote.ts";

/** Words that run up to the date, or on from it, with no punctuation between. */
function isInSentence({ before, after, source }: Dated): boolean {
  const isLedInto = isWordy(before.trimEnd().slice(-1));
  const runsOn = /^,? ?[a-z]/.test(after) && !/^ (?:by|in|at) /.test(after);
  if (source === "title") return isLedInto || runsOn;
  return (isLedInto && before.length > 50) || (runsOn && after.length > 30) || (isLedInto && after.length > 90);
}

/** "Today" and "last year" are ordinary words too. */
function isMereWord({ reading, text, source, hints, occasion, before, after }: Dated): boolean {
  if (!isRelative(reading) || hints & Hint.date || occasion) return false;
  if (source === "title") return true;
  return (
    !/\d| ago$/.test(text) && (isWordy(before.slice(-2)) || (isWordy(after.slice(0, 2)) && !after.startsWith(" by ")))
  );
}

const featuresOf = measurer<Dated>({
  forMachines: ({ source }) => source === "attribute",
  calledADate: ({ hints }) => (hints & Hint.date) > 0,
  ofPublication: ({ occasion }) => occasion === "publication",
  withAYear: ({ reading }) => hasYear(reading),
  standsAlone: ({ before, after }) => before.length + after.length < 20,
  early: ({ position }) => 1 / (1 + position / 4),
  vague: ({ reading, source }) => reading.vague === true && source !== "attribute",
  inTheTitle: ({ source }) => source === "title",
  inASentence: isInSentence,
  aMereWord: isMereWord,
});

const LEAST = 1;
const CONVINCING = 4;

/** Each member's own date, among those that it shows. */
export function inferDates(
  outlines: readonly Outline[],
  titles: readonly (Title | undefined)[],
  language: string | undefined,
  weights: Weights,
): Choice<Dated>[] {
  const all = outlines.map((outline, member) => datesIn(outline, titles[member], language));
  // "17:00" is a date where other members have "3 March", or where the markup says so.
  const datedSlots = new Set<Slot>();
  for (const dates of all) for (const { reading, slot } of dates) if (!reading.vague) datedSlots.add(slot);
  const credible = all.map((dates) =>
    dates.filter(
      ({ reading, slot, hints, source }) =>
        !reading.vague ||
        source === "attribute" ||
        datedSlots.has(slot) ||
        (hints & (Hint.date | Hint.aside)) === Hint.date,
    ),
  );
  const headerOf = new Map<Slot, Occasion | undefined>();
  const inHeader = ({ slot, part }: Dated) => {
    if (!headerOf.has(slot)) headerOf.set(slot, part && occasionIn(columnHeader(part.element)));
    return headerOf.get(slot);
  };
  outlines.forEach((outline, member) => {
    for (const date of credible[member] ?? []) {
      date.occasion = occasionOf(date, outline) ?? inHeader(date);
      date.features = featuresOf(date);
    }
  });
  const without = (...occasions: (Occasion | undefined)[]) =>
    credible.map((dates) => dates.filter(({ occasion }) => !occasions.includes(occasion)));
  // The date of a revision counts only where no other is convincing.
  const firsts = elect(without("future", "revision"), weights, CONVINCING);
  if (firsts.every(({ chosen }) => chosen)) return firsts;
  return elect(without("future"), weights, LEAST).map((choice, member) =>
    firsts[member]?.chosen ? firsts[member] : choice,
  );
}

/** By the words before it, or the label on the line above, or else its classes. */
function occasionOf({ before, position, hints, reading }: Dated, { pieces }: Outline): Occasion | undefined {
  const previous = pieces[position - 1];
  const isLabel = previous && previous.text.length < 25 && !previous.part?.link;
  const said = occasionIn(before || (isLabel ? previous.text : ""));
  if (said && !(said === "future" && isRelative(reading))) return said;
  if (hints & Hint.published) return "publication";
  return hints & Hint.revised ? "revision" : undefined;
}
