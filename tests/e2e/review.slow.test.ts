import { expect } from "vitest";
import { test } from "../support/browser-fixtures.ts";

const LINES = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\n`).join("");

test("a hunk and a file are dropped and put back, and the list shows what became of the change", async ({
  cockpit,
  giga,
  repo,
  world,
}) => {
  repo.commit({ "long.txt": LINES });
  const run = await giga.run("test", "Edit\n@sneak sed -i '1s/.*/top/;30s/.*/end/' long.txt; ln -s long.txt link");
  const worktree = world.worktreeOf(run);
  const { page, button, see } = await cockpit({ id: run.id });
  const inList = (state) =>
    page.getByRole("region", { name: "Navigation" }).getByText(state, { exact: true }).waitFor();
  await inList("reviewed");

  await button("Drop the change to link").click();
  await expect.poll(() => worktree.has("link")).toBe(false);
  await button("Undo").click();
  await button("Drop the change to link").waitFor();
  await see("line 30");
  await button("Drop this hunk").last().click();
  await page.getByText("end", { exact: true }).waitFor({ state: "detached" });
  await inList("reviewed");
  await button("Apply").click();

  await inList("applied");
  expect([repo.read("long.txt"), repo.has("link")]).toEqual([LINES.replace("line 1", "top"), true]);
});

test("with one turn on the screen, Apply names the files of the others and asks", async ({ cockpit, giga, repo }) => {
  await giga.run("test", "@sneak echo one > first.txt");
  const run = await giga.run("test", "@sneak echo two > second.txt", "--continue");
  const { page, go, button, see } = await cockpit();
  const dialog = page.getByRole("dialog");
  await go(`/sessions/${run.sessionId}?tab=changes&scope=turn`);
  await see(/^two$/);

  await button("Apply").click();

  await dialog.getByText("first.txt").waitFor();
  expect([await dialog.getByText("second.txt").count(), repo.has("second.txt")]).toEqual([0, false]);
  await button("Apply all 2 files").click();
  await expect.poll(() => repo.has("first.txt")).toBe(true);
});

test("a file that is cut short counts as reviewed only once it is ticked", async ({ cockpit, giga }) => {
  const run = await giga.run("test", "@sneak head -c 20000 /dev/zero | tr '\\0' x > long.txt; echo a > short.txt");
  const { page, see } = await cockpit({ id: run.id });
  const reviews = async () => (await giga.json(["diff", "--stat"])).files.map(({ review }) => review);

  await see("The rest is too long to show");
  await expect.poll(reviews).toEqual(["unseen", "reviewed"]);

  await page.getByRole("checkbox", { name: "Viewed" }).first().click();
  await expect.poll(reviews).toEqual(["reviewed", "reviewed"]);
});
