import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    globalSetup: "tests/support/global-setup.ts",
    // Tests wait for conditions. These limits only stop one that never comes true.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { requireAssertions: true, poll: { timeout: 40_000, interval: 20 } },
    // Much of a test's time goes on waiting for servers, so there are more workers than a small machine has cores.
    maxWorkers: 3,
  },
});
