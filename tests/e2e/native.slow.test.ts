import { expect } from "vitest";
import { seriousViolations } from "../support/browser.ts";
import { test } from "../support/browser-fixtures.ts";
import { talkDirectly } from "../support/native.ts";

test("an agent's own conversation is continued in the browser, and its terminal outlives a reload", async ({
  cockpit,
  world,
}) => {
  await talkDirectly(world, "codex", "Where do the plums go?\n@say Into the basket.");
  const { page, button, see } = await cockpit();

  await button("Continue from an agent's own history").click();
  await button(/Where do the plums go/).click();
  await button("Continue here").click();
  await page.waitForURL(/sessions/);
  await see("Into the basket.");

  await button("Terminal").click();
  await button("New shell").click();
  await see(/^[#$]\s*$/);
  await page.keyboard.type("printf '\\033[38;2;9;200;9m%s\\n' $((6 * 7))$(ls)\n");
  await see("42notes.md");
  await page.reload();
  await see("42notes.md");
  expect(await page.getByText("42notes.md").evaluate((element) => getComputedStyle(element).color)).toBe(
    "rgb(9, 200, 9)",
  );
  expect(await seriousViolations(page)).toEqual([]);
  await button("End this terminal").click();
  await page.getByRole("dialog").getByRole("button", { name: "End this terminal" }).click();
  await see("It has ended.");
});
