import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { define, nextRequest } from "../support/automation.ts";
import { test } from "../support/fixtures.ts";

const attention = async (giga) => (await giga.json(["inbox", "--all"])).items;
const filesOf = async (giga, id: string) => (await giga.json(["diff", id])).files.map(({ path }) => path);

test("a message in a finished workflow's session goes to its last agent, and no command runs again", async ({
  giga,
  world,
}) => {
  await define(world, {
    "workflows/w": `steps:
  - { id: work, agent: test, prompt: "@say the work" }
  - { id: deploy, run: 'echo deployed >> "$HOME/deploys"' }`,
  });
  const { sessionId } = await giga.json(["workflow", "run", "w"]);
  expect((await giga.failing.json(["retry", sessionId])).error.message).toContain("is a step of a workflow");

  const next = await giga.json(["run", "@recall", "--session", sessionId]);

  expect([next.agent, next.checks]).toEqual(["test", []]);
  expect(next.text).toContain("the work");
  expect(readFileSync(join(world.home, "deploys"), "utf8")).toBe("deployed\n");
});

test("a workflow's approval is audited, outlives a crash, and can be granted for the project", async ({
  giga,
  world,
}) => {
  const steps = "steps: [{ id: ask, approval: Go on? }, { id: go, run: 'true' }]";
  await define(world, { "workflows/w": steps, "workflows/other": steps });
  const { id } = await giga.json(["workflow", "run", "w", "--detach"]);
  const request = await nextRequest(world);
  expect((await giga.json(["session", "show", request.sessionId])).status).toBe("waiting");

  await giga.kill();
  await giga.json(["approve", request.id, "--for", "project"]);

  await giga.json(["workflow", "wait", id]);
  await giga.json(["workflow", "run", "w"]);
  const audit = (await giga.json(["rule", "audit"])).items;
  expect(audit.map(({ decision }) => decision.by)).toEqual(["grant", "user"]);

  const other = await giga.json(["workflow", "run", "other", "--detach"]);
  await giga.json(["deny", (await nextRequest(world)).id, "--reason", "not today"]);
  expect((await giga.failing.json(["workflow", "wait", other.id])).error.message).toContain("not today");
});

test("a workflow that fails on a branch shows as failed in its session and in the inbox", async ({ giga, world }) => {
  await define(world, { "workflows/w": "steps: [{ id: a, run: 'true' }, { id: b, workspace: branch, run: 'false' }]" });

  const { id } = await giga.json(["workflow", "run", "w", "--detach"]);

  await expect.poll(() => attention(giga)).toMatchObject([{ kind: "failed", id }]);
  const { sessionId } = await giga.json(["workflow", "show", id]);
  expect((await giga.json(["session", "show", sessionId])).status).toBe("failed");
});

test("a workflow that ends after a resume reaches the inbox again", async ({ giga, world }) => {
  await define(world, { "workflows/w": "steps: [{ id: ask, approval: Go on? }]" });
  const { id } = await giga.json(["workflow", "run", "w", "--detach"]);
  await nextRequest(world);
  await giga.exec(["workflow", "cancel", id]);
  expect((await giga.json(["inbox"])).items).toEqual([]);

  await (await giga.api()).call("POST /api/automations/{id}/resume", { id, body: {} });
  await giga.json(["approve", (await nextRequest(world)).id]);

  await expect.poll(() => attention(giga)).toMatchObject([{ kind: "finished", id }]);
});

test("a branch builds on another with `from`, and `needs` alone says that it does not", async ({ giga, world }) => {
  await define(world, {
    "workflows/w": `steps:
  - { id: a, workspace: branch, run: echo one > a.txt }
  - { id: blind, workspace: branch, needs: a, run: test ! -f a.txt }
  - { id: b, workspace: branch, from: a, run: echo two >> a.txt }
  - { id: all, join: [a, b] }
  - { id: read, run: cat a.txt }`,
  });

  const { steps } = await giga.json(["workflow", "run", "w"]);

  expect(steps.map(({ warning }) => warning ?? "").join("")).toBe(
    "blind does not see the files that a changed on a branch. To build on them, give it `from: a`.",
  );
  expect(steps.at(-1).output).toBe("one\ntwo");
});

test("a join that conflicts names the steps and the files, and its commands show each side", async ({
  giga,
  world,
}) => {
  await define(world, {
    "workflows/w": `steps:
  - { id: left, needs: [], workspace: branch, run: echo left > notes.md }
  - { id: right, needs: [], workspace: branch, run: echo right > notes.md }
  - { id: both, join: [left, right] }`,
  });

  const { error } = await giga.failing.json(["workflow", "run", "w"]);

  expect(error.message).toContain("The work of right conflicts with that of left in notes.md");
  const sides = [...error.remedy.matchAll(/`giga diff (\w+)` \((\w+)\)/g)];
  expect(sides).toHaveLength(2);
  for (const [, id, name] of sides) expect((await giga.exec(["diff", id])).stdout).toContain(`+${name}`);
});

test("the edits of an optional step that failed are taken back", async ({ giga, world }) => {
  await define(world, {
    "workflows/w": `steps:
  - { id: good, run: echo kept > kept.txt }
  - { id: shaky, optional: true, run: 'echo junk > junk.txt; echo junk > kept.txt; false' }
  - { id: after, run: 'test ! -f junk.txt && grep kept kept.txt' }`,
  });

  const { sessionId } = await giga.json(["workflow", "run", "w"]);

  expect(await filesOf(giga, sessionId)).toEqual(["kept.txt"]);
});
