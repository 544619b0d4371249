import { expect, test } from "vitest";
import { crossValidate, fitWeights } from "../../fit/weights.js";
import { reasonsOf, scoreOf } from "../../src/auto/ranker.ts";

const choice = (right, wrong) => ({ candidates: [{ features: right, isRight: true }, { features: wrong }] });

test("a fitted weight is the log of the odds that the labels give", () => {
  const choices = [...Array(30).fill(choice({ dated: 1 }, {})), ...Array(10).fill(choice({}, { dated: 1 }))];
  expect(fitWeights(choices, { pull: 0 }).dated).toBeCloseTo(Math.log(3), 1);
  expect(fitWeights(choices, { pull: 1000, prior: { dated: 5 } }).dated).toBeCloseTo(5, 1);
});

test("no site is judged by weights that it helped to fit", () => {
  const inputs = Array.from({ length: 40 }, (_, n) => ({ site: `site ${n % 20}` }));
  const fit = (some) => new Set(some.map(({ site }) => site));
  expect(crossValidate(inputs, fit, ({ site }, sites) => sites.size > 0 && !sites.has(site))).toEqual(
    Array(40).fill(true),
  );
});

test("a score is explained by its largest parts", () => {
  const [features, weights] = [
    { dated: 1, menu: 2, long: 0.1, unknown: 9 },
    { dated: 1.5, menu: -1, long: 1 },
  ];
  expect([scoreOf(features, weights), reasonsOf(features, weights, 2)]).toEqual([-0.4, "menu -2.00, dated +1.50"]);
});
