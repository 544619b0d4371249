import { availableParallelism } from "node:os";

export default {
  test: {
    include: ["test/**/*.test.ts"],
    // Loading and warming up the source for each file would cost more than most files' tests.
    isolate: false,
    restoreMocks: true,
    // Many tests wait for a server or a timer.
    maxWorkers: Math.min(2 * availableParallelism(), 8),
    // No property test runs without a seed.
    setupFiles: "test/support/seeded.ts",
    globalSetup: "test/support/tools.ts",
    // Tests talk to their own servers on loopback, whatever proxy the machine has.
    env: { no_proxy: "*", NO_PROXY: "*" },
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true },
  },
};
