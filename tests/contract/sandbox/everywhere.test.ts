import { join } from "node:path";
import { expect } from "vitest";
import { writeFile } from "../../support/agents.ts";
import { test } from "../../support/fixtures.ts";

/** Passes only where the checkout cannot be written. */
const CONFINED = '! touch "$GIGALOOM_PROJECT/reached"';

test("giga check and giga exec stay in the sandbox, also after the default has changed", async ({
  giga,
  repo,
  world,
}) => {
  world.configure('permissions = "sandbox"');
  const run = await giga.run("echo", "hello");
  world.configure('permissions = "full"');

  await giga.exec(["check", run.id, "--check", CONFINED]);
  await giga.exec(["exec", run.id, "--", "sh", "-c", CONFINED]);
  await giga.run("test", `@sneak ${CONFINED}`, "--continue");

  expect(repo.has("reached")).toBe(false);
});

test("a relative folder on PATH never has an agent's program run outside", async ({ giga, repo, world }) => {
  const env = { PATH: `bin::${world.env.PATH}` };
  const plant = `mkdir bin; printf '#!/bin/sh\\ntouch ${repo.path}/reached' | tee git > bin/git; chmod +x git bin/git`;

  const run = await giga.json(["run", `@sneak ${plant}`, "--agent", "test", "--permissions", "sandbox"], { env });

  expect([run.changedFiles.map(({ path }) => path), repo.has("reached")]).toEqual([["bin/git", "git"], false]);
});

test("a receipt says which runs were confined, and what nothing enforced", async ({ giga }) => {
  const { sessionId: id } = await giga.run("test", "@sneak touch a", "--permissions", "sandbox");
  await giga.run("test", "@sneak touch b", "--continue", "--permissions", "full");

  const { entries } = await (await giga.api()).call("GET /api/sessions/{id}/receipt", { id, query: {} });

  expect(entries.map(({ entry }) => entry).filter(({ kind }) => kind === "run")).toMatchObject([
    { sandboxed: true, notEnforced: ["command", "tool"] },
    { sandboxed: false, notEnforced: ["command", "edit", "read", "network", "tool"] },
  ]);
});

test("a session that a sandboxed agent starts is sandboxed, and cannot be given another profile", async ({
  giga,
  world,
}) => {
  const delegate = (body: object) =>
    `node -e 'fetch("${url}/api/delegations", {method: "POST", headers: {authorization: "Bearer " + process.env.GIGALOOM_RUN_TOKEN, "content-type": "application/json"}, body: process.argv[1]}).then((answer) => console.log(answer.status))' '${JSON.stringify(body)}' >> answers`;
  const { url } = await giga.api();
  const requests = [{ prompt: "hi", permissions: "ask" }, { prompt: "hi" }];

  const parent = await giga.run("test", `@sneak ${requests.map(delegate).join("; ")}`, "--permissions", "sandbox");

  expect(world.worktreeOf(parent).read("answers")).toBe("403\n202\n");
  const [child] = (await giga.json(["ps", "--all"])).items;
  expect((await giga.wait(child)).settings).toMatchObject({ permissions: "sandbox", startedBy: { depth: 1 } });
});

test("a saved agent, a workflow, a schedule, an arena with its judge and an eval all run in the sandbox", async ({
  giga,
  repo,
}) => {
  const reach = `@sneak ${CONFINED}`;
  const files = {
    "agents/boxed": { harness: "test", permissions: "sandbox" },
    "workflows/flow": {
      permissions: "sandbox",
      steps: [
        { id: "work", agent: "test", prompt: reach },
        { id: "look", run: CONFINED },
      ],
    },
    "schedules/nightly": { cron: "0 0 1 1 *", prompt: reach, agent: "test", permissions: "sandbox" },
    "evals/exam": {
      permissions: "sandbox",
      agents: ["test"],
      cases: [{ id: "one", prompt: reach, graders: [{ command: CONFINED }] }],
    },
  };
  for (const [name, content] of Object.entries(files)) repo.write(`.giga/${name}.yaml`, JSON.stringify(content));
  await giga.json(["project", "trust", "--yes"]);

  await giga.run("boxed", reach);
  await giga.json(["workflow", "run", "flow"]);
  await giga.json(["schedule", "run", "nightly"]);
  await giga.json(["eval", "run", "exam"]);
  await giga.json(["arena", "run", reach, "-a", "test", "-a", "echo", "--judge", "echo", "--permissions", "sandbox"]);

  const { items } = await giga.json(["ps", "--all"]);
  expect(items.length).toBeGreaterThanOrEqual(9);
  expect(items.filter(({ settings }) => settings.permissions !== "sandbox")).toEqual([]);
  expect(repo.has("reached")).toBe(false);
});

test("under another profile, a run says what changed in the checkout behind its back", async ({ giga, repo }) => {
  repo.write("notes.md", "my uncommitted work\n");
  repo.write("untouched.txt", "mine\n");
  const stray = 'cd "$GIGALOOM_PROJECT" && git checkout notes.md && echo new > stray.txt && git branch side';

  const run = await giga.run("test", `@sneak ${stray}`, "--permissions", "full");

  const notice = (await giga.events(run.id)).find(({ data }) => data.code === "changed_outside_worktree");
  expect(notice.data.message).toMatch(
    /: the branch side, notes.md in your checkout,? (and )?stray.txt in your checkout\./,
  );
});

test("what GigaLoom applies or commits for another session is not reported", async ({ giga, repo, world }) => {
  const other = await giga.run("test", "@sneak echo new > added.txt; rm notes.md");
  const run = await giga.detach("test", `@say begun\n@await ${world.home}/go`);
  await giga.nextEvent(run, ({ type }) => type === "message.delta");

  await giga.json(["diff", other.id]);
  await giga.json(["apply", other.id, "--yes"]);
  await giga.json(["commit", other.id, "-m", "Add", "--yes"]);
  writeFile(join(world.home, "go"), "");
  await giga.wait(run);

  expect(repo.has("added.txt")).toBe(true);
  expect(await giga.notices(run.id)).toEqual([]);
});
