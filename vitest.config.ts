import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const HOUR_MS = 3_600_000;

/** Started first, these do not end the run alone, and other tests use the processor while they wait out leases and retries. */
const SLOW_TESTS = [
  "chaos/crashes",
  "adapters/teams/sending",
  "desk/leaks",
  "chaos/",
  "contract/",
  "messaging/",
  "upgrade/",
  "browser/",
  "app/operations",
  "desk/handoffs",
  "cli/package",
  "mcp-servers/knowledge/limits",
];

class SlowTestsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    const slow = SLOW_TESTS.flatMap((path) =>
      sorted.filter(({ moduleId }) => moduleId.includes(`tests/${path}`)),
    );
    return [...new Set([...slow, ...sorted])];
  }
}

// `--mode chaos`, `--mode bench` and `--mode real-model` run the long rigs, which use the same fakes as the tests.
export default defineConfig(({ mode }) => ({
  test: {
    globalSetup: "tests/support/global-setup.ts",
    // Tests wait for conditions. These limits only stop one that never comes true.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // They train a model, pack the package, start the program several times, tour many pages or play hundreds of messages.
    // `.ci/run` leaves them out, to end within ten minutes.
    tags: [{ name: "long", timeout: 300_000 }],
    // Loading the SDKs afresh for each file would take longer than the tests do.
    isolate: false,
    expect: { requireAssertions: true, poll: { timeout: 40_000, interval: 50 } },
    ...(mode === "test"
      ? {
          include: ["tests/**/*.test.ts"],
          // Much of a test's time goes on waiting for servers, so there are more workers than a small machine has cores.
          maxWorkers: 4,
          sequence: { sequencer: SlowTestsFirst },
          reporters: ["minimal"],
        }
      : { include: [`tests/${mode}/*.run.ts`], maxWorkers: 1, testTimeout: HOUR_MS }),
  },
}));
