import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { addTasks, filesOn, listTasks, TEST_AGENT_FLAGS } from "../support/tasks.ts";

test("decisions outlast a crash, and one that comes to nothing says why and takes no other with it", async ({
  giga,
  repo,
  world,
}) => {
  const [gate, reached] = [join(world.root, "gate"), join(world.root, "reached")];
  const wait = `while test -e ${gate}; do touch ${reached}; sleep 0.05; done`;
  await addTasks(world, { a: "touch a", "b:a": "touch b", c: "touch c", held: "@sneak touch held\n@say BLOCKED: why" });
  await giga.failing.json(["task", "start", ...TEST_AGENT_FLAGS, "--check", `${wait}; test ! -e rival -o ! -e a`]);
  repo.commit({ rival: "" });
  const { call } = await giga.api();
  const accept = (id, more = {}) =>
    call("POST /api/backlog/decide", { body: { cwd: repo.path, kind: "accept", tasks: [id], ...more } });
  const decisions = async () => (await listTasks(world)).items.map(({ decision }) => decision);

  await expect(accept("b")).rejects.toMatchObject({ code: "confirmation_required" });
  await expect(accept("c", { expect: "another diff" })).rejects.toMatchObject({ code: "stale_review" });
  writeFileSync(gate, "");
  await accept("c");
  await expect.poll(() => existsSync(reached)).toBe(true);
  for (const id of ["a", "b"]) await accept(id);
  await accept("held", { confirmed: true });
  const { workspace } = await giga.json(["session", "show", (await listTasks(world)).items[3].sessionId]);
  await giga.kill();
  writeFileSync(join(workspace.path, "unseen"), "");
  rmSync(gate);

  await expect
    .poll(async () => (await decisions()).some((one) => one?.error === null), { timeout: 60_000 })
    .toBe(false);
  const [a, b, c, held] = (await listTasks(world)).items;
  expect([a.decision?.error?.code, b.decision?.error?.message, c.status, held.decision?.error?.code]).toEqual([
    "check_failed",
    expect.stringContaining("comes after a"),
    "accepted",
    "stale_review",
  ]);
  expect(filesOn(world, "main")).toEqual(["c", "notes.md", "rival"]);

  await giga.json(["comment", "add", "notes.md:1", "Why not?", "--session", held.sessionId]);
  await giga.json(["task", "redo", "held", "--detach"]);
  await expect
    .poll(async () => (await giga.json(["show", held.sessionId])).prompt)
    .toMatch(/notes\.md:1\n> .*\nWhy not\?/);
});
