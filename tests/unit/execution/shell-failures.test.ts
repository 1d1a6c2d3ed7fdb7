import { expect, test } from "vitest";
import { causeOfFailure } from "../../../src/execution/finalization/shell-failures.ts";

test.for([
  ["/bin/sh: 1: source: not found\n", 127, "has no `source`"],
  ["/bin/sh: 1: source: not found\nok\n", 0, "has no `source`"],
  ["/bin/sh: 1: pnpm: not found\n", 127, "`pnpm` is not installed"],
  ["/bin/sh: line 1: pnpm: command not found\n", 127, "`pnpm` is not installed"],
  ["> vitest\n\nsh: 1: vitest: not found\n", 127, "`vitest` is not installed"],
  ["/bin/sh: 1: ./test.sh: not found\n", 127, "no ./test.sh in the worktree"],
  ["/bin/sh: 1: [[: not found\n", 1, "does not understand `[[`"],
  ["/bin/sh: 1: set: Illegal option -o pipefail\n", 2, "this bash syntax"],
])("the shell's complaint %j is explained", ([output, exitCode, cause]) => {
  expect(causeOfFailure(output, exitCode)?.message).toContain(cause);
});

test.for([
  ["FAIL: user: not found\n", 1],
  ["sh: 1: ccache: not found\n2 tests failed\n", 1],
  ["/bin/sh: 1: pnpm: not found\ninstalled with npm\n", 0],
])("%j is the command's own business", ([output, exitCode]) => {
  expect(causeOfFailure(output, exitCode)).toBeUndefined();
});
