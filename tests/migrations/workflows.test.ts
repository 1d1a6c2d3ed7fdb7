import { join } from "node:path";
import { expect } from "vitest";
import { nextRequest } from "../support/automation.ts";
import { test } from "../support/fixtures.ts";
import { restoreSample } from "../support/released.ts";

// Version 0.1.0 wrote this sample, and was stopped while its workflow waited at an approval. Never edit it.
const SAMPLE = join(import.meta.dirname, "format-1-workflow");
const WORKFLOW = "auto_q27x4k3xkn9r";
const QUESTION = "ask_d0c3jw9301ky";

test("a workflow that version 0.1.0 left at an approval goes on, and repeats no step", async ({ giga, world }) => {
  restoreSample(world, SAMPLE);

  const resumed = giga.json(["workflow", "resume", WORKFLOW]);
  expect(await nextRequest(world)).toMatchObject({ id: QUESTION, action: { target: "Publish after: wrote it" } });
  await giga.json(["approve", QUESTION]);

  expect((await resumed).outputs).toEqual({ published: "once\naside" });
  const runs = (await giga.json(["ps", "--all"])).items;
  expect(runs.filter(({ kind }) => kind === "turn")).toEqual([]);
  expect((await giga.json(["rule", "audit"])).items).toMatchObject([{ decision: { allowed: true, by: "user" } }]);
});

// The same version wrote this one, and was killed at the second approval, between a step on a branch and its merge.
test("a workflow of version 0.1.0 keeps an answer that it had, and merges a branch that it made", async ({
  giga,
  world,
}) => {
  restoreSample(world, join(import.meta.dirname, "format-1-branches"));
  const [{ id }] = (await giga.json(["workflow", "history"])).items;

  const resumed = giga.json(["workflow", "resume", id]);
  const question = await nextRequest(world);
  expect(question).toMatchObject({ action: { target: "Publish?" } });
  await giga.json(["approve", question.id]);

  expect((await resumed).outputs).toEqual({ published: "once\naside" });
});
