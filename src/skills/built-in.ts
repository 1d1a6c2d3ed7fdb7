import type { Manifest } from "./manifest.ts";

const skill = (name: string, description: string, ...steps: string[]): Manifest => ({
  name,
  description,
  ignored: [],
  instructions: steps.map((step, index) => `${index + 1}. ${step}`).join("\n"),
});

export const BUILT_IN_SKILLS = [
  skill(
    "reproduce-first",
    "Fixes a bug by first writing the test that shows it.",
    "Write the smallest test that shows the bug, run it, and see it fail for the reported reason.",
    "Find the cause, and look for the same mistake elsewhere.",
    "Fix the cause. Run the new test and those around it.",
    "Report the cause, the fix and the commands that you ran. If you could not reproduce it, say so and change nothing.",
  ),
  skill(
    "safe-refactor",
    "Changes the shape of code and keeps what it does.",
    "Run the tests first. Where the code has none, add some that record what it does now.",
    "Make one kind of change at a time, and run the tests after each.",
    "Keep public names, arguments and output as they are.",
    "Report any fault that you notice, and leave it unfixed.",
  ),
  skill(
    "upgrade-dependency",
    "Moves one dependency to a newer release.",
    "Read its release notes between the two versions, and list what affects this project.",
    "Upgrade it with the project's package manager, and leave the other dependencies alone.",
    "Adapt each affected use, then run the build and the tests.",
    "Report what changed in behaviour, and what you could not check.",
  ),
];
