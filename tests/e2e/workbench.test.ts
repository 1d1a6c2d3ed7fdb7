import { expect } from "vitest";
import { test } from "../support/browser-fixtures.ts";

test("the main job with a real agent: prompt, approve, comment, follow up, apply, undo", async ({
  cockpit,
  repo,
  world,
}) => {
  const { page, button, send, see } = await cockpit();
  await page.getByLabel("Agent", { exact: true }).selectOption("claude");

  await send("Add a file\n@shell echo new > added.txt\n@say **finished**");
  await see("Run this command?");
  await button("Allow").click();
  await page.locator("strong", { hasText: "finished" }).waitFor();
  await page.getByTitle("Comment on this line").click();
  await page.keyboard.type("say more here");
  await page.keyboard.press("Enter");
  await send("@say noted");
  await page.locator(".prose", { hasText: "noted" }).waitFor();
  expect(JSON.stringify(world.model.requests.at(-1))).toContain("added.txt:1\\n> new\\nsay more here");
  expect(repo.has("added.txt")).toBe(false);

  await button("Apply").click();
  await see("Applied 1 file");
  expect(repo.read("added.txt")).toBe("new\n");
  await button("Undo").click();
  await see("taken back out");
  expect(repo.has("added.txt")).toBe(false);
});

test("a reload in mid-stream loses and repeats nothing, and keeps what was typed", async ({ cockpit, giga }) => {
  const run = await giga.detach("test", "@stream 300 10\n@shell true");
  const { page, box, button, see } = await cockpit({ id: run.id });
  await see("chunk 1 ");
  await box.fill("half a thought");
  await box.fill(`half a thought\nghp_${"a".repeat(36)}`);

  await page.reload();

  await see("Run this command?");
  const whole = Array.from({ length: 300 }, (_, index) => `chunk ${index + 1}`).join(" ");
  await expect.poll(async () => (await page.locator(".prose").allInnerTexts()).join("").trim()).toBe(whole);
  expect(await box.inputValue()).toBe("half a thought");

  const reason = page.getByRole("group").getByRole("textbox");
  await reason.fill("not that one");
  await page.reload();
  expect(await reason.inputValue()).toBe("not that one");
  await button("Deny").click();
  await expect.poll(() => page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("not that one");
});

test("a tab outlives the service: it says so, keeps a failed message, and shows the true status", async ({
  cockpit,
  giga,
}) => {
  const run = await giga.detach("test", "@say begun\n@hang");
  const { page, box, see } = await cockpit({ id: run.id });
  await page.locator(".prose", { hasText: "begun" }).waitFor();

  await giga.kill();
  await see("Reconnecting");
  await box.fill("@say again");
  await box.press("Enter");
  await see("The service did not answer.");
  await giga.json(["service", "start"]);

  await see("The run was interrupted");
  await box.press("Enter");
  await page.locator(".prose", { hasText: "again" }).waitFor();
});

test("while the agent works, Enter queues, the queue is editable, and Stop ends the turn", async ({
  cockpit,
  giga,
}) => {
  const run = await giga.detach("test", "@hang");
  const { page, button, send, see } = await cockpit({ id: run.id });
  await button("Stop").waitFor();

  await send("@say first draft");
  await button("Edit").click();
  await page.getByRole("dialog").getByLabel("Message").fill("@say second draft");
  await button("Save").click();
  await button("Stop").click();

  await see("Stopped");
  await page.locator(".prose", { hasText: "second draft" }).waitFor();
  await send("@say begun\n@hang");
  await page.locator(".prose", { hasText: "begun" }).waitFor();
  await send("@say steered", "Control+Enter");
  await page.locator(".prose", { hasText: "steered" }).waitFor();
  expect((await giga.json(["ps", "--all"])).items).toHaveLength(3);
});

test("markup in a prompt, answer, title or file name stays text, and loads nothing", async ({
  cockpit,
  giga,
  world,
}) => {
  const markup = "<img src=x onerror=alert(1)><b>bold</b>";
  const prompt = `${markup}\n@sneak echo '<b>in</b>' > '<b>name.txt'\n@say ${markup} [link](javascript:alert(1)) ![pixel](${world.model.url}/pixel.png)`;
  const run = await giga.run("test", prompt);

  const { page, see } = await cockpit({ id: run.id });
  await see("<b>in</b>");

  expect(await page.locator(".prose").innerText()).toContain(`${markup} link pixel`);
  expect(await page.getByRole("heading", { level: 1 }).innerText()).toBe(markup);
  expect(await page.locator("main :is(b, img, a[href^=javascript])").count()).toBe(0);
  expect(world.model.requests).toEqual([]);
});

test("Enter that ends an IME composition does not send, and shortcuts work on a Cyrillic layout", async ({
  cockpit,
  giga,
}) => {
  const run = await giga.run("echo", "hello");
  const { page, box, see } = await cockpit({ id: run.id });
  await box.fill("にほん");

  await box.dispatchEvent("keydown", { key: "Enter", code: "Enter", isComposing: true, bubbles: true });
  await page.locator("body").dispatchEvent("keydown", { key: "л", code: "KeyK", ctrlKey: true, bubbles: true });
  await page.getByRole("combobox", { name: "Command palette" }).fill("inbox");
  await page.keyboard.press("Enter");
  await see("Nothing needs you");
  await page.locator("body").dispatchEvent("keydown", { key: "к", code: "KeyR", bubbles: true });

  await page.getByRole("heading", { name: "Runs" }).waitFor();
  expect((await giga.json(["ps", "--all"])).items).toHaveLength(1);
});

test("a viewed file collapses, and opens again once it has changed", async ({ cockpit, giga }) => {
  const run = await giga.run("test", "@sneak echo alpha > a.txt");
  const { page, see } = await cockpit({ id: run.id });
  const line = page.getByRole("region", { name: "Diff" }).getByText("alpha");
  await line.waitFor();

  await page.getByLabel("Viewed").check();
  await line.waitFor({ state: "detached" });
  await giga.run("test", "@sneak echo beta >> a.txt", "--continue");

  await see("Changed since viewed");
  await line.waitFor();
  expect(await page.getByLabel("Viewed").isChecked()).toBe(false);
});

test("apply refuses a change that differs from the one on screen", async ({ cockpit, giga, repo, world }) => {
  const run = await giga.run("test", "@sneak echo seen > a.txt");
  const { button, see } = await cockpit({ id: run.id });
  await button("Apply").waitFor();

  world.worktreeOf(run).write("a.txt", "unseen\n");
  await button("Apply").click();

  await see("It changed after you looked");
  expect(repo.has("a.txt")).toBe(false);
});

test("the composer completes files and the agent's own commands, and Codex compacts", async ({ cockpit, giga }) => {
  const run = await giga.run("codex", "hello");
  const { page, box } = await cockpit({ id: run.id });

  await box.pressSequentially("see @ntmd");
  await page.getByRole("option", { name: "@notes.md" }).click();
  expect(await box.inputValue()).toBe("see @notes.md ");
  await box.fill("/comp");
  await page.getByRole("option", { name: "/compact" }).waitFor();
  await box.press("Enter");
  await box.press("Enter");

  await expect.poll(async () => (await giga.json(["show"])).prompt).toBe("/compact");
  expect((await giga.json(["wait"])).status).toBe("succeeded");
});

test("a long history is paged in as the reader scrolls up, and sending returns to its end", async ({
  cockpit,
  giga,
}) => {
  const steps = Array.from({ length: 300 }, (_, index) => `@say step ${index}.\n@think so`);
  const run = await giga.run("test", `Many steps\n${steps.join("\n")}`);
  const { page, send } = await cockpit({ id: run.id });
  await page.locator(".prose", { hasText: "step 299." }).waitFor();
  expect(await page.locator(".prose").count()).toBeLessThan(60);

  await page.getByRole("region", { name: "Conversation" }).hover();
  await expect
    .poll(() => page.mouse.wheel(0, -4000).then(() => page.locator(".prose", { hasText: "step 0." }).count()))
    .toBe(1);

  await send("@say the end.");
  await page.locator(".prose", { hasText: /^the end\.$/ }).waitFor();
});
