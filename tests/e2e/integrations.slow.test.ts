import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { seriousViolations } from "../support/browser.ts";
import { test } from "../support/browser-fixtures.ts";
import { filesUnder } from "../support/packages.ts";

test("a server is found, previewed, installed into two agents and undone in the browser", async ({
  cockpit,
  world,
}) => {
  const { page, go, button, see } = await cockpit();
  const before = filesUnder(join(world.home, ".gemini"))["settings.json"];
  const settings = () => readFileSync(join(world.home, ".gemini/settings.json"), "utf8");

  await go("/integrations");
  await page.getByRole("searchbox", { name: "Search servers" }).fill("browser");
  await button("Install playwright").click();
  await page.getByLabel("Gemini CLI").check();
  await button("Show the changes").click();
  await see(".gemini/settings.json");
  expect([await seriousViolations(page), settings()]).toEqual([[], before]);
  await button("Make these changes").click();
  await expect.poll(settings).toContain("@playwright/mcp");

  await button("Installed").click();
  await see("gigaloom, gemini");
  await button("Undo the latest change").click();
  await button("Make these changes").click();
  await see("Nothing is installed yet.");
  expect(settings()).toBe(before);
});
