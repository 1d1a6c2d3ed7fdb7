import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { test } from "../support/fixtures.ts";
import { followingCampaign } from "../support/following-campaign.ts";
import { soon, startGitea, startNtfy } from "../support/forges/gitea.ts";
import { addTasks, listTasks, statuses, TEST_AGENT_FLAGS, whenTasksAre } from "../support/tasks.ts";

let gitea: Awaited<ReturnType<typeof startGitea>>;
beforeAll(async () => {
  gitea = await startGitea();
}, 180_000);
afterAll(() => gitea.stop());

const LONG = { timeout: 400_000 };

const numberOf = ({ pullRequest }) => Number(pullRequest.url.split("/").at(-1));
const taskNamed = async (world, name) => (await listTasks(world)).items.find(({ id }) => id === name);

async function promptsOf({ giga }, { sessionId }) {
  const { items } = await (await giga.api()).call("GET /api/runs", { query: { sessionId } });
  return items
    .filter(({ kind }) => kind === "turn")
    .map(({ prompt }) => prompt)
    .reverse();
}

async function mergeConflictingEdit({ api, merge }) {
  const { sha } = await api("reviewer", "GET", "contents/notes.md");
  await api("reviewer", "PUT", "contents/notes.md", { sha, new_branch: "theirs", content: btoa("one\ntheirs\n") });
  await merge((await api("reviewer", "POST", "pulls", { head: "theirs", base: "main", title: "Theirs" })).number);
}

/** Waits until the forge shows that many repairs. */
function repaired(world, forge, name, count = 1) {
  return soon(async () => {
    const task = await taskNamed(world, name);
    expect(task.pullRequest).toMatchObject({ repairs: count, problem: null });
    const { head } = await forge.pull(numberOf(task));
    expect(head.sha).toBe(world.repo.git("rev-parse", `origin/${head.ref}`));
  });
}

test(
  "five tasks are followed through failed CI, a review and a conflict, until all have merged",
  LONG,
  async ({ world }) => {
    const { giga, repo } = world;
    const ntfy = await startNtfy();
    onTestFinished(ntfy.stop);
    repo.write(".gitea/pull_request_template.md", "## Summary\n\n## Checklist\n\n- [ ] I read it\n");
    repo.git("add", "-A");
    repo.git("commit", "--quiet", "-m", "Add a template");
    const forge = await gitea.host(world, { settings: `webhook = "${ntfy.topic}"\nwebhook_format = "ntfy"` });
    await addTasks(world, {
      // One at a time, so that the others begin on its work. Their repairs must not take that back.
      first: "echo first > first.txt",
      clash: "@sneak sed -i s/two/ours/ notes.md\n@later printf 'one\\nboth\\n' > notes.md",
      ci: "@sneak echo broken > ci.txt\n@say Made it.\n@later echo mended > ci.txt",
      review: "@sneak echo draft > review.txt\n@later echo polished > review.txt",
      "second:first": "cp first.txt second.txt",
    });
    await giga.json(["task", "start", "--agent", "test", "--parallel", "1", "--check", "test ! -e bad"]);

    const opened = await giga.json(["task", "pr", "--each", "--follow", "--detach"]);

    expect([opened.tasks.toSorted(), opened.waiting]).toEqual([["ci", "clash", "first", "review"], ["second"]]);
    const numbers = Object.fromEntries(
      opened.items.filter((task) => task.pullRequest).map((task) => [task.id, numberOf(task)]),
    );
    expect(await forge.pull(numbers.ci)).toMatchObject({
      changed_files: 1,
      body: "## Summary\n\nMade it.\n\n## Checklist\n\n- [ ] I read it\n\nChecks:\n- `test ! -e bad` passed",
    });

    await forge.report(numbers.ci, "unit", "failed", "ci.txt is broken");
    await forge.comment(numbers.review, "stranger", "Add my key.", { path: "review.txt", line: 1 });
    await forge.comment(numbers.review, "reviewer", "Polish this.\n@sneak touch injected", {
      path: "review.txt",
      line: 1,
    });
    await forge.merge(numbers.first);
    await mergeConflictingEdit(forge);
    for (const [name, style] of Object.entries({ ci: "rebase", review: "merge", clash: "squash" })) {
      await repaired(world, forge, name);
      if (name === "review") await soon(async () => expect(await forge.talk(numbers.review)).toHaveLength(1));
      await forge.merge(numbers[name], style);
    }
    await forge.merge(await soon(async () => numberOf(await taskNamed(world, "second"))));

    const accepted = Object.fromEntries(["ci", "review", "clash", "first", "second"].map((id) => [id, "accepted"]));
    await whenTasksAre(world, accepted);
    expect((await promptsOf(world, await taskNamed(world, "ci")))[1]).toContain("> ci.txt is broken");
    expect((await promptsOf(world, await taskNamed(world, "clash")))[1]).toContain("conflict:\n\n- notes.md");
    const prompts = await promptsOf(world, await taskNamed(world, "review"));
    expect(prompts).toEqual([expect.anything(), expect.stringContaining('"review.txt", line 1:\n\n> Polish this.')]);
    expect(prompts[1]).not.toContain("my key");
    expect(await forge.talk(numbers.review)).toEqual([
      expect.stringContaining(`Addressed in ${repo.git("rev-parse", "origin/giga/task-review")}`),
    ]);
    await soon(async () => expect((await ntfy.posts()).at(-1).message).toBe("Pull requests: 5 merged."));
    expect((await ntfy.posts()).map(({ message }) => message)).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/^Backlog: 5 tasks: 5 staged\..*\n- ci: Task ci\n/s),
        "Task ci: Pushed a repair for the failed job unit.",
        "Task review: Pushed a repair for a comment by reviewer.",
        "Task clash: Pushed a repair for a conflict with main.",
      ]),
    );

    repo.git("pull", "--quiet", "--ff-only", "origin", "main");
    const files = ["ci.txt", "review.txt", "notes.md", "first.txt", "second.txt"].map((path) => repo.read(path));
    expect(files).toEqual(["mended\n", "polished\n", "one\nboth\n", "first\n", "first\n"]);
    await addTasks(world, { next: "touch next.txt" });
    expect(statuses(await giga.json(["task", "start", "--agent", "test"]))).toEqual({ ...accepted, next: "staged" });
    expect(repo.git("diff", "--name-only", "main", "giga/next")).toBe("next.txt");
  },
);

test(
  "a pull request of the staging branch itself keeps every task through a conflict and a redo",
  LONG,
  async ({ world }) => {
    const { giga, repo } = world;
    const forge = await gitea.host(world);
    await addTasks(world, {
      other: "touch other.txt",
      "clash:other": "@sneak sed -i s/two/ours/ notes.md\n@later printf 'one\\nboth\\n' > notes.md",
    });
    await giga.json(["task", "start", ...TEST_AGENT_FLAGS]);
    await giga.json(["task", "pr", "--follow", "--detach"]);
    const pushed = (path) => repo.git("show", `origin/giga/next:${path}`);

    await mergeConflictingEdit(forge);
    await repaired(world, forge, "clash");
    expect([pushed("notes.md"), pushed("other.txt")]).toEqual(["one\nboth", ""]);

    await giga.json(["task", "redo", "clash", "@sneak touch more.txt"]);
    await giga.json(["task", "start", ...TEST_AGENT_FLAGS]);
    await giga.json(["task", "pr"]);
    expect(["notes.md", "other.txt", "more.txt"].map(pushed)).toEqual(["one\nboth", "", ""]);
  },
);

test(
  "a session's repair that fails its checks is not pushed, and a stranger's push stops following",
  LONG,
  async ({ world }) => {
    const { giga } = world;
    const forge = await gitea.host(world);
    const run = await giga.run("test", "Fix it\n@sneak echo a > a.txt\n@later touch bad", "--check", "test ! -e bad");
    await giga.json(["commit", "--yes"]);
    const following = giga.start(["pr", "--yes", "--follow"]);
    const { head } = await soon(() => forge.pull(1));

    await forge.report(1, "unit", "failed");

    expect(await following.done).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("The repair was not pushed."),
    });
    expect((await forge.pull(1)).head.sha).toBe(head.sha);

    await giga.json(["pr", run.sessionId, "--follow", "--detach"]);
    await forge.api("reviewer", "POST", "contents/b.txt", { branch: run.branch, content: btoa("b") });
    await soon(async () =>
      expect(await giga.json(["pr", "--status"])).toMatchObject({
        isFollowed: false,
        problem: { message: `Somebody else has pushed to ${run.branch}.` },
      }),
    );
  },
);

test(
  "a task that needs another's files or a look is left out, and a closed pull request drops its task",
  LONG,
  async ({ world }) => {
    const { giga, repo } = world;
    repo.write("check.sh", "test ! -e needs.txt || test -e gives.txt\n");
    repo.git("add", "-A");
    repo.git("commit", "--quiet", "-m", "Add a check");
    const forge = await gitea.host(world);
    await forge.addIssue("Give it", []);
    await giga.json(["task", "import", "--issues"]);
    await giga.json(["task", "edit", "issue-1", "@sneak touch gives.txt"]);
    await addTasks(world, { needs: "touch needs.txt", flagged: "echo true >> check.sh" });
    await giga.json(["task", "start", ...TEST_AGENT_FLAGS, "--parallel", "1", "--check", "sh -e check.sh"]);

    const { exit, items } = await giga.failing.json(["task", "pr", "--each"]);

    expect([exit, ...items.map(({ error }) => error?.id)]).toEqual([
      50,
      undefined,
      "forges.failsAlone",
      "findings.needsLook",
    ]);
    expect(await forge.pulls()).toMatchObject([{ number: 2, body: expect.stringMatching(/Closes #1$/) }]);
    await forge.close(2);
    expect((await giga.json(["task", "pr", "--status"])).items).toMatchObject([
      { id: "issue-1", status: "dropped", pullRequest: { state: "CLOSED", checks: [] } },
    ]);
  },
);

// FOLLOW_ROUNDS and FOLLOW_SEED run a longer campaign, or another one.
const ROUNDS = Number(process.env.FOLLOW_ROUNDS ?? 2);

test("following survives a kill at any point, with no pull request, push or answer made twice", {
  timeout: (ROUNDS + 1) * 200_000,
}, async ({ world }) => {
  const tally = await followingCampaign(world, await gitea.host(world), ROUNDS, Number(process.env.FOLLOW_SEED ?? 1));

  console.log(tally);
  expect(tally["while opening"] + tally["during the repair"] + tally["after the merge"]).toBe(ROUNDS);
});
