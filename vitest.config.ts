import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

// The limits only end a test that hangs. They are far above what a test needs on a busy machine.
const shared = { testTimeout: 300_000, hookTimeout: 120_000, expect: { poll: { timeout: 90_000, interval: 50 } } };

/** Vitest starts the largest files first. These are small and take longest, so they would end the run on one core. */
const LONGEST = /contract\/adapters\/|\/(package|crashes|file-crashes|guides|mishaps)\.slow/;

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => (LONGEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((one, other) => rank(one) - rank(other));
  }
}

export default defineConfig({
  test: {
    // One more than two cores, because a test spends much of its time waiting for a process.
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
    projects: [
      {
        test: {
          ...shared,
          name: "quick",
          // No test replaces a module, so a worker can keep what it has loaded for the next file.
          isolate: false,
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
