import { defineConfig } from "vitest/config";

const HOUR_MS = 3_600_000;

// `--mode chaos` and `--mode bench` run the long rigs, which use the same fakes as the tests.
export default defineConfig(({ mode }) => ({
  test: {
    globalSetup: "tests/support/global-setup.ts",
    // Tests wait for conditions. These limits only stop one that never comes true.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // Loading the SDKs afresh for each file would take a fifth of the run.
    isolate: false,
    expect: { requireAssertions: true, poll: { timeout: 40_000, interval: 20 } },
    ...(mode === "test"
      ? // Much of a test's time goes on waiting for servers, so there are more workers than a small machine has cores.
        { include: ["tests/**/*.test.ts"], maxWorkers: 3 }
      : { include: [`tests/${mode}/*.run.ts`], maxWorkers: 1, testTimeout: HOUR_MS }),
  },
}));
