import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { agentThat, define } from "../support/automation.ts";
import { test } from "../support/fixtures.ts";

test("cases are graded by command, file, text and judge, with a real agent, and reported", async ({
  giga,
  repo,
  world,
}) => {
  await define(world, {
    "agents/judge": 'harness: test\ninstructions: "@say VERDICT: PASS"',
    "evals/e": `
agents: [codex, echo]
cases:
  - id: write
    prompt: "@shell echo 42 > a.txt\\n@say wrote <it>"
    graders: [{ command: test -f a.txt }, { file: a.txt, contains: 42 }, { matches: "^wrote" }, { judge: judge, criteria: It is tidy }]
  - { id: talk, prompt: hi, graders: [{ contains: "<b>" }] }`,
  });

  const { agents, exit } = await giga.json(["eval", "run", "e", "--report", "r.xml", "--report", "r.html"]);

  expect([exit, ...agents.map(({ agent, passed, total }) => `${agent} ${passed}/${total}`)]).toEqual([
    0,
    "codex 1/2",
    "echo 0/2",
  ]);
  expect(agents[0].interval).toEqual([expect.closeTo(0.0945, 3), expect.closeTo(0.9055, 3)]);
  expect(repo.read("r.xml")).toContain('<testsuite name="codex" tests="2" failures="1"');
  expect(repo.read("r.html") + repo.read("r.xml")).not.toContain("<b>");
  expect([repo.git("worktree", "list").split("\n").length, (await giga.json(["session", "list"])).items]).toEqual([
    1,
    [],
  ]);
});

test("flakiness is counted, and a regression from the pinned baseline fails", async ({ giga, repo, world }) => {
  const everyOther = `echo x >> "$HOME/n"; test $(( $(wc -l < "$HOME/n") % 2 )) = 0`;
  const cases = `agents: [echo]\nrepetitions: 2\nconcurrency: 1\ncases:\n  - { id: steady, prompt: hi, graders: [{ file: notes.md }] }\n  - { id: flaky, prompt: hi, graders: [{ command: ${JSON.stringify(everyOther)} }] }`;
  await define(world, { "evals/e": cases });
  expect((await giga.json(["eval", "run", "e"])).agents).toMatchObject([{ passed: 3, flakyCases: 1 }]);
  await giga.json(["eval", "pin"]);
  await define(world, { "evals/e": `${cases}\n  - { id: new, prompt: hi, graders: [{ file: none }] }` });
  expect((await giga.json(["eval", "run", "e"])).agents).toMatchObject([{ rate: 0.5, baselineChange: 0 }]);

  repo.git("rm", "-q", "notes.md");
  repo.commit({ "other.md": "" });

  const worse = await giga.failing.json(["eval", "run", "e"]);
  expect([worse.exit, worse.regressions[0], worse.agents[0].baselineRate]).toEqual([
    1,
    "echo no longer passes steady",
    0.75,
  ]);
});

test("an evaluation goes on after a crash, with each trial once", async ({ giga, world }) => {
  await define(world, {
    "evals/e": "agents: [echo]\nrepetitions: 30\ncases: [{ id: a, prompt: hi, graders: [{ contains: hi }] }]",
  });
  const { id } = await giga.json(["eval", "run", "e", "--detach"]);
  const api = await giga.api();
  await expect.poll(async () => (await api.call("GET /api/automations/{id}", { id })).done).toBeGreaterThan(3);

  await giga.kill();

  expect(await giga.json(["eval", "resume", id])).toMatchObject({
    status: "succeeded",
    done: 30,
    agents: [{ passed: 30, total: 30 }],
  });
});

test("from-git keeps commits whose tests fail before and pass after, and the agent sees neither tests nor answer", async ({
  giga,
  repo,
  world,
}) => {
  const check = 'for t in tests/*.sh; do sh "$t" || exit 1; done';
  repo.commit({ "tests/a.sh": "true\n", "code.js": "0\n" });
  repo.commit({ "tests/b.sh": "grep -q 42 code.js\n", "code.js": "42\n" });
  const real = repo.git("rev-parse", "HEAD");
  repo.commit({ "tests/c.sh": "true\n", "unrelated.js": "" });
  repo.commit({ "tests/d.sh": "false\n", "broken.js": "" });
  await define(world, {
    "agents/solver": agentThat(
      `{ git log --oneline | wc -l; git worktree list | wc -l; ls tests; git cat-file -t ${real}; } > "$HOME/saw"; echo 42 > code.js`,
    ),
  });

  const { kept, rejected } = await giga.json(["eval", "from-git", "--check", check, "--commits", "3"]);
  const { agents, trials } = await giga.json(["eval", "run", "from-git", "--agent", "solver", "--agent", "echo"]);

  expect([kept, rejected.map(({ reason }) => reason).sort()]).toEqual([
    [real],
    ["its tests do not pass after it", "its tests pass without it"],
  ]);
  expect(agents.map(({ passed }) => passed)).toEqual([1, 0]);
  expect(readFileSync(join(world.home, "saw"), "utf8")).toBe("1\n2\na.sh\n");
  expect(readdirSync(join(world.data, "evals"))).toEqual([]);
  expect(readFileSync(join(world.folderOf(trials[0].sessionId), "change.patch"), "utf8")).toContain("+42");
});

test("an evaluation that was stopped halfway cannot become the baseline", async ({ giga, world }) => {
  await define(world, {
    "evals/e": 'agents: [test]\ncases: [{ id: a, prompt: "@hang", graders: [{ contains: hi }] }]',
  });
  await giga.json(["eval", "run", "e", "--detach"]);
  await giga.json(["eval", "cancel"]);

  expect((await giga.failing.json(["eval", "pin"])).error.message).toContain("stopped after 0 of 1 trials");
});
