import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { addTasks, filesOn, listTasks, TEST_AGENT_FLAGS } from "../support/tasks.ts";

test("a decision that comes to nothing says why, and takes neither its follower nor its neighbour with it", async ({
  giga,
  repo,
  world,
}) => {
  await addTasks(world, { a: "touch a", "b:a": "touch b", c: "touch c" });
  await giga.json(["task", "start", ...TEST_AGENT_FLAGS, "--check", "test ! -e rival -o ! -e a"]);
  repo.commit({ rival: "" });
  const { call } = await giga.api();
  const accept = (id, more = {}) =>
    call("POST /api/backlog/decide", { body: { cwd: repo.path, kind: "accept", tasks: [id], ...more } });
  const decisions = async () => (await listTasks(world)).items.map(({ decision }) => decision);

  await expect(accept("b")).rejects.toMatchObject({ code: "confirmation_required" });
  await expect(accept("c", { expect: "another diff" })).rejects.toMatchObject({ code: "stale_review" });
  for (const id of ["a", "b", "c"]) await accept(id);

  await expect
    .poll(async () => (await decisions()).some((one) => one?.error === null), { timeout: 60_000 })
    .toBe(false);
  const [a, b, c] = (await listTasks(world)).items;
  expect([a.decision?.error?.code, b.decision?.error?.message, c.status]).toEqual([
    "check_failed",
    expect.stringContaining("comes after a"),
    "accepted",
  ]);
  expect(filesOn(world, "main")).toEqual(["c", "notes.md", "rival"]);
});
