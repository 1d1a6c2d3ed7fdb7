import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { addRemote } from "../support/remotes.ts";
import { addToPath, installProgram, inTerminal } from "./home.ts";

test("a Git LFS file that the agent commits twice can be pushed, with both versions", async ({ world, giga }) => {
  addToPath(world, join(installProgram(world, "git-lfs"), ".."));
  await inTerminal(world, "git lfs install && git lfs track '*.bin' && git add -A && git commit -qm Track");
  const origin = addRemote(world);
  const commit = (text: string) => `echo ${text} > model.bin && git add -A && git commit -qm ${text}`;

  const run = await giga.run("test", `@sneak ${commit("first")} && ${commit("second")}`, "--permissions", "sandbox");
  await giga.json(["push", run.id, "--yes"]);

  const line = `git clone -qb ${run.branch} ${origin.path} ../clone; cd ../clone; cat model.bin; git checkout -q HEAD~; cat model.bin`;
  expect(await inTerminal(world, line)).toBe("second\nfirst\n");
});
