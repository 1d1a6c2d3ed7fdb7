import { defineConfig } from "vitest/config";

// The limits only end a test that hangs. They are far above what a test needs on a busy machine.
const shared = { testTimeout: 180_000, hookTimeout: 120_000, expect: { poll: { timeout: 90_000, interval: 50 } } };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...shared,
          name: "quick",
          include: ["tests/**/*.test.ts"],
          exclude: ["**/*.slow.test.ts", "**/node_modules/**"],
        },
      },
      { test: { ...shared, name: "slow", include: ["tests/**/*.slow.test.ts"], exclude: ["**/node_modules/**"] } },
      { test: { ...shared, name: "samples", include: ["tests/samples/*.sample.ts"] } },
      { test: { ...shared, name: "live", include: ["tests/live/*.live.ts"] } },
    ],
  },
});
