import { expect } from "vitest";
import { define } from "../support/automation.ts";
import { seriousViolations } from "../support/browser.ts";
import { test } from "../support/browser-fixtures.ts";

test("a workflow, an arena and an evaluation are started and followed in the browser", async ({ cockpit, world }) => {
  await define(world, {
    "workflows/ask": "steps:\n  - { id: confirm, approval: Go on? }\n  - { id: work, run: echo all done }",
    "evals/e": "agents: [echo]\ncases: [{ id: greets, prompt: hi, graders: [{ contains: hi }] }]",
  });
  const { page, go, button, see } = await cockpit();
  const confirm = () => page.getByRole("dialog").getByRole("button", { name: "Start" }).click();

  await go("/automation");
  await button("Start").first().click();
  await confirm();
  await button("Allow").click();
  await see("all done");
  const found = await seriousViolations(page);

  await go("/automation?section=arena");
  await button("New arena").click();
  for (const name of ["Echo", "test"]) await page.getByLabel(name, { exact: true }).check();
  await page.getByLabel("Prompt").fill("@sneak touch a.txt");
  await page.getByLabel("Commands to run").fill("test -f a.txt");
  await confirm();
  await page.locator("article", { hasText: "1. test" }).getByText("Winner").waitFor();
  found.push(...(await seriousViolations(page)));

  await go("/automation?section=evals");
  await button("Start").click();
  await confirm();
  await button("Pin as baseline").waitFor();
  await see("greets");
  expect([...found, ...(await seriousViolations(page))]).toEqual([]);
});

test("an arena and an evaluation say why: nobody ticked, a failed check, a pick, a baseline and a regression", async ({
  cockpit,
  giga,
  world,
}) => {
  const evalWanting = (word) => `agents: [echo]\ncases: [{ id: greets, prompt: hi, graders: [{ contains: ${word} }] }]`;
  await define(world, { "evals/e": evalWanting("hi") });
  const { page, go, button, see } = await cockpit();
  const confirm = () => page.getByRole("dialog").getByRole("button", { name: "Start" }).click();

  await go("/automation?section=arena");
  await button("New arena").click();
  await page.getByLabel("Prompt").fill("hello");
  await page.getByLabel("Commands to run").fill("echo $((6 * 7)) plums short; false");
  await confirm();
  await see("Tick at least one agent.");
  await page.getByLabel("test", { exact: true }).check();
  await confirm();
  await see("42 plums short");
  await see("there is no winner");
  await button("Make it the winner").click();
  await see("Your pick");
  expect(await page.getByText("there is no winner").count()).toBe(0);

  await go("/automation?section=evals");
  await button("Start").click();
  expect(await page.getByLabel("test", { exact: true }).isChecked()).toBe(false);
  await confirm();
  await button("Pin as baseline").click();
  await see("This is the baseline");
  await define(world, { "evals/e": evalWanting("bye") });
  await go(`/automation/${(await giga.failing.json(["eval", "run", "e"])).id}`);
  await see("echo no longer passes greets");
  expect(await page.getByRole("link", { name: "0/1" }).innerText()).toMatch(/regression.*does not contain "bye"/s);
});

test("a workflow's input shows its description, and one whose default is empty can stay empty", async ({
  cockpit,
  world,
}) => {
  await define(world, {
    "workflows/greet": [
      'inputs: { who: { description: The one to greet }, suffix: { default: "" } }',
      'steps: [{ id: greet, agent: echo, prompt: "Hello, {{inputs.who}}{{inputs.suffix}}." }]',
    ].join("\n"),
  });
  const { page, go, button, see } = await cockpit();

  await go("/automation");
  await button("Start").first().click();
  await see("The one to greet");
  await page.getByRole("dialog").getByRole("textbox").first().fill("world");
  await page.getByRole("dialog").getByRole("button", { name: "Start" }).click();

  await expect.poll(async () => (await world.giga.json(["show"])).prompt).toBe("Hello, world.");
});

test("a schedule shows its next times as soon as the project is trusted", async ({ cockpit, repo }) => {
  repo.write(".giga/schedules/night.yaml", "cron: 0 1 * * *\ntimezone: UTC\nagent: echo\nprompt: tick\n");
  const { page, go, button, see } = await cockpit({ timezoneId: "Asia/Tokyo" });
  // The page also asks again at intervals, which would hide a refresh that is missing.
  await page.addInitScript("window.setInterval = () => 0");
  await go("/automation?section=schedules");
  await see("is not trusted as it is now");

  await button("Trust this project").click();

  const row = page.getByRole("listitem").filter({ hasText: "night" });
  await expect.poll(() => row.innerText()).toMatch(/0 1 \* \* \* UTC · .*10:00\sAM GMT\+9/);
});
