/** The settings of a property test. */
export const seeded = (numRuns) => ({
  seed: Number(process.env.SEED ?? 1),
  numRuns: numRuns * Number(process.env.RUNS ?? 1),
});
