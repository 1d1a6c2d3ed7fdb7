import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";

async function editorFor({ giga, repo }) {
  const { call } = await giga.api();
  const cwd = repo.path;
  return {
    call,
    cwd,
    read: (path) => call("GET /api/project/file", { query: { cwd, path } }),
    check: (path, text) => call("POST /api/project/file/check", { body: { cwd, path, text } }),
    save: (path, text, expect) => call("PUT /api/project/file", { body: { cwd, path, text, expect } }),
    waiting: async () => {
      const { trust } = await call("GET /api/project", { query: { cwd } });
      return trust.trusted ? [] : trust.files;
    },
  };
}

test("each template is valid, and a fault is named at its line", async ({ world }) => {
  const { read, check } = await editorFor(world);
  const paths = [
    ".giga/config.toml",
    ...["agents", "workflows", "schedules", "evals"].map((kind) => `.giga/${kind}/a.yaml`),
  ];

  const reports = await Promise.all(paths.map(async (path) => check(path, (await read(path)).text)));

  expect(reports.map(({ problem, steps, next }) => [problem, steps.length, next.length])).toEqual([
    [null, 0, 0],
    [null, 0, 0],
    [null, 3, 0],
    [null, 0, 5],
    [null, 0, 0],
  ]);
  expect((await check(paths[0], "# mine\nchekcs = []")).problem).toMatchObject({
    line: 2,
    message: "chekcs: no such setting",
  });
  expect((await check(paths[2], "steps:\n  - id: a\n    prompt: hi\n    agent: nobody")).problem.line).toBe(4);
});

test("a file that could never run has a fault, and a deletion neither breaks nor haunts another file", async ({
  world,
}) => {
  const { check, save, call, cwd } = await editorFor(world);
  const schedule = ".giga/schedules/a.yaml";
  const workflow = ".giga/workflows/ship.yaml";
  const shipping = await save(workflow, "inputs: { what: }\nsteps: [{ id: a, run: make }]", null);
  const faults = [
    [schedule, "every: 1h\nworkflow: ship", "2 workflow: ship needs the input what."],
    [schedule, "prompt: hi\nat: 2001-01-01T09:00", "2 at: has already passed"],
    [schedule, "prompt: hi\nat: 2999-02-30T09:00", "2 at: must be"],
    [schedule, "prompt: hi\ncron: 0 9 30 2 *", "2 cron: "],
    [".giga/agents/a.yaml", "mode: read\nharness: nobody", "2 harness: there is no agent named nobody"],
    [".giga/agents/a.yaml", "on_limit: wiat", "1 on_limit: there is no agent named wiat"],
    [".giga/agents/a.yaml", "provider: none", "1 provider: there is no provider named none"],
    [".giga/agents/a.yaml", "mcp:\n  - gigaloom\n  - docs", "3 mcp.1: there is no MCP server named docs"],
    [".giga/config.toml", '# mine\nagent = "nobody"', "2 agent: there is no agent named nobody"],
    [".giga/agents/a.yaml", "skills:\n  - mine\n  - none", "3 skills.1: there is no skill named none"],
    [
      ".giga/config.toml",
      '[presets.a]\nagent = "echo"\n[presets.b]\nagent = "nobody"',
      "4 presets.b.agent: there is no",
    ],
    [".giga/config.toml", '[presets.a]\nskills = ["mine"]\nmcp = ["docs"]', "3 presets.a.mcp.0: there is no MCP"],
  ];
  world.repo.write(".agents/skills/mine/SKILL.md", "---\nname: mine\ndescription: Mine\n---\nDo it.\n");
  for (const [path, text, expected] of faults) {
    const { line, message } = (await check(path, text)).problem;
    expect(`${line} ${message}`).toContain(expected);
  }

  const text = "every: 9h\nworkflow: ship\ninputs: { what: all }";
  const remove = ({ path, digest }) => call("DELETE /api/project/file", { query: { cwd, path, expect: digest } });
  const first = await save(schedule, text, null);
  expect((await check(workflow, shipping.text)).warnings).toEqual([]);
  expect(await check(workflow, shipping.text.replace("what:", "what: , where:"))).toMatchObject({
    problem: null,
    warnings: [{ message: "The schedule a would not start: ship needs the input where." }],
  });
  await call("PATCH /api/schedules/{id}", { id: "a", body: { cwd, paused: true } });
  await expect(remove(shipping)).rejects.toThrow(schedule);
  await save(workflow, shipping.text.replace("what:", "what: , where:"), shipping.digest);
  const [{ error }] = (await call("GET /api/schedules", { query: { cwd } })).items;
  expect(error.message).toContain("ship needs the input where.");
  const agent = await save(".giga/agents/mine.yaml", "mode: read", null);
  await save(".giga/config.toml", '[presets.a]\nagent = "mine"', null);
  await expect(remove(agent)).rejects.toThrow(".giga/config.toml");
  const rewritten = await save(schedule, "every: 8h\nprompt: hi", first.digest);
  expect((await call("GET /api/schedules", { query: { cwd } })).items).toMatchObject([{ paused: true }]);
  await remove(rewritten);
  await save(schedule, "every: 8h\nprompt: hi", null);
  expect((await call("GET /api/schedules", { query: { cwd } })).items).toMatchObject([{ paused: false }]);
});

test("a save keeps the file's style, trusts only the user's own file, and overwrites no other change", async ({
  world,
  repo,
}) => {
  const theirs = ".giga/workflows/theirs.yaml";
  const mine = ".giga/workflows/mine.yaml";
  repo.write(theirs, "\ufeff# why\r\nsteps: [{ id: a, run: make }]\r\n");
  const { read, save, waiting } = await editorFor(world);
  const { text, digest } = await read(theirs);

  await save(theirs, `${text}# more\n`, digest);
  await save(mine, text, null);

  expect(repo.read(theirs)).toBe("\ufeff# why\r\nsteps: [{ id: a, run: make }]\r\n# more\r\n");
  expect(await waiting()).toEqual([theirs]);
  await expect(save(theirs, text, digest)).rejects.toMatchObject({ code: "stale_review" });
  await expect(save(mine, text, null)).rejects.toMatchObject({ code: "stale_review" });
  await expect(save(".giga/agents/a.yaml", "mode: loud", null)).rejects.toMatchObject({ code: "invalid_config" });
  await expect(read(".giga/agents/../../notes.md")).rejects.toMatchObject({ code: "invalid_input" });
  symlinkSync(world.home, join(repo.path, ".giga/evals"));
  await expect(read(".giga/evals/a.yaml")).rejects.toMatchObject({ code: "forbidden" });
});
