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
