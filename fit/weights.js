/** Fits the ranker's weights, and measures them on sites that they were not fitted on. */
import { writeFileSync } from "node:fs";
import { hashOf } from "../src/base/hash.ts";

/**
 * The weights under which the right candidates are likeliest. A choice is `{ candidates: [{ features, isRight }], weight }`,
 * and `yesOrNo` makes one. `pull` draws each weight towards its `prior`.
 */
export function fitWeights(choices, { pull = 1, prior = {}, steps = 300 } = {}) {
  const names = [
    ...new Set(choices.flatMap(({ candidates }) => candidates.flatMap((each) => Object.keys(each.features)))),
  ];
  const column = new Map(names.map((name, index) => [name, index]));
  const sparse = choices
    .filter(({ candidates }) => candidates.some(({ isRight }) => isRight))
    .map(({ candidates, weight = 1 }) => ({
      weight,
      rows: candidates.map(({ features, isRight }) => {
        const set = Object.entries(features).filter(([, value]) => value !== 0);
        return {
          isRight,
          columns: set.map(([name]) => column.get(name)),
          values: set.map(([, value]) => value),
          odds: 0,
        };
      }),
    }));
  const start = Float64Array.from(names, (name) => prior[name] ?? 0);
  const [weights, mean, spread] = [start.slice(), start.map(() => 0), start.map(() => 0)];
  // Adam, with a step that shrinks.
  for (let step = 1; step <= steps; step++) {
    const slope = weights.map((value, index) => pull * (value - start[index]));
    for (const choice of sparse) addSlope(choice, weights, slope);
    for (const [index, value] of slope.entries()) {
      mean[index] += 0.1 * (value - mean[index]);
      spread[index] += 0.01 * (value * value - spread[index]);
      const size = 0.2 * (1 - (step - 1) / steps);
      weights[index] -=
        (size * mean[index]) / (1 - 0.9 ** step) / (Math.sqrt(spread[index] / (1 - 0.99 ** step)) + 1e-9);
    }
  }
  return Object.fromEntries(names.sort().map((name) => [name, Number(weights[column.get(name)].toFixed(3))]));
}

function addSlope({ rows, weight }, weights, slope) {
  let [best, all, right] = [Number.NEGATIVE_INFINITY, 0, 1e-300];
  for (const row of rows) {
    row.odds = 0;
    for (let at = 0; at < row.columns.length; at++) row.odds += weights[row.columns[at]] * row.values[at];
    best = Math.max(best, row.odds);
  }
  for (const row of rows) {
    row.odds = Math.exp(row.odds - best);
    all += row.odds;
    if (row.isRight) right += row.odds;
  }
  for (const { odds, isRight, columns, values } of rows) {
    const error = weight * (odds / all - (isRight ? odds / right : 0));
    for (let at = 0; at < columns.length; at++) slope[columns[at]] += error * values[at];
  }
}

export const yesOrNo = (features, isRight, weight) => ({
  weight,
  candidates: [
    { features, isRight },
    { features: {}, isRight: !isRight },
  ],
});

const FOLDS = 5;

/** What `judge(input, weights)` gives for each input, under weights that `fit(inputs)` made without its `site`. */
export function crossValidate(inputs, fit, judge) {
  const foldOf = ({ site }) => Number.parseInt(hashOf(site).slice(0, 6), 16) % FOLDS;
  const weights = Array.from({ length: FOLDS }, (_, fold) => fit(inputs.filter((input) => foldOf(input) !== fold)));
  return inputs.map((input) => judge(input, weights[foldOf(input)]));
}

export function saveWeights(path, weights) {
  writeFileSync(path, `${JSON.stringify(weights, null, 2)}\n`);
  console.log(`Wrote ${path}.`);
}
