import fc from "fast-check";

/** The settings of a property test that needs another number of runs than the usual. */
export const seeded = (numRuns) => ({
  seed: Number(process.env.SEED ?? 1),
  numRuns: numRuns * Number(process.env.RUNS ?? 1),
});

fc.configureGlobal(seeded(100));
