import { groupBy } from "../../base/groups.ts";
import { type Features, scoreOf, type Weights } from "../ranker.ts";
import type { Slot } from "./slots.ts";

export interface Candidate {
  slot: Slot;
  features: Features;
}

/** One field of one member: what it could be, and what it is. */
export interface Choice<C extends Candidate> {
  candidates: readonly C[];
  chosen?: C;
}

/** Turns named measures, each from 0 to 1, into the features that a candidate has. */
export function measurer<Evidence>(measures: Record<string, (evidence: Evidence) => number | boolean>) {
  const all = Object.entries(measures);
  return (evidence: Evidence): Features => {
    const features: Features = {};
    for (const [name, measure] of all) {
      const value = Number(measure(evidence));
      if (value) features[name] = value;
    }
    return features;
  };
}

/**
 * A third of each feature is the candidate's own and the rest is its slot's, so that members agree where one of them
 * alone would be misled.
 */
const OWN_SHARE = 1 / 3;

/** Each slot's part in the features of its candidates. */
function slotFeatures(members: readonly (readonly Candidate[])[]): Map<Slot, Features> {
  const slots = groupBy(members.flat(), ({ slot }) => slot);
  const pooled = new Map<Slot, Features>();
  for (const [slot, candidates] of slots) {
    const sum = { inACommonSlot: Math.min(1, candidates.length / members.length) };
    for (const { features } of candidates) add(sum, features, (1 - OWN_SHARE) / candidates.length);
    pooled.set(slot, sum);
  }
  return pooled;
}

function add(sum: Features, features: Features, share: number): Features {
  for (const name in features) sum[name] = (sum[name] ?? 0) + share * (features[name] ?? 0);
  return sum;
}

/** The features by which `elect` weighs any of the members' candidates, for fitting and for explaining. */
export function pooling(members: readonly (readonly Candidate[])[]): (candidate: Candidate) => Features {
  const slots = slotFeatures(members);
  return ({ slot, features }) => add({ ...slots.get(slot) }, features, OWN_SHARE);
}

/** Each member's best candidate, if it reaches the least score. */
export function elect<C extends Candidate>(
  members: readonly (readonly C[])[],
  weights: Weights,
  least: number,
): Choice<C>[] {
  const scores = new Map<Slot, number>();
  for (const [slot, features] of slotFeatures(members)) scores.set(slot, scoreOf(features, weights));
  return members.map((candidates) => {
    let chosen: C | undefined;
    let highest = least;
    for (const candidate of candidates) {
      const score = OWN_SHARE * scoreOf(candidate.features, weights) + (scores.get(candidate.slot) ?? 0);
      if (score > highest) [chosen, highest] = [candidate, score];
    }
    return { candidates, chosen };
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
