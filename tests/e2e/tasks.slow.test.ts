import { expect } from "vitest";
import { seriousViolations, twoFrames } from "../support/browser.ts";
import { test } from "../support/browser-fixtures.ts";
import { filesOn, listTasks, saying, statuses, whenTasksAre } from "../support/tasks.ts";

const LIST = `- [ ] Add a (id: a)
  @sneak echo apple > a.txt
- [ ] Add b (id: b)
  @sneak echo berry > b.txt
- [ ] Add c (id: c)
  @sneak echo cherry > c.txt
`;

test("a backlog is written and started in the browser, and then reviewed from the keyboard", async ({
  cockpit,
  giga,
  world,
}) => {
  const { page, button, see } = await cockpit();
  const dialog = page.getByRole("dialog");
  const pane = page.getByRole("region", { name: "Task", exact: true });
  const confirm = async (name) => {
    await dialog.getByRole("button", { name, exact: true }).click();
    await dialog.waitFor({ state: "detached" });
  };
  await page.getByRole("link", { name: "Tasks" }).click();
  await button("More for the backlog").click();
  await page.getByRole("menuitem", { name: "Import a list" }).click();
  await dialog.getByLabel("Paste the list").fill(LIST);
  await button("Show how it is read").click();
  await see("3 tasks are read from unticked items.");
  await confirm("Add");
  await button("Start").click();
  await dialog.getByRole("combobox", { name: "Agent" }).selectOption("test");
  await dialog.getByLabel("Checks to run").fill("true");
  await confirm("Start");
  await see("and ended after");

  await page.keyboard.press("j");
  await pane.getByText("apple", { exact: true }).waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await page.keyboard.press("y");
  await pane.getByText("berry", { exact: true }).waitFor();
  await page.keyboard.press("x");
  await pane.getByText("cherry", { exact: true }).waitFor();
  await page.keyboard.press("f");
  await dialog.getByRole("textbox").fill("@sneak echo citrus > c.txt");
  await confirm("Redo");
  await pane.waitFor({ state: "detached" });
  await whenTasksAre(world, { a: "accepted", b: "dropped", c: "staged" });
  await page.getByRole("link", { name: /^Add c c staged/ }).waitFor();
  await page.keyboard.press("j");
  await pane.getByText("citrus", { exact: true }).waitFor();

  const tasks = await listTasks(world);
  expect(statuses(tasks)).toEqual({ a: "accepted", b: "dropped", c: "staged" });
  expect(filesOn(world, "main")).toEqual(["a.txt", "notes.md"]);
  const [landing] = (await giga.json(["landing", "list"])).items.filter(({ onto }) => onto === "main");
  expect(landing.reviewed).toBe(true);
  await page.keyboard.press("Escape");
  await button("Report").click();
  await see("Staged on giga/next");
  expect(await seriousViolations(page)).toEqual([]);

  // The drop rebuilt the staging branch, which is no row of its own.
  await button("Queue").click();
  const labels = () => page.locator("main li > div:first-child > :first-child").allInnerTexts();
  await expect.poll(async () => (await labels()).sort()).toEqual(["landed", ...Array(4).fill("staged")]);
  expect((await giga.json(["landing", "list"])).items.length).toBeGreaterThan(5);

  // The tests with a forge show that the service counts repairs, so here its reply is only given a pull request.
  const checks = [{ name: "unit", status: "failed", url: null }];
  const pullRequest = { url: "http://127.0.0.1/pulls/7", state: "OPEN", checks, isFollowed: true, repairs: 2 };
  await page.route("**/api/tasks/c?*", async (route) => {
    const task = await (await route.fetch()).json();
    await route.fulfill({ json: { ...task, pullRequest } });
  });
  await button("Report").click();
  await page.keyboard.press("j");
  await pane.getByText("citrus", { exact: true }).waitFor();
  await pane.getByText("Followed. Repairs pushed: 2").waitFor();
  await pane.getByRole("listitem").filter({ hasText: "unit" }).getByText("failed").waitFor();
  await page.unrouteAll({ behavior: "wait" });
  await page.keyboard.press("x");
  await page.getByText("Dropped c.").locator("../..").getByRole("button", { name: "Undo" }).click();
  await expect.poll(async () => (await listTasks(world)).items[2]).toMatchObject({ status: "staged", decision: null });
  expect(world.repo.git("show", "giga/next:c.txt")).toBe("citrus");

  // J is this page's key also while it loads, and does not open a session.
  await page.route("**/api/backlog/report*", () => {});
  await page.reload();
  await page.getByRole("region", { name: "Sessions" }).getByRole("link").first().waitFor();
  await page.keyboard.press("j");
  await twoFrames(page);
  expect(new URL(page.url()).pathname).toBe("/tasks");
});

test("a goal becomes a plan in the browser, which is edited and approved", async ({ cockpit, world }) => {
  const { page, button, see } = await cockpit();
  const dialog = page.getByRole("dialog");
  const confirm = async (name) => {
    await dialog.getByRole("button", { name, exact: true }).click();
    await dialog.waitFor({ state: "detached" });
  };
  const tasks = [
    { id: "a", prompt: "Add a", checks: "test -e notes.md" },
    { id: "b", prompt: "Add b", after: "a" },
    { id: "c", prompt: "Add c", after: "a" },
  ];
  await page.getByRole("link", { name: "Tasks" }).click();
  await page.getByRole("button", { name: "Plan", exact: true }).click();
  await dialog.getByLabel("What do you want?").fill(saying({ questions: ["Which letters?"] }));
  await dialog.getByRole("combobox", { name: "Agent" }).selectOption("test");
  await confirm("Plan");
  await button("Answer").click();
  await dialog.getByLabel("Which letters?").fill(saying({ tasks }));
  await confirm("Answer");

  await see("Passes already");
  const order = page.getByRole("region", { name: "The order of the tasks" });
  await order.waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await page.setViewportSize({ width: 390, height: 800 });
  await expect.poll(() => order.evaluate((graph) => graph.scrollWidth - graph.clientWidth)).toBe(0);
  await button("Edit: a").click();
  await dialog.getByLabel("Its own checks").fill("test -e a.txt");
  await confirm("Save");
  await button("Drop: c").click();
  await confirm("Drop");
  await page.getByRole("button", { name: "Drop: c" }).waitFor({ state: "detached" });
  await button("Approve all").click();

  await whenTasksAre(world, { a: "todo", b: "todo", c: "dropped" });
  expect((await world.giga.json(["task", "show", "a"])).settings.checks).toEqual(["test -e a.txt"]);
});
