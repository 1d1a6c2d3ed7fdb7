import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { examineCommands } from "../../src/diagnostics/doctor/commands.ts";
import { writeFile } from "../support/agents.ts";
import { temporaryFolder } from "../support/storage.ts";

async function problemWith(check, setup?) {
  const root = temporaryFolder();
  writeFile(join(root, "env.sh"), "");
  const { level, message } = (await examineCommands({ setup, checks: [check] }, root, "/usr/bin:/bin")).at(-1);
  expect(existsSync(join(root, "ran"))).toBe(false);
  return level === "ok" ? undefined : message;
}

test.for([
  ["no-such-tool test", "`no-such-tool` is not installed"],
  ["touch ran && CI=1 no-such-tool | cat", "`no-such-tool` is not installed"],
  ["./absent.sh", "There is no ./absent.sh"],
  ["echo 'unfinished", /syntax error|unexpected EOF/i],
])("%j cannot run", async ([check, cause]) => {
  expect(await problemWith(check)).toMatch(cause);
});

test("`source` is named where /bin/sh lacks it", async () => {
  const hasSource = spawnSync("/bin/sh", ["-c", "command -v source"]).status === 0;

  expect(await problemWith("source ./env.sh")).toEqual(hasSource ? undefined : expect.stringContaining("no `source`"));
});

test.for([
  "ls -l && exit 0",
  "for f in *.sh; do sh -n $f; done",
  ". ./env.sh && tool-from-there",
  "PATH=bin:$PATH tool-from-there",
  "cd app && ./test.sh",
  "optional-tool || true",
  '"$TOOL" test',
])("%j raises no false alarm", async (check) => {
  expect(await problemWith(check)).toBeUndefined();
});

test("a check may use a file that set-up makes", async () => {
  expect(await problemWith(".venv/bin/pytest", "true")).toBeUndefined();
});
