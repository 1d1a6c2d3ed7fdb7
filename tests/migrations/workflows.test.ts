import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { openDatabase } from "../../src/core/sqlite.ts";
import { writeFile } from "../support/agents.ts";
import { nextRequest } from "../support/automation.ts";
import { test } from "../support/fixtures.ts";
import { createRepository } from "../support/repository.ts";
import type { World } from "../support/world.ts";

// Version 0.1.0 wrote this sample, and was stopped while its workflow waited at an approval. Never edit it.
const SAMPLE = join(import.meta.dirname, "format-1-workflow");
const WORKFLOW = "auto_q27x4k3xkn9r";
const QUESTION = "ask_d0c3jw9301ky";

/** The sample's database is kept as SQL and its repository as a stream, so that their paths can become the world's. */
function restoreSample({ root, data, repo, env }: World): void {
  for (const name of readdirSync(join(SAMPLE, "data"), { recursive: true, encoding: "utf8" })) {
    const source = join(SAMPLE, "data", name);
    if (statSync(source).isDirectory()) continue;
    const text = readFileSync(source, "utf8").replaceAll("/example/samples", root);
    if (name !== "runtime.sql") writeFile(join(data, name), text);
    else {
      const database = openDatabase(join(data, "runtime.sqlite"));
      database.exec(text);
      database.close();
    }
  }
  rmSync(repo.path, { recursive: true });
  createRepository(repo.path, env, {});
  const input = readFileSync(join(SAMPLE, "repository.fast-import"));
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repo.path, env, input });
  repo.git("reset", "--quiet", "--hard", "main");
}

test("a workflow that version 0.1.0 left at an approval goes on, and repeats no step", async ({ giga, world }) => {
  restoreSample(world);

  const resumed = giga.json(["workflow", "resume", WORKFLOW]);
  expect(await nextRequest(world)).toMatchObject({ id: QUESTION, action: { target: "Publish after: wrote it" } });
  await giga.json(["approve", QUESTION]);

  expect((await resumed).outputs).toEqual({ published: "once\naside" });
  const runs = (await giga.json(["ps", "--all"])).items;
  expect(runs.filter(({ kind }) => kind === "turn")).toEqual([]);
  expect((await giga.json(["rule", "audit"])).items).toMatchObject([{ decision: { allowed: true, by: "user" } }]);
});
