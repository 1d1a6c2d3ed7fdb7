// A second action during the first: while a file reloads, while a reply is slow, and from another tab.
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { deferred } from "../../src/core/concurrency.ts";
import { twoFrames } from "../support/browser.ts";
import { test } from "../support/browser-fixtures.ts";
import { addTasks, TEST_AGENT_FLAGS, whenTasksAre } from "../support/tasks.ts";

const LINES = Array.from({ length: 1200 }, (_, index) => `line ${index + 1}\n`).join("");

/** Keeps the next such request from the service until it is let go. */
async function holdBack(page: Page, url: RegExp, method = "GET") {
  const [arrived, released] = [deferred(), deferred()];
  await page.route(url, async (route) => {
    if (route.request().method() !== method) return route.fallback();
    arrived.resolve();
    await released.promise;
    await route.fallback();
  });
  return { arrived: arrived.promise, release: released.resolve };
}

test("a drop shows no other file, and comments follow their lines through two tabs and a slow send", async ({
  cockpit,
  giga,
  repo,
}) => {
  repo.commit({ "a.txt": LINES });
  const run = await giga.run(
    "test",
    "@sneak sed -i '1s/.*/one\\ntwo\\nthree/;20~20s/$/ edited/' a.txt; echo z > z.txt",
  );
  const { page, box, see } = await cockpit({ id: run.id });
  const other = await cockpit({ id: run.id });
  const reviews = async () => (await giga.json(["diff", "--stat"])).files.map(({ review }) => review);
  async function comment(tab: Page, hunks: number, text: string): Promise<void> {
    for (const key of [...Array(hunks).fill("l"), "ArrowDown", "m"]) await tab.keyboard.press(key);
    await tab.keyboard.type(`${text}\n`);
  }
  await Promise.all([see("line 20 edited"), other.see("line 20 edited")]);
  await comment(page, 2, "from here");
  await comment(other.page, 3, "from there");
  await see("a.txt: from there");
  await giga.json(["comment", "add", "a.txt:82", "from a", "terminal"]);
  await see("a.txt: from a terminal");

  const reload = await holdBack(page, /diff\/file.*a\.txt/);
  await page.getByRole("region", { name: "Diff" }).evaluate((diff) => diff.scrollTo(0, 0));
  await page.locator("[data-row='1']").getByRole("button").click();
  await reload.arrived;
  await page.getByRole("region", { name: "Diff" }).evaluate((diff) => diff.scrollTo(0, 4500));
  await twoFrames(page);
  expect(await page.getByRole("heading", { name: "z.txt" }).count()).toBe(0);
  reload.release();
  await page.getByRole("region", { name: "Diff" }).evaluate((diff) => diff.scrollTo(0, 0));
  await page.getByText("three", { exact: true }).waitFor({ state: "detached" });
  expect(await reviews()).toEqual(["unseen", "unseen"]);

  const sending = await holdBack(page, /api\/runs$/, "POST");
  await box.fill("@say noted");
  await box.press("Enter");
  await sending.arrived;
  await page.getByTitle("Comment on this line").filter({ hasText: "line 60 edited" }).click();
  await page.keyboard.type("begun dur");
  sending.release();
  await page.locator(".prose", { hasText: "noted" }).waitFor();
  await page.keyboard.type("ing the send\n");

  await other.see("a.txt: begun during the send");
  await other.page.getByText("from here", { exact: true }).waitFor({ state: "detached" });
  expect((await giga.json(["show"])).prompt).toBe(
    "@say noted\n\nReview comments:\n\na.txt:20\n> line 20 edited\nfrom here\n\na.txt:40\n> line 40 edited\nfrom there\n\na.txt:80\n> line 80 edited\nfrom a terminal",
  );
  expect((await giga.failing.json(["comment", "add", "z.txt:2", "?"])).error.code).toBe("not_found");
  await giga.json(["comment", "add", "./z.txt:1", "never mind"]);
  await giga.json(["comment", "remove", "z.txt:1"]);
  await giga.json(["comment", "send", "@say again"]);
  expect((await giga.json(["comment"])).items).toEqual([]);
  expect((await giga.json(["ps", "--search", "begun during"])).items).toMatchObject([
    { prompt: "@say again\n\nReview comments:\n\na.txt:60\n> line 60 edited\nbegun during the send" },
  ]);
});

test("a diff that failed loads on Refresh, a late steer becomes a turn, and Undo brings an attachment back", async ({
  cockpit,
  giga,
}) => {
  await giga.run("test", "@sneak echo alpha > a.txt");
  const run = await giga.detach("test", "@hang", "--continue");
  const { page, go, box, button, see, send } = await cockpit();
  await page.route(/diff\/file/, (route) => route.abort());
  await go(`/sessions/${run.sessionId}`);
  await see("The service did not answer.");
  await page.unrouteAll();
  await button("Refresh").click();
  await page.getByRole("region", { name: "Diff" }).getByText("alpha").waitFor();

  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "plan.txt", mimeType: "text/plain", buffer: Buffer.from("a") });
  await see("plan.txt");
  await send("with a file");
  await page.getByRole("listitem").getByRole("button", { name: "Remove" }).click();
  await button("Undo").click();
  await see("plan.txt");
  await button("Remove").click();

  const steering = await holdBack(page, /steer$/, "POST");
  await box.fill("@say just too late");
  await box.press("Control+Enter");
  await steering.arrived;
  await giga.json(["cancel", run.id]);
  steering.release();
  await page.locator(".prose", { hasText: "just too late" }).waitFor();
});

test("Start after Stop keeps the agent, the check and the limits, and neither a click outside nor Escape loses text", async ({
  cockpit,
  giga,
  world,
}) => {
  await addTasks(world, { a: "@hang" });
  await giga.json(["task", "start", ...TEST_AGENT_FLAGS, "--check", "test -e a", "--timeout", "900", "--detach"]);
  const { page, go, button, see } = await cockpit();
  const dialog = page.getByRole("dialog");
  const options = async () => (await giga.json(["task", "report"])).lastStart.options;
  await whenTasksAre(world, { a: "running" });
  await go("/tasks");
  await button("Stop").click();
  await see(/was stopped after .* 1 task is not finished/);

  await page.keyboard.press("s");
  expect(await dialog.getByLabel("Checks to run").inputValue()).toBe("test -e a");
  await dialog.getByText("More settings").click();
  await dialog.getByLabel("dollars").fill("2.5");
  await dialog.getByLabel("hours").fill("0.5");
  await page.mouse.click(5, 5);
  await dialog.getByLabel("hours").press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  await page.keyboard.press("s");
  await see("This is what you typed last time.");
  await dialog.getByRole("button", { name: "Start", exact: true }).click();
  await button("Stop").click();
  await button("Start").waitFor();
  await giga.json(["task", "start", "--detach"]);

  const settings = { agent: "test", checks: ["test -e a"], timeoutSeconds: 900 };
  await expect.poll(async () => (await giga.json(["task", "report"])).isRunning).toBe(true);
  expect(await options()).toMatchObject({ maxCostUsd: 2.5, until: expect.any(String), settings });
});
