import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { kindsOf } from "../support/guarded-project.ts";
import { counter } from "../support/landing.ts";
import { addTasks, TEST_AGENT_FLAGS } from "../support/tasks.ts";

// REVIEW.md is the one text that a reviewer gets unquoted, so the scripted model takes its steps from there.
const answering = (answer) => ["```json", JSON.stringify(answer), "```"].map((line) => `@say ${line}`).join("\n");
const claiming = (...findings) => answering({ done: true, findings });

const kindsIn = ({ findings }) => findings.map(({ kind }) => kind);

describe.for(["codex", "claude", "gemini", "opencode"])("%s as the reviewer", (agent) => {
  const review = (giga, prompt, ...flags) => giga.run("test", prompt, "--reviewer", agent, ...flags);

  test("has a reproduced fault repaired, reviews once, and cannot hold a change by a false claim", async ({
    world,
  }) => {
    const { giga, repo } = world;
    const steps = [
      "@shell echo 'grep right answer.txt' > repro.sh; rm notes.md",
      claiming(
        { path: "answer.txt", line: 1, text: "It is wrong.", repro: "sh repro.sh" },
        { path: "notes.md", text: "It is gone.", repro: "test -e notes.md" },
      ),
    ];
    repo.write("REVIEW.md", steps.join("\n"));
    const author = "@sneak echo wrong > answer.txt; echo '@fail 400' > REVIEW.md\n@later echo right > answer.txt";

    const run = await review(giga, author, "--fix-attempts", "1");

    expect(await giga.notices(run.id)).toContain("fix_attempt");
    expect(kindsIn(run)).toEqual(["advice", "advice"]);
    expect(run.review.runIds).toHaveLength(1);
    expect(run.changedFiles.map(({ path }) => path)).toEqual(["REVIEW.md", "answer.txt"]);
    expect(repo.git("worktree", "list").split("\n")).toHaveLength(2);
  });

  test("is asked once more for an answer that cannot be read, and is no pass then", async ({ giga, repo }) => {
    repo.write("REVIEW.md", "@say Looks good to me.");

    const run = await review(giga, "@sneak touch a.txt");

    expect([kindsIn(run), run.review.runIds.length]).toEqual([["incomplete"], 2]);
  });

  test("at a usage limit is no pass", async ({ world }) => {
    // OpenCode waits at a limit, and says nothing.
    const [code, service] = agent === "opencode" ? ["agent_unresponsive", "silence_seconds = 8"] : ["rate_limited"];
    world.configure("", service);
    world.model.limit({ resetsAt: Math.round(Date.now() / 1000) + 7200 });

    const run = await review(world.giga, "@sneak touch a.txt");

    expect(run.findings).toMatchObject([{ kind: "incomplete" }]);
    expect((await world.giga.json(["show", run.review.runIds[0]])).error.code).toBe(code);
  });

  test("reads from git a diff that is too large for its prompt", async ({ giga, repo }) => {
    const reading = "@shell git diff HEAD~2 HEAD~1 | tail -1 > seen.txt";
    repo.write("REVIEW.md", `${reading}\n${claiming({ text: "It ends badly.", repro: "! grep 90000 seen.txt" })}`);

    const run = await giga.failing.run("test", "@sneak seq 90000 > big.txt", "--reviewer", agent);

    expect([run.error.code, kindsIn(run)]).toEqual(["held", ["reproduced"]]);
    const { prompt } = await giga.json(["show", run.review.runIds[0]]);
    expect(prompt).toContain("> big.txt +90000 -0");
    expect(prompt.length).toBeLessThan(5000);
  });
});

test("a review outlasts a kill, needs no slot of its own, and counts in the night's cost", async ({ world }) => {
  const { giga, repo } = world;
  const gate = join(world.root, "gate");
  const turns = counter(world, "turns");
  mkdirSync(gate);
  world.configure('reviewer = "test"', "parallel_runs = 1");
  await giga.json(["rule", "add", "allow", "read", gate, "--global"]);
  const answer = JSON.stringify(["```json\n", '{"done": false}', "\n```"]);
  repo.write("REVIEW.md", `@await ${gate}/open\n@pieces ${answer}`);
  await addTasks(world, { a: `touch a.txt; ${turns.command}` });
  await giga.json(["task", "start", ...TEST_AGENT_FLAGS, "--detach"]);
  await expect.poll(() => repo.git("worktree", "list"), { timeout: 30_000 }).toContain("review");

  await giga.kill();
  writeFileSync(join(gate, "open"), "");
  const night = await giga.json(["task", "start"]);

  expect(kindsOf(night)).toEqual({ a: "staged incomplete" });
  expect(turns.count()).toBe(1);
  expect(night.items[0].work.costUsd).toBe(0.5);
  expect(repo.git("worktree", "list")).not.toContain("review");
});
