import type { Slot } from "./slots.ts";

export interface Candidate {
  slot: Slot;
  score: number;
}

/** Named reasons for and against a candidate: each is a weight, and a measure from 0 to 1. */
export type Signals<Evidence> = Record<string, readonly [number, (evidence: Evidence) => number | boolean]>;

export function scorer<Evidence>(signals: Signals<Evidence>): (evidence: Evidence) => number {
  const all = Object.values(signals);
  return (evidence) => {
    let score = 0;
    for (const signal of all) score += signal[0] * Number(signal[1](evidence));
    return score;
  };
}

/** How much a candidate gains by standing where every member has one. */
const COMMON_SLOT = 1.5;

/**
 * Each member's best candidate, if it reaches the least score. A third of a candidate's score is its own and the rest is its
 * slot's, so that members agree where one of them alone would be misled.
 */
export function elect<C extends Candidate>(members: readonly (readonly C[])[], least: number): (C | undefined)[] {
  const tallies = new Map<Slot, { sum: number; count: number }>();
  for (const candidates of members)
    for (const { slot, score } of candidates) {
      const tally = tallies.get(slot) ?? { sum: 0, count: 0 };
      tally.sum += score;
      tally.count++;
      tallies.set(slot, tally);
    }
  return members.map((candidates) => {
    let best: C | undefined;
    let highest = least;
    for (const candidate of candidates) {
      const { sum = 0, count = 1 } = tallies.get(candidate.slot) ?? {};
      const score = (candidate.score + (2 * sum) / count) / 3 + COMMON_SLOT * Math.min(1, count / members.length);
      if (score > highest) [best, highest] = [candidate, score];
    }
    return best;
  });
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
