import type { Condition, Rules } from "./patterns.ts";

export const conditionsOf = ({ includes, excludes }: Rules): Condition[] => [...includes.flat(), ...excludes];

/** The conditions that compare a field with its earlier value. */
export const movesIn = (rules: Rules) => conditionsOf(rules).filter(({ falls, rises }) => falls ?? rises);

export const comparesNumber = ({ below, above, falls, rises }: Condition) => !!(below ?? above ?? falls ?? rises);
