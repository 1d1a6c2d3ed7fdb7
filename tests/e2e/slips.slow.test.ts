import { basename, join } from "node:path";
import { expect } from "vitest";
import { define } from "../support/automation.ts";
import { seriousViolations } from "../support/browser.ts";
import { test } from "../support/browser-fixtures.ts";
import { createRepository } from "../support/repository.ts";

test("a double click allows one command, and the keyboard allows the next", async ({ cockpit, giga }) => {
  const runs = [await giga.detach("test", "@shell echo one"), await giga.detach("test", "@shell echo two")];
  const { page, go, button } = await cockpit();
  await go("/inbox");
  await expect.poll(() => button("Allow").count()).toBe(2);
  const { x, y } = await button("Allow").first().boundingBox();

  await page.mouse.click(x + 5, y + 5);
  await expect.poll(() => button("Allow").count()).toBe(1);
  await expect.poll(() => button("Allow").isEnabled()).toBe(true);
  await button("Allow").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  expect((await giga.json(["inbox"])).items).toHaveLength(1);

  await page.keyboard.press("Control+Shift+Enter");
  for (const run of runs) await giga.wait(run);
});

test("a first message whose reply is lost starts one session, and the next letters are text", async ({
  cockpit,
  giga,
}) => {
  const { page, box, see } = await cockpit();
  await page.getByLabel("Agent", { exact: true }).selectOption("test");
  const loseReply = (route) => route.fetch().then(() => route.abort());
  await page.route("**/api/runs", loseReply, { times: 1 });
  await box.fill("@sneak echo new > added.txt");
  await box.press("Enter");
  await see("The service did not answer.");

  await box.press("Enter");
  await page.getByTitle("Comment on this line").waitFor();
  await page.keyboard.type("pe");
  await page.getByTitle("Comment on this line").click();
  await page.keyboard.type("why?\n");
  await page.keyboard.press("3");
  await page.waitForURL(/tab=checks/);

  expect(await box.inputValue()).toBe("pe");
  expect((await giga.json(["session", "list"])).items).toMatchObject([{ pinned: false, archived: false }]);
});

test("a steer is sent once, a message with other settings waits its turn, and a late edit is kept", async ({
  cockpit,
  giga,
  world,
}) => {
  const run = await giga.detach("test", `@say begun\n@await ${world.root}/go`);
  const { page, box, send, see, button } = await cockpit({ id: run.id });
  await button("Stop").waitFor();
  await page.route("**/steer", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await box.fill("go left");
  await box.press("Control+Enter");
  await see("The service did not answer.");
  await send("go left", "Control+Enter");
  await giga.json(["cancel", run.id]);
  const next = await giga.detach("test", "@say again\n@hang", "--continue");
  await page.locator(".prose", { hasText: "again" }).waitFor();

  await send("see @notes.md", "Control+Enter");
  await button("Remove").click();
  await see("taken out of the queue");
  await page.getByLabel("Mode", { exact: true }).selectOption("read");
  await send("only look", "Control+Enter");
  await button("Edit").click();
  await page.getByRole("dialog").getByRole("textbox").fill("only look, twice");
  await giga.json(["cancel", next.id]);
  await expect.poll(async () => (await giga.json(["ps"])).items).toEqual([]);
  await button("Save").click();

  await expect.poll(() => box.inputValue()).toBe("only look, twice");
  expect((await giga.events(run.sessionId)).filter(({ type }) => type === "run.steered")).toHaveLength(1);
  expect(await giga.json(["show", run.sessionId])).toMatchObject({ prompt: "only look", settings: { mode: "read" } });
});

test("a form replaces nothing and writes only its own fields, and a removal asks first", async ({ cockpit, giga }) => {
  await giga.json(["provider", "add", "ollama", "--model", "small"]);
  await giga.json(["rule", "add", "deny", "command", "rm *"]);
  const { page, go, button, see } = await cockpit();
  const stored = () => page.evaluate(() => JSON.stringify([sessionStorage, localStorage]));

  await go("/settings?section=models");
  await button("Add a provider").click();
  await page.getByPlaceholder("work").fill("ollama");
  await page.getByPlaceholder("OPENAI_API_KEY").fill("MY_KEY");
  await button("Add").click();
  await see("The name ollama is taken.");
  await button("Cancel").click();
  await button("Add a provider").click();
  const typed = () => Promise.all(["work", "OPENAI_API_KEY"].map((hint) => page.getByPlaceholder(hint).inputValue()));
  await page.keyboard.type("2");
  expect(await typed()).toEqual(["ollama2", ""]);
  await page.getByPlaceholder("OPENAI_API_KEY").fill("hunter2");
  await page.locator("[name=baseUrl]").fill("http://me:hunter2@127.0.0.1/v1");
  await page.reload();
  await button("Add a provider").click();
  expect(await typed()).toEqual(["ollama2", ""]);
  expect(await stored()).not.toContain("hunter2");
  await button("Start over").click();
  expect(await typed()).toEqual(["", ""]);
  await button("Cancel").click();
  await button("Edit").click();
  await giga.json(["provider", "add", "ollama", "--model", "large"]);
  await page.getByText("More settings").click();
  await page.getByLabel("Requests at once").fill("8");
  expect(await stored()).toContain("concurrency");
  await button("Save").click();
  await expect.poll(stored).not.toContain("concurrency");
  await expect
    .poll(async () => (await giga.json(["provider", "list"])).items)
    .toMatchObject([{ model: "large", concurrency: 8 }]);

  await go("/settings?section=permissions");
  await button("Remove").click();
  await see("It stops holding at once");
  expect((await giga.json(["rule", "list"])).items).toHaveLength(1);
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect.poll(async () => (await giga.json(["rule", "list"])).items).toEqual([]);
});

test("the inspector follows a rewind and an edit in the terminal, and a tab follows a new sign-in", async ({
  cockpit,
  giga,
  world,
}) => {
  const first = await giga.run("test", "@sneak echo a > first.txt");
  await giga.run("test", "@sneak echo b > second.txt", "--continue");
  const { page, go, button, see } = await cockpit({ id: first.id });
  const files = () => page.getByRole("heading", { level: 3 }).allInnerTexts();
  await go(`/sessions/${first.sessionId}?tab=changes&scope=turn`);
  await button("Terminal").click();
  await expect.poll(files).toEqual(["second.txt"]);
  await giga.json(["rewind", first.id, "--yes"]);
  await expect.poll(files).toEqual(["first.txt"]);

  await button("Changes").click();
  await button("New shell").click();
  await see(/^[#$]\s*$/);
  await page.keyboard.type("rm first.txt\n");
  await expect.poll(() => button("Apply").isDisabled()).toBe(true);
  expect([await files(), world.worktreeOf(first).has("first.txt")]).toEqual([[], false]);
  await button("Files").click();
  await button("notes.md").waitFor();
  await page.locator(".xterm").click();
  await page.keyboard.type("touch later.txt\n");
  await button("later.txt").waitFor();

  await giga.json(["ui", "--sign-out"]);
  await see("This browser is not signed in");
  await (await page.context().newPage()).goto((await giga.json(["ui", "--no-open"])).url);
  await button("Changes").waitFor();
});

test("an error is in Russian, and its remedy leads to the page that mends it", async ({ cockpit, giga, repo }) => {
  const run = await giga.run("echo", "hello");
  repo.write(".giga/config.toml", 'checks = ["true"]\n');
  const { page, box, see } = await cockpit({ id: run.id, locale: "ru" });

  await box.fill("again");
  await box.press("Enter");

  await see(/Вы ещё не доверяете .* просят: проверка: true/);
  expect(await page.getByRole("alert").innerText()).not.toContain("giga project");
  await page.getByRole("alert").getByRole("link", { name: "Проект" }).click();
  await page.waitForURL(/settings\?section=project/);
});

test("on a phone, an approval shows through the inspector and Enter makes a new line", async ({ cockpit, giga }) => {
  const run = await giga.detach("test", "@shell make");
  const { go, box, button } = await cockpit({ viewport: { width: 375, height: 700 }, hasTouch: true });
  await go(`/sessions/${run.sessionId}?tab=changes`);

  await button("The agent waits for your answer").click();
  await button("Allow").waitFor();
  await box.pressSequentially("one\ntwo");

  expect(await box.inputValue()).toBe("one\ntwo");
});

test("a workflow is made from its template, mended at the line, and saved without overwriting", async ({
  cockpit,
  world,
  repo,
}) => {
  await define(world, { "agents/docs": "mode: read" });
  const { page, go, button, see } = await cockpit();
  const path = ".giga/workflows/ship.yaml";
  await go("/automation");
  await button("New workflow").click();
  await page.getByLabel("Name").fill("ship");
  await button("Open the template").click();
  await see("No faults");

  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("  # Mine.\n  - { id: tidy, prompt: Tidy., agent: doc }");
  await see(/^Line 19: .*no agent named doc$/);
  await page.locator(".cm-lintRange-error").first().waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  for (const key of ["ArrowLeft", "ArrowLeft", "s"]) await page.keyboard.press(key);
  await page.getByRole("region", { name: "The workflow's steps" }).getByText("tidy").waitFor();
  await page.keyboard.press("Control+s");
  await see(`Saved ${path}.`);
  expect(repo.read(path)).toMatch(/# A step follows.*# Mine\./s);

  await page.keyboard.insertText(", retries: 1");
  repo.write(path, "steps: [{ id: theirs, prompt: Hello }]\n");
  await page.keyboard.press("Control+s");
  await see("The file was changed elsewhere");
  await page.reload();
  await see("retries: 1");
  expect(repo.read(path)).toContain("theirs");
});

test("projects of one name are told apart, a pin comes first, and a retry takes its error away", async ({
  cockpit,
  giga,
  world,
}) => {
  const other = createRepository(join(world.root, "work", "repo"), world.env, { "a.txt": "a" });
  const { sessionId } = await giga.json(["run", "older", "--agent", "echo"], { cwd: other.path });
  await giga.run("echo", "newer");
  const { page, see } = await cockpit({ id: sessionId });
  const groups = () => page.getByRole("region", { name: "Sessions" }).getByRole("heading").allInnerTexts();
  const first = `${basename(world.root)}/repo`;
  await expect.poll(groups).toEqual([first, "work/repo"]);
  await page.getByRole("heading", { name: "older", level: 1 }).waitFor();

  await page.route(`**/api/sessions/${sessionId}`, (route) =>
    route.request().method() === "PATCH" ? route.abort() : route.fallback(),
  );
  await page.keyboard.press("p");
  await see("The service did not answer.");
  await page.unrouteAll();
  await page.keyboard.press("p");

  await expect.poll(groups).toEqual(["Pinned", first]);
  expect(await page.getByRole("alert").count()).toBe(0);
});
