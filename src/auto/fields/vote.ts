import { type Features, reasonsOf } from "../ranker.ts";

/** What may be a field of an item. */
export interface Nominee {
  /** Its place in the list's template, as a block's `kind`. */
  kind: number;
}

/** Each has a weight, and a measure from 0 to 1. */
export type Signals<N> = Record<string, [weight: number, measure: (nominee: N) => number | boolean]>;

export interface Election<N> {
  /** For each item. */
  chosen: (N | undefined)[];
  /** The signals that chose for the first item to have the field. */
  reasons(): string | undefined;
}

/** The rest of a score is the mean of its place in the template, so that items agree where one alone would be misled. */
const OWN_SHARE = 1 / 3;
/** The weight of a place that every item has. */
const COMMON = 1.5;

/** Each item's best nominee, if it scores more than `least`. */
export function elect<N extends Nominee>(
  items: readonly (readonly N[])[],
  signals: Signals<N>,
  least: number,
): Election<N> {
  const all = Object.values(signals);
  const places = new Map<number, { sum: number; count: number }>();
  const scores = items.map((nominees) =>
    nominees.map((nominee) => {
      let score = 0;
      for (const [weight, measure] of all) score += weight * Number(measure(nominee));
      const place = places.get(nominee.kind) ?? { sum: 0, count: 0 };
      places.set(nominee.kind, place);
      place.sum += score;
      place.count++;
      return { nominee, score, place };
    }),
  );
  const chosen = scores.map((scored) => {
    let best: N | undefined;
    let highest = least;
    for (const {
      nominee,
      score,
      place: { sum, count },
    } of scored) {
      const total = OWN_SHARE * score + ((1 - OWN_SHARE) * sum) / count + COMMON * Math.min(1, count / items.length);
      if (total > highest) [best, highest] = [nominee, total];
    }
    return best;
  });
  const first = chosen.find(Boolean);
  return { chosen, reasons: () => first && reasonsFor(first, signals) };
}

function reasonsFor<N>(nominee: N, signals: Signals<N>): string {
  const [features, weights]: [Features, Features] = [{}, {}];
  for (const [name, [weight, measure]] of Object.entries(signals))
    [features[name], weights[name]] = [Number(measure(nominee)), weight];
  return reasonsOf(features, weights, 5);
}

/** For each value, the share of the other members that have it too. What all of them have is the template's. */
export function sharing<T>(members: readonly (readonly T[])[], value: (each: T) => string): (value: string) => number {
  const seen = new Map<string, { count: number; last: number }>();
  members.forEach((all, member) => {
    for (const each of all) {
      const entry = seen.get(value(each));
      if (!entry) seen.set(value(each), { count: 0, last: member });
      else if (entry.last !== member) {
        entry.count++;
        entry.last = member;
      }
    }
  });
  return (key) => (seen.get(key)?.count ?? 0) / Math.max(1, members.length - 1);
}
