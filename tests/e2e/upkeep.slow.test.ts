import { existsSync } from "node:fs";
import { expect } from "vitest";
import { test } from "../support/browser-fixtures.ts";

test("a backup made in the CLI is listed, and is verified from there", async ({ cockpit, giga }) => {
  await giga.run("echo", "hello");
  const { file } = await giga.json(["backup", "create"]);
  const { page, go, see } = await cockpit();

  await go("/settings?section=storage");
  await page.getByRole("listitem").filter({ hasText: file }).getByRole("button", { name: "Verify" }).click();

  await see("The backup is whole: 1 session.");
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("a clean-up asks first, and removes only the worktrees that it listed", async ({ cockpit, giga, world }) => {
  const listed = world.worktreeOf(await giga.run("echo", "listed"));
  const { page, go, button } = await cockpit();
  await go("/settings?section=storage");
  await page.getByLabel("Idle for").selectOption("0");

  await button(/^Free /).click();
  const confirm = page.getByRole("dialog").getByRole("button", { name: /^Free / });
  await confirm.waitFor();
  const later = world.worktreeOf(await giga.run("echo", "later"));
  expect(existsSync(listed.path)).toBe(true);
  await confirm.click();

  await page.getByText(/^Freed /).waitFor();
  expect([listed, later].map(({ path }) => existsSync(path))).toEqual([false, true]);
});

test("a project with no session shows its own rules, and is offered in the rule form", async ({
  cockpit,
  giga,
  repo,
}) => {
  repo.write(".giga/config.toml", '[[rules]]\neffect = "deny"\naction = "command"\npattern = "npm publish *"\n');
  const { page, go, button } = await cockpit();

  await go("/settings?section=permissions");
  await page.getByRole("listitem").filter({ hasText: "npm publish *" }).waitFor();
  await button("Add a rule").click();
  await page.getByPlaceholder("npm test *").fill("make *");
  await page.getByRole("dialog").getByLabel("Project").selectOption(repo.path);
  await button("Add").click();

  await expect
    .poll(async () => (await giga.json(["rule", "list"])).items)
    .toContainEqual(expect.objectContaining({ pattern: "make *", project: repo.path }));
});
