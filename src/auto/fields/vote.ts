/** The items of a list vote on which of their parts is a field, so that they agree where one alone would be misled. */
import { tally } from "../../base/groups.ts";
import { reasonsOf } from "../ranker.ts";

/** Each has a weight, and a measure from 0 to 1. */
export type Signals<Candidate> = Record<string, [weight: number, measure: (candidate: Candidate) => number | boolean]>;

export interface Election<Candidate> {
  /** For each item. */
  chosen: (Candidate | undefined)[];
  /** The signals that chose for the first item to have the field. */
  reasons(): string | undefined;
}

/** The rest of a score is the mean of all candidates of that `kind`, which is their place in the list's template. */
const OWN_SHARE = 1 / 3;
/** The weight of a place that every item has. */
const COMMON = 1.5;

/** Each item's best candidate, if it scores more than `least`. */
export function elect<Candidate extends { kind: number }>(
  items: readonly (readonly Candidate[])[],
  signals: Signals<Candidate>,
  least: number,
): Election<Candidate> {
  const all = Object.values(signals);
  const places = new Map<number, { sum: number; count: number }>();
  const scored = (candidate: Candidate) => {
    let score = 0;
    for (const signal of all) score += signal[0] * Number(signal[1](candidate));
    const place = places.get(candidate.kind) ?? { sum: 0, count: 0 };
    places.set(candidate.kind, place);
    place.sum += score;
    place.count++;
    return { candidate, score, place };
  };
  const total = ({ score, place: { sum, count } }: ReturnType<typeof scored>) =>
    OWN_SHARE * score + ((1 - OWN_SHARE) * sum) / count + COMMON * Math.min(1, count / items.length);
  const scores = items.map((candidates) => candidates.map(scored));
  const chosen = scores.map((own) => {
    const best = own.reduce((most, each) => (most && total(most) >= total(each) ? most : each), own[0]);
    return best && total(best) > least ? best.candidate : undefined;
  });
  const first = chosen.find(Boolean);
  return { chosen, reasons: () => first && reasonsFor(first, signals) };
}

function reasonsFor<Candidate>(candidate: Candidate, signals: Signals<Candidate>): string {
  const all = Object.entries(signals);
  const measures = Object.fromEntries(all.map(([name, [, measure]]) => [name, Number(measure(candidate))]));
  return reasonsOf(measures, Object.fromEntries(all.map(([name, [weight]]) => [name, weight])), 5);
}

/** The share of a list's other items that have a value too. What all of them have belongs to the template. */
export type ShareOf = (value: string) => number;

export function sharing(valuesByItem: readonly (readonly string[])[]): ShareOf {
  const counts = tally(valuesByItem.flatMap((values) => [...new Set(values)]));
  return (value) => ((counts.get(value) ?? 1) - 1) / Math.max(1, valuesByItem.length - 1);
}
