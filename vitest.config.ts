import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const HOUR_MS = 3_600_000;

/** These wait out real leases and retries. Started first, they wait while other tests use the processor. */
const LONG_WAITS = /tests\/(?:chaos\/|adapters\/teams\/sending|app\/operations|desk\/handoffs|pipeline\/)/;

class LongWaitsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    const waiting = sorted.filter(({ moduleId }) => LONG_WAITS.test(moduleId));
    return [...waiting, ...sorted.filter((file) => !waiting.includes(file))];
  }
}

// `--mode chaos` and `--mode bench` run the long rigs, which use the same fakes as the tests.
export default defineConfig(({ mode }) => ({
  test: {
    globalSetup: "tests/support/global-setup.ts",
    // Tests wait for conditions. These limits only stop one that never comes true.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // Loading the SDKs afresh for each file would take longer than the tests do.
    isolate: false,
    expect: { requireAssertions: true, poll: { timeout: 40_000, interval: 50 } },
    ...(mode === "test"
      ? {
          include: ["tests/**/*.test.ts"],
          // Much of a test's time goes on waiting for servers, so there are more workers than a small machine has cores.
          maxWorkers: 4,
          // Tests make much short-lived garbage, which a larger young heap collects less often.
          execArgv: ["--max-semi-space-size=64"],
          sequence: { sequencer: LongWaitsFirst },
          reporters: ["minimal"],
        }
      : { include: [`tests/${mode}/*.run.ts`], maxWorkers: 1, testTimeout: HOUR_MS }),
  },
}));
