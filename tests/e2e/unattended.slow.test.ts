import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { expect } from "vitest";
import { writeFile } from "../support/agents.ts";
import { test } from "../support/browser-fixtures.ts";

test("a run is told to wait at a limit, is tried at once, and has its tests proven", async ({
  cockpit,
  giga,
  repo,
  world,
}) => {
  repo.commit({ ".giga/config.toml": 'checks = ["cat tests/*.sh | sh -e"]\n' });
  await giga.json(["project", "trust", "--yes"]);
  const limit = join(world.home, "limit");
  writeFile(limit, "");
  const change = "@sneak echo eight >> notes.md; mkdir tests; echo 'grep eight notes.md' > tests/new.sh";
  const { page, button, send, see } = await cockpit();

  await page.getByLabel("Agent", { exact: true }).selectOption("test");
  await button(/^At a usage limit/).click();
  await page.getByLabel("When the agent's allowance is used up").selectOption("wait");
  await button("Save").click();
  await send(`@limit ${limit} Your quota will reset after 2h0m0s.\n${change}`);
  await see("It goes on by itself at");

  rmSync(limit);
  await button("Try now").click();
  await expect.poll(async () => (await giga.json(["show"])).status).toBe("succeeded");
  await page.getByText("Checks", { exact: true }).filter({ visible: true }).last().click();
  await button("Prove the tests").click();
  await see("Tests proven");
  expect((await giga.json(["check", "--last"])).proof.tests).toBe("proven");
  // The new test is meant to fail without the change, so that trial stays shut and is not red.
  const trial = page.getByRole("region", { name: "Conversation" }).getByRole("button", { name: /^Try .*exit 1$/ });
  const colourOf = (part: Locator) => part.last().evaluate((element) => getComputedStyle(element).color);
  expect(await trial.last().getAttribute("aria-expanded")).toBe("false");
  expect(await colourOf(trial.getByText("exit 1"))).toBe(await colourOf(trial));
  expect(await page.locator("main").getByText(change).count()).toBe(1);
});
